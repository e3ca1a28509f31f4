//! A match: whose turn it is, the scoreboard and the clock, behind the game trait.

mod actions;
mod apply;
mod clock;
mod game;
mod messages;
mod order;
mod position;
mod referee;
mod request;
mod shoot_out;
mod take_back;
mod thinking;
mod turn;

use std::f64::consts::PI;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use actions::Actions;
pub use clock::Clock;
pub use messages::{MatchCommand, MatchEvent, Played, Signal};
pub use position::{Decision, Position};
pub use request::TakeBackRequest;
pub use shoot_out::ShootOut;
pub use turn::{Stage, Turn};

use super::{Frozen, Rules, Terms};
use crate::base::{Seat, is_default};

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
    /// The position that a take-back would restore, if there is a shot that may be taken back.
    pub before_last_shot: Option<Position>,
    /// The request to take that shot back, while it waits for answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub take_back_request: Option<TakeBackRequest>,
    /// Under the option `take_back`, the AI's seats. A side of the AI alone always agrees.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ai_seats: Vec<Seat>,
    /// How many times the opener has moved the cue ball in this turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cue_ball_moves: u8,
}

impl Match {
    /// The feature that a client needs for the match cloth.
    pub(crate) const MATCH_CLOTH: &str = "match-cloth";
    /// The feature that a client needs for a raised cue.
    pub(crate) const MASSE: &str = "masse";
    /// The feature that a client needs for any of the competition rules.
    pub(crate) const COMPETITION_RULES: &str = "competition-rules";

    /// Gives what the shooter's cue ball touches and may not be played into, with the aims that would foul.
    pub fn frozen(&self) -> Vec<Frozen> {
        self.terms().map_or_else(Vec::new, |terms| terms.frozen(&self.position.layout).collect())
    }

    /// Gives the time-outs that a player has left.
    pub fn time_outs_left(&self, seat: Seat) -> u8 {
        self.position.time_outs_left.get(usize::from(seat)).copied().unwrap_or(0)
    }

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
