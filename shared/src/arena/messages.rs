//! What players ask of a fight, and what the server says has happened.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::game::Forfeit;
use crate::room::Seat;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FightCommand {
    /// Refused during an attack.
    Move {
        x_mm: u16,
        y_mm: u16,
    },
    /// Closes in and attacks, again and again: the actor `target` while it is up, or else the nearest foe.
    Attack {
        target: Option<u8>,
    },
    /// Stands still once the attack under way is over.
    Stop,
    Cast {
        skill: u8,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FightEvent {
    /// Time has passed.
    Tick {
        stamp: Stamp,
    },
    Commanded {
        seat: Seat,
        command: FightCommand,
        stamp: Stamp,
    },
    Out {
        seat: Seat,
        cause: Forfeit,
        stamp: Stamp,
    },
    /// From a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// When an event happened, and how the fight stood after it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stamp {
    pub(super) physics: u32,
    /// The fight's clock, which stands still while the room waits or the server is down.
    pub(super) fight_ms: i64,
    /// The server's draw for each mob that had fallen by then.
    pub(super) respawn_shifts_ms: Vec<i16>,
    /// By seat.
    pub(super) damage_dealt: Vec<u32>,
    pub(super) ending: Option<Ending>,
    pub(super) digest: Digest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Ending {
    Won,
    /// No player was left standing.
    Lost,
    TimedOut,
}

impl FightEvent {
    pub(super) fn stamp(&self) -> Option<&Stamp> {
        match self {
            Self::Tick { stamp } | Self::Commanded { stamp, .. } | Self::Out { stamp, .. } => Some(stamp),
            Self::Unknown => None,
        }
    }
}
