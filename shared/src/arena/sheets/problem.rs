//! A fault in a sheet, and where to find it.

use std::fmt;

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    pub sheet: &'static str,
    /// As a spreadsheet numbers it. None, like `column`, if the whole file is at fault.
    pub row: Option<u64>,
    pub column: Option<String>,
    pub message: String,
    /// By how much a weapon's delays overrun its `AtkSpeed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excess_ms: Option<i64>,
}

impl Problem {
    pub(super) fn of_file(sheet: &'static str, message: impl Into<String>) -> Self {
        Self { sheet, row: None, column: None, message: message.into(), excess_ms: None }
    }

    pub(super) fn of_cell(sheet: &'static str, row: u64, column: &str, message: impl Into<String>) -> Self {
        Self { row: Some(row), column: Some(column.to_owned()), ..Self::of_file(sheet, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.csv", self.sheet)?;
        if let (Some(row), Some(column)) = (self.row, &self.column) {
            write!(f, ", row {row}, column {}", column.escape_debug())?;
        }
        write!(f, ": {}", self.message)
    }
}
