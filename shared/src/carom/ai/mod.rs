//! Finding shots by simulation.

use super::{Layout, Shot, Side, Stroke, Terms};
use crate::Dice;
use crate::room::Level;

const MAX_TRIES: usize = 20_000;

/// A shot that scores, if one is found within a fixed number of tries.
pub fn solve(layout: &Layout, terms: Terms, dice: &mut Dice) -> Option<Shot> {
    (0..MAX_TRIES).map(|_| any_shot(dice)).find(|shot| terms.scores(layout, *shot))
}

/// The shot that the AI plays for `side`.
pub fn choose(layout: &Layout, terms: Terms, _side: &Side, _level: Level, dice: &mut Dice) -> Shot {
    solve(layout, terms, dice).unwrap_or_else(|| any_shot(dice))
}

fn any_shot(dice: &mut Dice) -> Shot {
    let mut draw = |least: i64, count: u32| least + i64::from(dice.below(count));
    Shot::nearest(draw(0, 360_000), draw(300, 600), draw(-60, 121), draw(-60, 121), Stroke::Normal)
}
