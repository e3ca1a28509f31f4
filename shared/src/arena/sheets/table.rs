//! One CSV file, as a spreadsheet exports it.

use std::collections::BTreeMap;

use csv::StringRecord;

use super::problem::Problem;
use crate::sheet::{SEPARATORS, rows_of};

/// The rows under a sheet's header, with the numbers that a spreadsheet shows beside them.
pub(super) struct Table {
    pub(super) sheet: &'static str,
    pub(super) separator: u8,
    pub(super) header: StringRecord,
    pub(super) rows: Vec<(u64, StringRecord)>,
    /// Where the header has each name, by its [`letters_of`], so that no row need search the header.
    places: BTreeMap<Vec<u8>, Vec<usize>>,
}

impl Table {
    /// Finds the separator and the header. The header is the first row that names the most of `columns`, and
    /// any rows above it are skipped as a title.
    pub(super) fn read(sheet: &'static str, columns: &[&str], text: &str) -> Result<Self, Vec<Problem>> {
        let named = |cells: &StringRecord| {
            columns
                .iter()
                .filter(|name| cells.iter().any(|cell| letters_of(cell).eq(letters_of(name))))
                .count()
        };
        let readings = SEPARATORS.into_iter().filter_map(|separator| {
            let mut rows = rows_of(text, separator);
            let at = (0..rows.len()).rev().max_by_key(|at| named(&rows[*at].1))?;
            let (number, header) = rows.drain(..=at).next_back()?;
            Some((number, Self { sheet, separator, places: places_in(&header), header, rows }))
        });
        let Some((number, table)) = readings
            .max_by_key(|(_, table)| named(&table.header))
            .filter(|(_, table)| named(&table.header) > 0)
        else {
            return Err(vec![Problem::of_file(
                sheet,
                format!("no row names the columns {}", columns.join(", ")),
            )]);
        };
        let missing = columns.iter().filter(|name| table.places_of(name).is_empty());
        let mut problems: Vec<_> =
            missing.map(|name| Problem::of_cell(sheet, number, name, "the column is missing")).collect();
        // A quotation mark that is never closed turns the rest of the file into one cell.
        if let Some((number, cells)) = table.rows.last()
            && text.matches('"').count() % 2 == 1
            && cells.iter().next_back().is_some_and(|cell| cell.contains('\n'))
        {
            let column = table.header.get(cells.len() - 1).unwrap_or_default();
            problems.push(Problem::of_cell(sheet, *number, column, "a quotation mark is never closed"));
        }
        if problems.is_empty() { Ok(table) } else { Err(problems) }
    }

    /// The indexes of the columns that have this name, from left to right.
    pub(super) fn places_of(&self, column: &str) -> &[usize] {
        self.places.get(&Vec::from_iter(letters_of(column))).map_or(&[], Vec::as_slice)
    }
}

/// `Atk Speed` and `atk_speed` name the column `AtkSpeed`. An optional one would otherwise be passed over unseen.
fn letters_of(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !b" _-\n".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

fn places_in(header: &StringRecord) -> BTreeMap<Vec<u8>, Vec<usize>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for (at, name) in header.iter().enumerate() {
        places.entry(letters_of(name).collect()).or_default().push(at);
    }
    places
}
