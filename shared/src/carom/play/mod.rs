//! A match: whose turn it is, the scoreboard and the clock, behind the game trait.

mod clock;
mod game;
mod messages;
mod position;
mod referee;
mod side;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use clock::Clock;
pub use messages::{MatchCommand, MatchEvent, Played, Signal};
pub use position::{Position, Turn};
pub use side::Side;

use super::{Rules, Terms};

/// One match of four-ball or three-cushion.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Match {
    pub rules: Rules,
    /// Each seat's own target.
    pub targets: Vec<u32>,
    /// Whether a turn opens only when the balls have stopped.
    pub waits_for_balls: bool,
    pub position: Position,
    pub clock: Clock,
    /// In practice, what a take-back would restore.
    pub before_last_shot: Option<Position>,
}

impl Match {
    /// What the next shot must do. None once the match is over.
    pub fn terms(&self) -> Option<Terms> {
        let turn = self.position.turn?;
        let terms =
            Terms::new(&self.rules, turn.cue_ball, *self.targets.get(usize::from(turn.seat))?, turn.opening);
        Some(if turn.finishing { terms.finishing() } else { terms })
    }
}
