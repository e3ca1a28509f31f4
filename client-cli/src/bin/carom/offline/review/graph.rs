//! Chances as bars of text.

/// So that the graph fits 80 columns.
pub(super) const MAX_BARS: usize = 70;
const ROWS: u8 = 5;

/// Each bar is the chance as played and that of the best shot, from 0 to 1.
pub(super) fn rows(bars: &[[f64; 2]]) -> Vec<String> {
    let bar_columns = (MAX_BARS / bars.len().max(1)).clamp(1, 3);
    let row = |row: u8| {
        let is_filled = |chance: f64| (chance * f64::from(ROWS)).round() >= f64::from(row);
        let cells = bars.iter().map(|bar| match bar.map(is_filled) {
            [true, _] => "█".repeat(bar_columns),
            [_, true] => "░".repeat(bar_columns),
            _ => " ".repeat(bar_columns),
        });
        format!("{:>5} % │{}", 100 / ROWS * row, String::from_iter(cells)).trim_end().to_owned()
    };
    (1..=ROWS).rev().map(row).chain([format!("        └{}", "─".repeat(bar_columns * bars.len()))]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_is_solid_up_to_the_chance_and_shaded_up_to_the_best() {
        let shown = [
            "  100 % │███",
            "   80 % │███░░░",
            "   60 % │███░░░",
            "   40 % │██████",
            "   20 % │██████   ░░░",
            "        └────────────",
        ];
        assert_eq!(rows(&[[0.95, 1.0], [0.31, 0.89], [0.0, 0.09], [0.09, 0.11]]), shown);
        assert!(rows(&[[1.0, 1.0]; MAX_BARS]).iter().all(|row| row.chars().count() < 80));
    }
}
