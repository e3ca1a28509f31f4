//! What a seated player can ask of a room.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Level, PlayerId, Seat, known};
use crate::game::Game;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "", rename_all = "lowercase")]
pub enum Command<G: Game> {
    Room(RoomCommand<G>),
    Game(G::Command),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "", tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RoomCommand<G: Game> {
    /// Moves to a free seat, and so to its side.
    Sit {
        seat: Seat,
    },
    Setup {
        setup: G::Setup,
    },
    /// The match starts when every seat is taken and ready.
    Ready,
    Unready,
    Resign,
    /// Returns a finished match to the waiting room, and is ready for the next.
    Rematch,
    /// Gives up the seat, resigning first if need be.
    Leave,
    /// Host only.
    Rules {
        rules: G::Rules,
    },
    /// Host only. Fills a free seat, or replaces the AI in it.
    AddAi(AiSeat<G::Setup>),
    /// Host only, between matches.
    Remove {
        player: PlayerId,
    },
    /// Host only, once a player's grace period is over.
    Absence {
        player: PlayerId,
        choice: AbsenceChoice,
    },
}

/// A seat for the server to play.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AiSeat<Setup> {
    pub seat: Seat,
    #[serde(default, deserialize_with = "known")]
    pub level: Level,
    pub setup: Option<Setup>,
}

impl<Setup> AiSeat<Setup> {
    pub fn new(seat: Seat, level: Level, setup: Option<Setup>) -> Self {
        Self { seat, level, setup }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AbsenceChoice {
    /// Another grace period.
    Wait,
    /// The AI plays the seat until the player returns.
    Ai,
    Forfeit,
}
