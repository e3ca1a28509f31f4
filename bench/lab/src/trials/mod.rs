//! Seeded trials of the AI. Its tests run a few of each, and `carom-lab ai` many.

mod matches;
mod solving;

pub use matches::{Contest, Tally};
pub use solving::{Problem, Solver, is_known};

use carom_shared::carom::{Cloth, Discipline, Rules, Table};

/// Gives the default rules of four-ball, as `change` alters them.
pub fn four_ball(change: impl FnOnce(&mut Rules)) -> Rules {
    let mut rules = Rules::of(Discipline::FourBall);
    change(&mut rules);
    rules
}

/// Gives the named rules that the trials cover: both games, and four-ball at its hardest.
pub fn games() -> [(&'static str, Rules); 3] {
    [
        ("four-ball", Rules::of(Discipline::FourBall)),
        ("three-cushion", Rules::of(Discipline::ThreeCushion)),
        ("hardest", four_ball(|rules| (rules.garak, rules.required_cushions) = (1, 3))),
    ]
}

/// Gives these rules on a cloth and a table, with or without cue error.
pub fn played_on(mut rules: Rules, cloth: Cloth, table: Table, cue_error: bool) -> Rules {
    (rules.cloth, rules.table, rules.cue_error) = (cloth, table, cue_error);
    rules
}

/// Gives the value that `share` of the others lie below, or NaN if there are no values.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((share * sorted.len() as f64) as usize).or(sorted.last()).copied().unwrap_or(f64::NAN)
}

/// Gives the arithmetic mean, or NaN if there are no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Gives the standard error of the values' mean, or NaN if there are fewer than two.
pub fn standard_error(values: &[f64]) -> f64 {
    let (mean, count) = (mean(values), values.len() as f64);
    (values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count * (count - 1.0))).sqrt()
}
