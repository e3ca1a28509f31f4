//! A socket's first message, which says what room it wants.
//!
//! The game is not known until the room is found, so rules and setups stay untyped here.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::known;
use crate::carom;
use crate::game::Game;
use crate::room::{AiSeat, Name, RoomCode, Seat, Seating, Token};

/// Changes only if a client written for this version would stop working.
pub const VERSION: u32 = 1;

/// The later additions to the games that this release can follow, as a [`Hello`] lists them. A rule that
/// an earlier client would replay wrongly gets a name here and in its game's [`Game::needs`].
pub const FEATURES: &[&str] = &[];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hello {
    pub protocol: u32,
    /// The game that the client expects. A new room holds carom unless this names another.
    pub kind: Option<String>,
    /// The client's physics version. A client without physics leaves it out.
    pub physics: Option<u32>,
    /// The additions to the games that the client can follow. A room that needs another refuses it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    pub password: Option<Password>,
    /// The last event that the client has, to get the later ones in place of a snapshot.
    pub after: Option<u64>,
    #[serde(flatten)]
    pub entry: Entry,
}

impl Hello {
    pub fn new<G: Game>(entry: Entry) -> Self {
        Self {
            protocol: VERSION,
            kind: Some(G::KIND.to_owned()),
            physics: Some(G::PHYSICS),
            features: FEATURES.iter().map(|feature| (*feature).to_owned()).collect(),
            password: None,
            after: None,
            entry,
        }
    }

    /// The game of a room that this hello makes.
    pub fn new_room_kind(&self) -> &str {
        self.kind.as_deref().unwrap_or(carom::Match::KIND)
    }
}

/// Each can be sent again with the same token, and then finds the same room and seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Entry {
    Create(Create),
    Join {
        room: RoomCode,
        token: Token,
        player: Guest,
    },
    /// Returns to a seat, and never takes a new one.
    Resume {
        room: RoomCode,
        token: Token,
    },
    Watch {
        room: RoomCode,
    },
    Quick(Quick),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Create {
    pub token: Token,
    #[serde(default, deserialize_with = "known")]
    pub seating: Seating,
    /// Whether the room is listed.
    #[serde(default)]
    pub public: bool,
    pub rules: Option<Value>,
    #[serde(default)]
    pub ai: Vec<AiSeat<Value>>,
    /// Without one the room starts empty, and its maker watches.
    pub player: Option<Guest>,
}

impl Create {
    pub fn new(token: Token, seating: Seating) -> Self {
        Self { token, seating, public: false, rules: None, ai: Vec::new(), player: None }
    }
}

/// Asks to be seated with strangers. Bots meet only bots.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Quick {
    pub token: Token,
    /// `2` or `2v2`.
    #[serde(default, deserialize_with = "known")]
    pub seating: Seating,
    /// Only the choice of game is read; a quick match's other rules are fixed.
    pub rules: Option<Value>,
    pub player: Guest,
}

impl Quick {
    pub fn new(token: Token, seating: Seating, player: Guest) -> Self {
        Self { token, seating, rules: None, player }
    }
}

/// Someone who wants a seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Guest {
    pub name: Name,
    #[serde(default)]
    pub bot: bool,
    /// Any free seat of this side.
    pub side: Option<u8>,
    /// Exactly this seat.
    pub seat: Option<Seat>,
    pub setup: Option<Value>,
    #[serde(default)]
    pub ready: bool,
}

impl Guest {
    pub fn new(name: Name) -> Self {
        Self { name, bot: false, side: None, seat: None, setup: None, ready: false }
    }
}

/// A club's password. Its `Debug` is blank, so that it cannot slip into a log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Password(String);

impl Password {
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
