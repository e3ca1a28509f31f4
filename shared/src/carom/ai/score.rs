//! Searching for a shot that scores.

use super::candidates::{Candidates, effort};
use super::way::{cushions_before_score, is_plain};
use crate::Dice;
use crate::carom::{Layout, Shot, Terms, Touch};

/// The search gives up after this many candidates without a score.
pub(super) const MAX_CANDIDATES: u32 = 40_000;
/// After the first score it looks for this many others, among this many more candidates.
const RIVALS: usize = 12;
const RIVAL_CANDIDATES: u32 = 600;
/// The search then tries this many variations of the best shot, to move it away from the nearest miss.
const VARIATIONS: u32 = 24;
/// Each scoring shot is tried under this many cue errors.
const SLIPS: u32 = 20;
/// The greatest effort weighs as much as failing under this many of them.
const EFFORT_IN_SLIPS: f64 = 8.0;
/// To a player's taste, so does a kiss or a long rattle, and a cushion first that the rules do not ask for.
const ODDNESS_IN_SLIPS: f64 = 20.0;
const BANK_IN_SLIPS: f64 = 5.0;
/// A shot of more cushions than this is often a zigzag that nobody would plan, so it too is a second choice.
const USUAL_CUSHIONS: usize = 4;
const LONG_WAY_IN_SLIPS: f64 = 5.0;

/// Finds the first candidate that scores, however narrowly, or `None` if the search gives up. It is cheaper
/// than [`solve`], which starts from the same shot.
pub fn first_found(layout: &Layout, terms: Terms, dice: &mut Dice) -> Option<Shot> {
    next_score(&mut Candidates::new(layout, terms)?, layout, terms, MAX_CANDIDATES, dice)
}

/// Finds a shot that scores, chosen to survive cue error and to need no more power or spin than it must.
/// It raises the cue only if the terms allow massé and it finds no level shot. Gives `None` if there is no
/// score within a fixed number of simulations.
pub fn solve(layout: &Layout, terms: Terms, dice: &mut Dice) -> Option<Shot> {
    solve_with(layout, terms, 0.0, MAX_CANDIDATES, dice)
}

/// The search of [`solve`], which gives up after `patience` candidates. With a `taste` above 0, up to 1, it
/// gives up some chance for a shot that a player would choose.
pub(super) fn solve_with(
    layout: &Layout,
    terms: Terms,
    taste: f64,
    patience: u32,
    dice: &mut Dice,
) -> Option<Shot> {
    let mut candidates = Candidates::new(layout, terms)?;
    let shot = next_score(&mut candidates, layout, terms, patience, dice)?;
    let mut best = Best { layout, terms, taste, slips: Dice::new(dice.bits()), shot, cost: f64::INFINITY };
    best.offer(shot);
    let rivals = (0..RIVAL_CANDIDATES).filter_map(|_| candidates.draw(dice));
    rivals.filter(|shot| terms.scores(layout, *shot)).take(RIVALS).for_each(|shot| best.offer(shot));
    for _ in 0..VARIATIONS {
        let shot = candidates.vary(best.shot, dice.between(0.2, 1.2), dice);
        if let Some(shot) = shot.filter(|shot| terms.scores(layout, *shot)) {
            best.offer(shot);
        }
    }
    Some(best.shot)
}

fn next_score(
    candidates: &mut Candidates,
    layout: &Layout,
    terms: Terms,
    patience: u32,
    dice: &mut Dice,
) -> Option<Shot> {
    (0..patience).filter_map(|_| candidates.draw(dice)).find(|shot| terms.scores(layout, *shot))
}

/// The scoring shot that has cost the least so far, in failed slips and effort.
struct Best<'a> {
    layout: &'a Layout,
    terms: Terms,
    taste: f64,
    /// Every shot meets the same errors, so that few of them tell two shots apart.
    slips: Dice,
    shot: Shot,
    cost: f64,
}

impl Best<'_> {
    fn distaste(&self, shot: Shot) -> f64 {
        if self.taste == 0.0 {
            return 0.0;
        }
        let run = self.terms.play(self.layout, shot);
        let banks = self.terms.cushions_first == 0 && matches!(run.contacts()[0].with, Touch::Cushion(_));
        let is_long = cushions_before_score(self.terms, &run) > USUAL_CUSHIONS;
        let faults = [
            (!is_plain(self.terms, &run), ODDNESS_IN_SLIPS),
            (banks, BANK_IN_SLIPS),
            (is_long, LONG_WAY_IN_SLIPS),
        ];
        self.taste * faults.iter().map(|(has, slips)| f64::from(*has) * slips).sum::<f64>()
    }

    fn offer(&mut self, shot: Shot) {
        let (mut slips, mut cost) =
            (self.slips.clone(), EFFORT_IN_SLIPS * effort(shot) + self.distaste(shot));
        for _ in 0..SLIPS {
            if cost >= self.cost {
                return;
            }
            cost += f64::from(!self.terms.scores(self.layout, shot.with_cue_error(&mut slips)));
        }
        if cost < self.cost {
            (self.shot, self.cost) = (shot, cost);
        }
    }
}
