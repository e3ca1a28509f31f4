//! What players ask of a fight, and what the server says has happened.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::game::Forfeit;
use crate::room::Seat;

/// What a player tells their hero to do next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FightCommand {
    /// Walks to a point on the stage. It is refused with `rooted` during an attack.
    Move {
        /// How far the point is from the left edge, from 0 to 14,000 mm.
        x_mm: u16,
        /// How far the point is from the top edge, from 0 to 11,000 mm.
        y_mm: u16,
    },
    /// Closes in on a foe and attacks it again and again.
    Attack {
        /// The foe's index in the snapshot's `stage.actors`. Without one, or while that foe is down, the hero
        /// attacks the nearest foe.
        target: Option<u8>,
    },
    /// Stands still once the attack under way is over.
    Stop,
    /// Uses a skill at once, even during an attack, and starts its cooldown.
    Cast {
        /// The skill's index in the hero's `skills`, counted from 0.
        skill: u8,
    },
}

/// Something that the server says has happened in a fight. Blows are not events, because every client works
/// them out for itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FightEvent {
    /// Time has passed without a command. A tick comes after a quiet second, when a mob that will return
    /// falls, and at the end of the fight.
    Tick {
        /// How the fight stood once that time had passed.
        stamp: Stamp,
    },
    /// The server accepted a player's command.
    Commanded {
        /// The seat of the player who sent the command.
        seat: Seat,
        /// What the player told their hero to do.
        command: FightCommand,
        /// How the fight stood just after the command.
        stamp: Stamp,
    },
    /// A player resigned or forfeited, and their hero has left the stage for good.
    Out {
        /// The seat of the player who is out.
        seat: Seat,
        /// Whether the player resigned, stayed away or was removed.
        cause: Forfeit,
        /// How the fight stood just after the hero left.
        stamp: Stamp,
    },
    /// An event from a later release, which this one ignores.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The summary that every event carries: when it happened, what the server drew by chance, and how the fight
/// stood after it. A client compares it with its own simulation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stamp {
    /// The physics version that the server simulated the fight with.
    pub(super) physics: u32,
    /// The time on the fight's clock, which stands still while the room waits or the server is down.
    pub(super) fight_ms: i64,
    /// For each mob that had fallen, how much later than its sheet says it will return. The server draws
    /// these at random, from -1,000 to 1,000 ms.
    pub(super) respawn_shifts_ms: Vec<i16>,
    /// The hit points that each player has taken from foes so far, in seat order.
    pub(super) damage_dealt: Vec<u32>,
    /// How the fight ended, or nothing while it goes on.
    pub(super) ending: Option<Ending>,
    /// A fingerprint of the stage, by which a client notices that its simulation differs.
    pub(super) digest: Digest,
}

/// How a fight ended.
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
