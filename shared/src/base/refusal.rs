//! How the server says no.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DecodeError;

/// Why the server turned a request down or closed a socket. A refused command has changed nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// The cause as a stable word, for programs to act on.
    pub code: Code,
    /// The cause as a sentence for people. Its wording may change.
    pub message: String,
    /// The same sentence in Korean, where it says more than the code does, as when it names an option.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message_ko: Option<String>,
    /// If this is present, the same request may succeed after that many milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
}

impl Refusal {
    /// Makes a refusal that does not invite a retry.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), message_ko: None, retry_after_ms: None }
    }

    /// Makes a refusal with the code [`Code::OUT_OF_RANGE`].
    pub fn out_of_range(message: impl Into<String>) -> Self {
        Self::new(Code::OUT_OF_RANGE, message)
    }

    /// Adds the message in Korean.
    pub fn with_korean(self, message_ko: impl Into<String>) -> Self {
        Self { message_ko: Some(message_ko.into()), ..self }
    }

    /// Adds that the same request may succeed after `wait_ms` milliseconds.
    pub fn retry_after(self, wait_ms: u64) -> Self {
        Self { retry_after_ms: Some(wait_ms), ..self }
    }
}

impl From<DecodeError> for Refusal {
    fn from(error: DecodeError) -> Self {
        // Checked types refuse while they are decoded, and serde hands on only their words.
        let cause = error.to_string();
        if cause.contains("is out of range: ") {
            Self::out_of_range(cause)
        } else {
            Self::new(Code::MALFORMED, format!("the message is malformed: {cause}"))
        }
    }
}

/// The cause of a refusal, such as `room-full`. It is text rather than a fixed list, so that games and later
/// releases can add their own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Code(Cow<'static, str>);

macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        impl Code {
            $($(#[$doc])* pub const $name: Self = Self::new($text);)*
            /// The codes that any room may give.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

codes! {
    /// The message is not one of this protocol's.
    MALFORMED = "malformed",
    /// A shot, target, option, seat, name or number is outside its range.
    OUT_OF_RANGE = "out-of-range",
    /// The message is longer than [`MAX_MESSAGE_BYTES`](crate::protocol::MAX_MESSAGE_BYTES).
    TOO_LARGE = "too-large",
    /// The client and the server speak different versions of the protocol.
    PROTOCOL_VERSION = "protocol-version",
    /// The client's physics version is not the server's, or a client lacks a feature that the rules need.
    PHYSICS_VERSION = "physics-version",
    /// The server's password is missing or wrong.
    WRONG_PASSWORD = "wrong-password",
    /// The room holds another game, or the server does not have that game.
    WRONG_GAME = "wrong-game",
    /// No room has that code.
    NO_SUCH_ROOM = "no-such-room",
    /// No finished match has a record with that id.
    NO_SUCH_RECORD = "no-such-record",
    /// The room has no player with that id.
    NO_SUCH_PLAYER = "no-such-player",
    /// The token holds no seat in this room.
    WRONG_TOKEN = "wrong-token",
    /// The token belongs to another room.
    TOKEN_IN_USE = "token-in-use",
    /// The room has no free seat, or its match has started.
    ROOM_FULL = "room-full",
    /// The host has locked the room, so nobody else can sit down.
    ROOM_LOCKED = "room-locked",
    /// The seat or side that was asked for is not free.
    SEAT_TAKEN = "seat-taken",
    /// A spectator sent something that only a player may.
    NOT_SEATED = "not-seated",
    /// Only the host may send that command.
    NOT_HOST = "not-host",
    /// The command needs a match to be in play, or needs it not to be.
    WRONG_PHASE = "wrong-phase",
    /// It is another seat's turn.
    NOT_YOUR_TURN = "not-your-turn",
    /// The command names another turn than the current one.
    STALE_TURN = "stale-turn",
    /// The turn has not opened yet, because the balls are still rolling.
    TOO_EARLY = "too-early",
    /// The request is ruled out, for the reason in the refusal's message.
    NOT_ALLOWED = "not-allowed",
    /// The server's operator has muted the player.
    MUTED = "muted",
    /// The client is over a limit on its rate of requests.
    TOO_FAST = "too-fast",
    /// The client's address, or the whole server, has as many connections as it may.
    TOO_MANY_SOCKETS = "too-many-sockets",
    /// The client's address, or the whole server, has as many rooms as it may.
    TOO_MANY_ROOMS = "too-many-rooms",
    /// The room has as many spectators as it may.
    TOO_MANY_SPECTATORS = "too-many-spectators",
    /// So many of the client's messages have been refused that its socket is closed.
    TOO_MANY_REFUSALS = "too-many-refusals",
    /// The client has fallen too far behind in reading.
    TOO_SLOW = "too-slow",
    /// The client sent no hello in time, or went silent.
    TIMED_OUT = "timed-out",
    /// The database cannot be used just now. Nothing has changed.
    UNAVAILABLE = "unavailable",
    /// The server or the room is restarting, so the client should connect again and resume.
    RESTARTING = "restarting",
    /// The seat has moved to another socket.
    REPLACED = "replaced",
    /// The player gave the seat up.
    LEFT = "left",
    /// The player's seat was taken away, now or on an earlier visit.
    REMOVED = "removed",
    /// The server's operator has closed the room.
    ROOM_CLOSED = "room-closed",
    /// The member's key is wrong, or has been ended.
    WRONG_KEY = "wrong-key",
    /// No member has that name and that password.
    WRONG_SIGN_IN = "wrong-sign-in",
    /// Too many wrong passwords have come from the client's address.
    TOO_MANY_GUESSES = "too-many-guesses",
    /// An organiser has banned the member.
    BANNED = "banned",
    /// That needs a member's key, or the key of the member whose seat it is.
    MEMBERS_ONLY = "members-only",
    /// Signing up needs an invitation.
    INVITE_ONLY = "invite-only",
    /// Only an organiser may do that.
    NOT_ORGANISER = "not-organiser",
    /// That cannot be a member's name.
    BAD_NAME = "bad-name",
    /// A member has that name, or one that looks like it.
    NAME_TAKEN = "name-taken",
    /// The new password is too short, too long, or the same as the name.
    BAD_PASSWORD = "bad-password",
    /// The one-time link is wrong, used or expired.
    DEAD_LINK = "dead-link",
    /// No member has that name or id.
    NO_SUCH_MEMBER = "no-such-member",
    /// The member has no key with that id.
    NO_SUCH_DEVICE = "no-such-device",
    /// The member owns as many bot accounts as they may.
    TOO_MANY_BOTS = "too-many-bots",
    /// The challenged member is not online.
    NOT_ONLINE = "not-online",
    /// The challenged member has just declined a challenge from this one.
    DECLINED = "declined",
    /// That must wait until every node of the cluster has been upgraded.
    UPGRADING = "upgrading",
    /// There is no tournament with that id.
    NO_SUCH_TOURNAMENT = "no-such-tournament",
    /// Someone cannot be entered in a tournament, so nobody was. The message has a line for each row at fault.
    BAD_ENTRY = "bad-entry",
}

impl Code {
    /// Makes a code from its text, which is how a game defines codes of its own.
    pub const fn new(text: &'static str) -> Self {
        Self(Cow::Borrowed(text))
    }

    /// Gives the code as messages spell it, such as `room-full`.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
