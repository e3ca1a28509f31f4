//! Finding shots by simulation. The same dice give the same shot on every target, and each search is
//! bounded by a count of shots.

mod candidates;
mod miss;
mod pace;
mod score;

pub use score::{first_found, solve};

use super::{Layout, Rules, Shot, Side, Terms};
use crate::Dice;
use crate::room::Level;

/// Chooses the shot that the AI plays for `side`. How the other sides stand makes no difference.
pub(super) fn choose(
    layout: &Layout,
    terms: Terms,
    rules: &Rules,
    side: &Side,
    level: Level,
    dice: &mut Dice,
) -> Shot {
    let tries_to_score = dice.unit() < pace::chance(level, rules, side);
    let scoring = if tries_to_score { solve(layout, terms, dice) } else { None };
    scoring.unwrap_or_else(|| miss::near_thing(layout, terms, rules.cue_error, dice))
}
