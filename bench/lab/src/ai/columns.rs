//! What the tables have in common.

use carom_lab::trials::{mean, standard_error};
use carom_shared::carom::{Cloth, Table};

pub(super) fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

/// The table that a cloth is usually found on.
pub(super) fn usual_table(cloth: Cloth) -> Table {
    if cloth == Cloth::Match { Table::Match } else { Table::Medium }
}

pub(super) fn name(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

/// The mean of some shares and its standard error, in hundredths.
pub(super) fn percent(shares: &[f64]) -> String {
    format!("{:.1} ± {:.1}", 100.0 * mean(shares), 100.0 * standard_error(shares))
}
