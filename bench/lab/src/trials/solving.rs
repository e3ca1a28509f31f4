//! Single shots on random layouts.

use carom_shared::Dice;
use carom_shared::carom::coach::RouteName;
use carom_shared::carom::physics::Run;
use carom_shared::carom::{Ball, Layout, Rules, Shot, Table, Terms, Touch};

use crate::Case;

/// A search for a scoring shot, such as [`carom_shared::carom::ai::solve`].
pub type Solver = fn(&Layout, Terms, &mut Dice) -> Option<Shot>;

/// High enough for the opponent foul to apply.
const TARGET: u32 = 100;
/// Keeps the dice of the layout, the search and the cue error apart.
const SEARCH_SEEDS: u64 = 1 << 40;
const ERROR_SEEDS: u64 = 2 << 40;

/// A position in which white must score, with the balls anywhere on the table.
#[derive(Debug, Clone, Copy)]
pub struct Problem {
    /// Where the balls lie before the shot.
    pub layout: Layout,
    /// What the shot must do to score.
    pub terms: Terms,
    seed: u64,
}

impl Problem {
    /// Scatters the balls of this game from a seed. The same seed always gives the same problem.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let (anywhere, opening) = (Case::ordinary(seed).layout, rules.game.opening_layout(rules.table));
        let places = anywhere.balls_mm().iter().filter(|(ball, _)| opening.balls_mm().get(*ball).is_some());
        let places = places.map(|(ball, at_mm)| (ball, stretched(at_mm, anywhere.table(), rules.table)));
        let layout = Layout::new(rules.table, places.collect()).expect("fewer balls, with no less room");
        Self { layout, terms: Terms::new(rules, Ball::White, TARGET, false), seed }
    }

    /// Runs a search on the problem, with dice that follow from its seed.
    pub fn answer(&self, solver: Solver) -> Option<Shot> {
        solver(&self.layout, self.terms, &mut Dice::new(SEARCH_SEEDS + self.seed))
    }

    /// Says whether a shot scores as a room would judge it, not by the search's shortcut.
    pub fn is_scored_by(&self, shot: Shot) -> bool {
        self.terms.judge(&self.terms.play(&self.layout, shot)).scored
    }

    /// Gives the share of `tries` that still score, under cue errors that the search has not seen.
    pub fn survival(&self, shot: Shot, tries: u32) -> f64 {
        let dice = &mut Dice::new(ERROR_SEEDS + self.seed);
        (0..tries).filter(|_| self.is_scored_by(shot.with_cue_error(dice))).count() as f64 / f64::from(tries)
    }
}

/// Says whether a score went a way that players know: by a named route, with no kiss and at most six cushions.
pub fn is_known(terms: Terms, run: &Run) -> bool {
    let contacts = &run.contacts()[..terms.scoring_contact(run).map_or(0, |last| last + 1)];
    let meetings = contacts.iter().filter(|contact| matches!(contact.with, Touch::Ball(_))).count();
    let own = contacts.iter().filter(|contact| contact.ball == terms.cue_ball).count();
    meetings == 2 && own <= 8 && RouteName::of(terms, run) != RouteName::Other
}

/// Carries a ball's place over to another table, so that one on a cushion stays on it.
fn stretched(at_mm: [f64; 2], from: Table, to: Table) -> [f64; 2] {
    let span_mm = |table: Table, axis: usize| table.size_mm()[axis] - 2.0 * table.ball_radius_mm();
    [0, 1].map(|axis| {
        to.ball_radius_mm() + (at_mm[axis] - from.ball_radius_mm()) * span_mm(to, axis) / span_mm(from, axis)
    })
}
