//! The balls, the scoreboard and the order of play.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Seat, Seating};
use crate::carom::{Ball, Layout, Rules, Side, Verdict};
use crate::game::Outcome;

/// A player who passes this many times in a row forfeits.
const FORFEITING_PASSES: u8 = 3;

/// The balls, the scoreboard and the turn. This is all that a shot changes, and so all that a take-back
/// restores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Position {
    /// How many seats the match has, and how they form sides.
    pub seating: Seating,
    /// Where the balls lie for the next shot.
    pub layout: Layout,
    /// The scoreboard, with one line for each side in order.
    pub sides: Vec<Side>,
    /// How many times each player has passed since their last shot, in seat order.
    pub passes_in_a_row: Vec<u8>,
    /// The turn that stands now. There is none once the match is over.
    pub turn: Option<Turn>,
}

/// One chance to shoot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Turn {
    /// The turn's number, counted from 1. It never goes back, even on a take-back.
    pub number: u32,
    /// The seat of the player who is to shoot.
    pub seat: Seat,
    /// The ball that the player must strike.
    pub cue_ball: Ball,
    /// Whether this is the opening shot, which must touch the far red before any other ball.
    pub opening: bool,
    /// Whether this is a finishing shot, which needs three cushions.
    pub finishing: bool,
    /// The room time, in milliseconds, from which a bot may shoot and the shot clock runs.
    pub opens_at_ms: u64,
}

/// What a turn's end means for the inning.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inning {
    GoesOn,
    Over,
    /// The side left before its first shot or pass.
    NeverBegan,
}

impl Position {
    pub(super) fn opening(
        rules: &Rules,
        seating: Seating,
        targets: &[u32],
        opener: Seat,
        at_ms: u64,
    ) -> Self {
        let side = |side: u8| Side {
            target: seating.seats_of(side).map(|seat| targets[usize::from(seat)]).sum(),
            finishing_shots_left: rules.finishing_shots,
            ..Side::default()
        };
        Self {
            seating,
            layout: rules.game.opening_layout(rules.table),
            sides: (0..seating.side_count()).map(side).collect(),
            passes_in_a_row: vec![0; targets.len()],
            turn: Some(Turn {
                number: 1,
                seat: opener,
                cue_ball: Ball::White,
                opening: true,
                finishing: false,
                opens_at_ms: at_ms,
            }),
        }
    }

    /// Gives each side's points, in the order of the sides.
    pub fn scores(&self) -> Vec<u32> {
        self.sides.iter().map(|side| side.score).collect()
    }

    /// Finds the scoreboard's line for the side that a seat plays for, or `None` if there is no such seat.
    pub fn side_of(&self, seat: Seat) -> Option<&Side> {
        self.sides.get(usize::from(self.seating.side_of(seat)))
    }

    pub(super) fn note_shot(&mut self, rules: &Rules, verdict: &Verdict, opens_at_ms: u64) {
        let Some((turn, side, passes)) = self.take_turn() else { return };
        *passes = 0;
        side.note_shot(rules, verdict);
        let inning = if verdict.scored { Inning::GoesOn } else { Inning::Over };
        self.move_on(Turn { opening: false, opens_at_ms, ..turn }, inning);
    }

    pub(super) fn note_pass(&mut self, at_ms: u64) {
        let Some((turn, side, passes)) = self.take_turn() else { return };
        *passes = passes.saturating_add(1);
        side.end_inning();
        side.out_on_turn = (*passes >= FORFEITING_PASSES).then_some(turn.number);
        self.move_on(Turn { opens_at_ms: at_ms.max(turn.opens_at_ms), ..turn }, Inning::Over);
    }

    pub(super) fn note_out(&mut self, seat: Seat, at_ms: u64) {
        let side = self.seating.side_of(seat);
        let (Some(turn), Some(leaver)) = (self.turn, self.sides.get_mut(usize::from(side))) else { return };
        let inning = if leaver.run > 0 { Inning::Over } else { Inning::NeverBegan };
        (leaver.out_on_turn, leaver.run) = (Some(turn.number), 0);
        if side == self.seating.side_of(turn.seat) || self.is_decided() {
            self.move_on(Turn { opens_at_ms: at_ms.max(turn.opens_at_ms), ..turn }, inning);
        }
    }

    /// Gives the turn, the shooter's side and the shooter's passes in a row.
    fn take_turn(&mut self) -> Option<(Turn, &mut Side, &mut u8)> {
        let turn = self.turn?;
        let side = self.sides.get_mut(usize::from(self.seating.side_of(turn.seat)))?;
        // Partners alternate, whether the shot scores or not.
        side.next_place = (self.seating.place_of(turn.seat) + 1) % self.seating.seats_per_side();
        Some((turn, side, self.passes_in_a_row.get_mut(usize::from(turn.seat))?))
    }

    fn move_on(&mut self, last: Turn, inning: Inning) {
        let count = self.seating.side_count();
        let last_side = self.seating.side_of(last.seat) % count;
        let next = (u8::from(inning != Inning::GoesOn)..=count)
            .map(|step| (last_side + step) % count)
            .filter_map(|index| Some((index, self.sides.get(usize::from(index))?)))
            .find(|(_, side)| side.out_on_turn.is_none());
        self.turn = next.filter(|_| !self.is_decided()).map(|(index, side)| {
            // Whoever opens takes white; after that each inning uses the ball that the last did not.
            let keeps_ball = index == last_side || last.opening || inning == Inning::NeverBegan;
            Turn {
                number: last.number.saturating_add(1),
                seat: index * self.seating.seats_per_side() + self.seating.place_of(side.next_place),
                cue_ball: if keeps_ball { last.cue_ball } else { last.cue_ball.other_cue_ball() },
                finishing: side.remaining() == 0,
                ..last
            }
        });
    }

    fn is_decided(&self) -> bool {
        self.winner().is_some() || self.sides.iter().all(|side| side.out_on_turn.is_some())
    }

    fn winner(&self) -> Option<u8> {
        let mut still_in = self.sides.iter().enumerate().filter(|(_, side)| side.out_on_turn.is_none());
        let last_one_in = still_in.next().filter(|_| self.sides.len() > 1 && still_in.next().is_none());
        self.sides
            .iter()
            .position(Side::has_finished)
            .or(last_one_in.map(|(index, _)| index))
            .map(|index| index as u8)
    }

    pub(super) fn outcome(&self) -> Outcome {
        let mut ranking: Vec<u8> = (0..self.sides.len() as u8).collect();
        ranking.sort_by(|a, b| merit(&self.sides[usize::from(*b)], &self.sides[usize::from(*a)]));
        Outcome { winner: self.winner(), ranking }
    }
}

/// Staying in longer comes first, then score over target, then finishing shots made.
fn merit(a: &Side, b: &Side) -> Ordering {
    let key = |side: &Side, other: &Side| {
        let share = u64::from(side.score) * u64::from(other.target);
        (side.out_on_turn.unwrap_or(u32::MAX), share, other.finishing_shots_left)
    };
    key(a, b).cmp(&key(b, a))
}
