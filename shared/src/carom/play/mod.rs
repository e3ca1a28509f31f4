//! A match: whose turn it is, the scoreboard and the clock, behind the game trait.

mod clock;
mod game;
mod messages;
mod position;
mod referee;

use std::f64::consts::PI;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use clock::Clock;
pub use messages::{MatchCommand, MatchEvent, Played, Signal};
pub use position::{Position, Turn};

use super::{Rules, Terms};

/// One match of four-ball or three-cushion.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Match {
    /// The options that the match is played under.
    pub rules: Rules,
    /// Each player's own target in points, in seat order.
    pub targets: Vec<u32>,
    /// Whether a turn opens only when the balls have stopped.
    pub waits_for_balls: bool,
    /// The balls, the scoreboard and the turn as they stand now.
    pub position: Position,
    /// The timing of the current turn, to which the rules' `clock_s` applies.
    pub clock: Clock,
    /// In a practice match, the position that a take-back would restore, if there is a shot to take back.
    pub before_last_shot: Option<Position>,
}

impl Match {
    /// Gives what the next shot must do to score, or `None` once the match is over.
    pub fn terms(&self) -> Option<Terms> {
        let turn = self.position.turn?;
        let terms =
            Terms::new(&self.rules, turn.cue_ball, *self.targets.get(usize::from(turn.seat))?, turn.opening);
        Some(if turn.finishing { terms.finishing() } else { terms })
    }

    /// Gives the aim, in thousandths of a degree, at which a client points the cue as a turn begins: at the
    /// far red for an opening, and otherwise at the nearer object ball. It is 0 once the match is over.
    pub fn first_aim_mdeg(&self) -> i64 {
        let (places, game) = (self.position.layout.balls_mm(), self.rules.game);
        let way_mm = self.position.turn.and_then(|turn| {
            let [x, y] = places.get(turn.cue_ball)?;
            let balls =
                if turn.opening { [game.opening_ball(); 2] } else { game.object_balls(turn.cue_ball) };
            let ways_mm =
                balls.into_iter().filter_map(|ball| places.get(ball)).map(|to| (to[0] - x, to[1] - y));
            ways_mm.min_by(|a, b| libm::hypot(a.0, a.1).total_cmp(&libm::hypot(b.0, b.1)))
        });
        let aim_mdeg = way_mm.map_or(0.0, |(x, y)| libm::atan2(y, x) * 180_000.0 / PI);
        (libm::round(aim_mdeg) as i64).rem_euclid(360_000)
    }
}
