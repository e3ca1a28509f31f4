//! What has happened in a room. Events are numbered, stored, and never edited.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Charter, Player};
use crate::base::{Level, PlayerId, Seat};
use crate::game::{Game, Lineup, Outcome};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Event<G: Game> {
    /// From 1, without gaps.
    pub seq: u64,
    /// Room time.
    pub at_ms: u64,
    /// The command that caused it, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Cause>,
    #[serde(flatten)]
    pub change: Change<G>,
}

impl<G: Game> Event<G> {
    pub fn new(seq: u64, at_ms: u64, by: Option<Cause>, change: Change<G>) -> Self {
        Self { seq, at_ms, by, change }
    }
}

/// A player's command, by its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    pub player: PlayerId,
    pub n: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "", rename_all = "lowercase")]
pub enum Change<G: Game> {
    Room(RoomEvent<G>),
    Game(G::Event),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "", tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RoomEvent<G: Game> {
    /// Always the first event.
    Created {
        charter: Charter,
        rules: G::Rules,
    },
    Joined {
        player: Player<G>,
    },
    Left {
        player: PlayerId,
        why: Departure,
    },
    Sat {
        player: PlayerId,
        seat: Seat,
    },
    Setup {
        player: PlayerId,
        setup: G::Setup,
    },
    Ready {
        player: PlayerId,
        ready: bool,
    },
    /// New rules. People must say again that they are ready.
    Rules {
        rules: G::Rules,
    },
    Host {
        player: Option<PlayerId>,
    },
    Started {
        lineup: Box<Lineup<G>>,
        game: Box<G>,
    },
    Ended {
        outcome: Outcome,
    },
    /// Back to the waiting room, for a rematch.
    Reopened,
    /// Starts the player's grace period, or starts it again.
    Away {
        player: PlayerId,
    },
    Back {
        player: PlayerId,
    },
    /// The AI plays the seat until the player is back.
    StandIn {
        player: PlayerId,
        level: Level,
    },
    Muted {
        player: PlayerId,
        muted: bool,
    },
    /// The room was loaded from the store. Clocks and grace periods start again.
    Reloaded,
    /// From a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Departure {
    Left,
    /// By the host or the server's operator.
    Removed,
    /// Away for too long between matches.
    Gone,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
