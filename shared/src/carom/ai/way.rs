//! The way that a cue ball goes round the table.

use std::ops::ControlFlow;

use crate::carom::physics::Run;
use crate::carom::{Cushion, Judge, Layout, Shot, Terms, Touch};

/// Later touches tell no two ways apart.
const MOST_TOUCHES: usize = 12;
/// Few players plan on more cushions than this.
const MOST_PLANNED_CUSHIONS: usize = 6;

/// What a cue ball touched, up to and with the touch that scored.
#[derive(Debug, Clone, Copy)]
pub(in crate::carom) struct Way {
    touches: [Touch; MOST_TOUCHES],
    count: usize,
}

impl Way {
    /// Plays a shot, and gives its way if it scores.
    pub(in crate::carom) fn of(layout: &Layout, terms: Terms, shot: Shot) -> Option<Self> {
        let mut judge = Judge::of_shot(terms, layout, shot);
        let mut way = Self { touches: [Touch::Cushion(Cushion::Near); MOST_TOUCHES], count: 0 };
        terms.model.trace(layout, terms.cue_ball, shot, |touch| {
            if way.count < MOST_TOUCHES && judge.untouched().next().is_some() {
                way.touches[way.count] = touch;
                way.count += 1;
            }
            judge.touch(touch);
            if judge.is_certain() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        judge.verdict().scored.then_some(way)
    }

    pub(in crate::carom) fn touches(&self) -> &[Touch] {
        &self.touches[..self.count]
    }

    /// Says whether two ways begin with the same ball and three cushions, or whatever stands in their place.
    pub(super) fn starts_like(&self, other: &Self) -> bool {
        self.touches[..4] == other.touches[..4]
    }

    /// Says whether each ball is touched once, and the cushions are few.
    pub(in crate::carom) fn is_plain(&self) -> bool {
        let cushions = self.touches().iter().filter(|touch| matches!(touch, Touch::Cushion(_))).count();
        cushions <= MOST_PLANNED_CUSHIONS && self.count == cushions + 2
    }
}

/// Says whether a player could have meant a score: its way is plain, and no other balls kiss on the way.
pub(in crate::carom) fn is_plain(terms: Terms, run: &Run) -> bool {
    let before = &run.contacts()[..terms.scoring_contact(run).unwrap_or(0)];
    let meetings = before.iter().filter(|contact| matches!(contact.with, Touch::Ball(_))).count();
    meetings == 1 && cushions_before_score(terms, run) <= MOST_PLANNED_CUSHIONS
}

pub(super) fn cushions_before_score(terms: Terms, run: &Run) -> usize {
    let before = &run.contacts()[..terms.scoring_contact(run).unwrap_or(0)];
    before
        .iter()
        .filter(|contact| contact.ball == terms.cue_ball && matches!(contact.with, Touch::Cushion(_)))
        .count()
}
