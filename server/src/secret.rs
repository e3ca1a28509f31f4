//! Tokens and passwords, as the server keeps them.

use std::fmt;

use carom_shared::room::{Booking, RoomCode, Seat, Token};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// SHA-256 of a secret. Comparing hashes leaks nothing of the secret through timing, and a token's 128
/// random bits need no salt.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SecretHash(pub(crate) [u8; 32]);

impl SecretHash {
    pub(crate) fn of(secret: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(secret).into())
    }

    /// One keyboard may give a letter whole, and another in parts.
    pub(crate) fn of_password(password: &str) -> Self {
        Self::of(password.nfc().collect::<String>())
    }

    /// Stands among a room's tokens to say that a search came to it from this other room. It is not the hash
    /// of any token, since those have another length.
    pub(crate) fn signpost(from: RoomCode) -> Self {
        Self::of(from.as_str())
    }

    /// Stands among the tokens of the room in which one of this pair last sat down. It too is no token's hash.
    pub(crate) fn of_pair(number: u32) -> Self {
        Self::of(number.to_be_bytes())
    }

    /// Stands among a booked room's tokens, for one of its seats or else for the room. No two rooms share a
    /// token, so a booking gets one room. It is longer than any token or identity, so no client can give it.
    pub(crate) fn of_booking(booking: Booking, seat: Option<Seat>) -> Self {
        let (by, seat) = (booking.tournament.map(String::from), seat.map(|seat| seat.to_string()));
        Self::of(format!(
            "booking {:020} of {} seat {}",
            booking.call,
            by.unwrap_or_default(),
            seat.unwrap_or_default()
        ))
    }

    /// A client's identity as one room knows it. It differs from room to room, so the store links no two
    /// visits, and its length too keeps it from being the hash of a token.
    pub(crate) fn of_identity(identity: &Token, room: RoomCode) -> Self {
        Self::of([identity.secret_bytes(), room.as_str().as_bytes()].concat())
    }
}

impl fmt::Debug for SecretHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretHash(..)")
    }
}
