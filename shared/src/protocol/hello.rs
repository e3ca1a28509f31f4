//! A socket's first message, which says what room it wants.
//!
//! The game is not known until the room is found, so rules and setups stay untyped here.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::Key;
use crate::carom;
use crate::game::Game;
use crate::room::{AiSeat, Name, RoomCode, Seat, Seating, Token};

/// The version of the protocol. It changes only if a client written for this version would stop working.
pub const VERSION: u32 = 1;

/// The later additions to the games that this release can follow, as a [`Hello`] lists them. A rule that
/// an earlier client would replay wrongly gets a name here and in its game's [`Game::needs`].
pub const FEATURES: &[&str] =
    &[carom::Match::MATCH_CLOTH, carom::Match::MASSE, carom::Match::COMPETITION_RULES];

/// A socket's first message, which says what room the client wants.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hello {
    /// The version of the protocol that the client speaks, which must be 1.
    pub protocol: u32,
    /// The game that the client expects. A new room holds carom unless this names another.
    pub kind: Option<String>,
    /// The client's physics version. A client without physics leaves it out.
    pub physics: Option<u32>,
    /// The additions to the games that the client can follow. A room that needs another refuses it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// The server's password, if it has one.
    pub password: Option<Password>,
    /// A member's key, which also stands for the server's password. A wrong one is refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Key>,
    /// The number of the last event that the client has. It may then get the later ones in place of a
    /// snapshot.
    pub after: Option<u64>,
    /// The `at_ms` of that event. If the server's own differs, as after a backup is restored, it sends a
    /// snapshot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after_ms: Option<u64>,
    /// The `device` of the last welcome, if the client is reconnecting by itself. It is then refused rather
    /// than take the seat from a newer device.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<u64>,
    /// Whether the client answers a `roll-call` at once with `here`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub roll_call: bool,
    /// Whether the client wants a `spectators` message when their number changes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spectator_count: bool,
    /// Whether the client wants a `shortcut` message when a cluster relays its socket.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shortcuts: bool,
    /// A secret that this browser or terminal keeps from one visit to the next. A room that has removed it
    /// does not let it in again. No other client is told it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<Token>,
    /// Which room the client wants, and whether it wants a seat there.
    #[serde(flatten)]
    pub entry: Entry,
}

impl Hello {
    /// Makes the hello of a client of this release, which has the physics of the game `G`.
    pub fn new<G: Game>(entry: Entry) -> Self {
        Self {
            protocol: VERSION,
            kind: Some(G::KIND.to_owned()),
            physics: Some(G::PHYSICS),
            features: FEATURES.iter().map(|feature| (*feature).to_owned()).collect(),
            password: None,
            key: None,
            after: None,
            after_ms: None,
            device: None,
            roll_call: false,
            spectator_count: false,
            shortcuts: false,
            identity: None,
            entry,
        }
    }

    /// Gives the game that a room made by this hello would hold.
    pub fn new_room_kind(&self) -> &str {
        self.kind.as_deref().unwrap_or(carom::Match::KIND)
    }
}

/// The ways into a room. Each can be sent again with the same token, and then finds the same room and seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Entry {
    /// Makes a new room.
    Create(Create),
    /// Takes a free seat in a room that exists.
    Join {
        /// The code of the room to join.
        room: RoomCode,
        /// A new secret, made by the client, that will hold the seat.
        token: Token,
        /// Who is joining, and where they want to sit.
        player: Guest,
    },
    /// Returns to a seat, and never takes a new one.
    Resume {
        /// The code of the room that the seat is in.
        room: RoomCode,
        /// The secret with which the seat was taken.
        token: Token,
    },
    /// Follows a room as a spectator, without a seat.
    Watch {
        /// The code of the room to watch.
        room: RoomCode,
    },
    /// Asks for a quick match against strangers.
    Quick(Quick),
}

/// Describes the room that a client wants made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Create {
    /// A new secret, made by the client, that finds this room again and holds the seat of `player`.
    pub token: Token,
    /// How many seats the room has, and how they form sides. The default is `2`.
    #[serde(default)]
    pub seating: Seating,
    /// Whether the room is listed for anyone to join or watch.
    #[serde(default)]
    pub public: bool,
    /// Whether the room's matches count for the ratings of its players.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rated: bool,
    /// The room's options, in the form that its game defines. Without them it has the game's defaults.
    pub rules: Option<Value>,
    /// The seats that the server's AI plays.
    #[serde(default)]
    pub ai: Vec<AiSeat<Value>>,
    /// The maker, who takes a seat. Without one the room starts empty, and its maker watches.
    pub player: Option<Guest>,
}

impl Create {
    /// Asks for a private, empty room with the default rules.
    pub fn new(token: Token, seating: Seating) -> Self {
        Self { token, seating, public: false, rated: false, rules: None, ai: Vec::new(), player: None }
    }
}

/// Asks to be seated with strangers who want the same match. Bots meet only bots.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Quick {
    /// A new secret, made by the client, that will hold the seat.
    pub token: Token,
    /// The size of the match, which must be `2` (the default) or `2v2`.
    #[serde(default)]
    pub seating: Seating,
    /// The rules that the player would like. In billiards the game, table and cloth are read, and the rest are
    /// the queue's.
    pub rules: Option<Value>,
    /// Who wants to play, and in billiards to what target. They are ready as soon as they are seated.
    pub player: Guest,
    /// A secret that two friends both send, to be partners in a `2v2`. Each waits for the other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<Token>,
}

impl Quick {
    /// Asks for a quick match with the game's default rules.
    pub fn new(token: Token, seating: Seating, player: Guest) -> Self {
        Self { token, seating, rules: None, player, pair: None }
    }
}

/// Someone who wants a seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Guest {
    /// The name that the others will see. It is composed to NFC, and must have a character that can be seen.
    #[serde(deserialize_with = "crate::base::typed")]
    pub name: Name,
    /// Whether this is a program rather than a person.
    #[serde(default)]
    pub bot: bool,
    /// Asks for any free seat of this side, counted from 0.
    pub side: Option<u8>,
    /// Asks for exactly this seat, counted from 0.
    pub seat: Option<Seat>,
    /// The player's own choices, such as a target in billiards. Without them the game's defaults apply.
    pub setup: Option<Value>,
    /// Whether the player is ready to start as soon as they are seated.
    #[serde(default)]
    pub ready: bool,
}

impl Guest {
    /// Describes a person who takes any free seat, has the default setup, and is not yet ready.
    pub fn new(name: Name) -> Self {
        Self { name, bot: false, side: None, seat: None, setup: None, ready: false }
    }
}

/// The password of a server that asks for one. In Rust its `Debug` is blank, so that it cannot slip into a
/// log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Password(String);

impl Password {
    /// Gives the password as plain text. Never log it.
    pub fn secret(&self) -> &str {
        &self.0
    }
}

impl From<String> for Password {
    fn from(word: String) -> Self {
        Self(word)
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}
