//! The ladder's fixed terms and marks. Ratings mean something only while these stay as they are.

use carom_shared::carom::{Discipline, Rules};
use carom_shared::room::Level;

pub(super) const TARGET: u32 = 15;

/// The ratings of the built-in levels. docs/bots.md has the series that they are fitted to.
pub(super) const MARKS: [(Level, f64); 4] =
    [(Level::Easy, 1020.0), (Level::Normal, 1500.0), (Level::Hard, 1990.0), (Level::Max, 2600.0)];

/// The clock and the innings bound a match's time and its record. The equalising inning keeps a strong bot from
/// winning only because it opened.
pub(super) fn rules() -> Rules {
    let mut rules = Rules::of(Discipline::ThreeCushion);
    (rules.cue_error, rules.equalising_inning) = (true, true);
    (rules.clock_s, rules.inning_limit) = (Some(10), Some(40));
    rules
}
