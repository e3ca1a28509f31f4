//! Choosing between a try and a miss.

use super::miss::near_thing;
use super::score::{MAX_CANDIDATES, solve_with};
use crate::Dice;
use crate::carom::{Layout, Shot, Terms};

/// How often a shot scores is judged from this many cue errors.
const REHEARSALS: u32 = 32;
/// A try is taken to score at least this much more often than a miss, which spares most searches for one.
const LEAST_GAIN: f64 = 1.0 / 3.0;
/// About how often a try scores under cue error.
const TRY_SUCCESS: f64 = 0.7;
/// A position is taken to have no shot if this many candidates do not score.
const EASE_CANDIDATES: u32 = 5000;

/// Chooses a try or a miss, so that the shot as it is played scores with this chance.
pub(in crate::carom) fn choose(
    layout: &Layout,
    terms: Terms,
    cue_error: bool,
    chance: f64,
    dice: &mut Dice,
) -> Shot {
    let draw = dice.unit();
    // The more of its shots must score, the less chance it can spare for taste.
    let taste = libm::fdim(1.0, chance / if cue_error { TRY_SUCCESS } else { 1.0 });
    let solve = |dice: &mut Dice| solve_with(layout, terms, taste, MAX_CANDIDATES, dice);
    if !cue_error || chance >= 1.0 {
        let scoring = if draw < chance { solve(dice) } else { None };
        return scoring.unwrap_or_else(|| near_thing(layout, terms, cue_error, dice));
    }
    // Some tries fail and some misses score, so it tries on (chance - fluke) / gain of its shots.
    let miss = near_thing(layout, terms, cue_error, dice);
    let fluke = rehearsed(layout, terms, miss, dice);
    let is_due = |gain: f64| draw * libm::fmax(gain, LEAST_GAIN) < chance - fluke;
    let scoring = if is_due(LEAST_GAIN) { solve(dice) } else { None };
    scoring.filter(|shot| is_due(rehearsed(layout, terms, *shot, dice) - fluke)).unwrap_or(miss)
}

/// How often the best shot found scores under cue error, or `None` if no shot is found.
pub(in crate::carom) fn ease(layout: &Layout, terms: Terms, dice: &mut Dice) -> Option<f64> {
    solve_with(layout, terms, 0.0, EASE_CANDIDATES, dice).map(|shot| rehearsed(layout, terms, shot, dice))
}

/// The errors are fresh, because a search favours a shot that was lucky with those that it saw.
fn rehearsed(layout: &Layout, terms: Terms, shot: Shot, dice: &mut Dice) -> f64 {
    terms.scoring_share(layout, shot, REHEARSALS, dice)
}
