//! What an import tells a designer.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Label, Sheets};
use crate::arena::Timing;
use crate::arena::timing::Delays;
use crate::arena::units::{Pace, Percent};

/// The timing of every weapon and mob in a folder of sheets, and what is wrong there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub weapons: Vec<WeaponTiming>,
    /// Bosses come last.
    pub mobs: Vec<MobTiming>,
    pub problems: Vec<Problem>,
    /// Why a server would refuse these sheets, sound as they are, once the samples fill in the rest.
    #[serde(skip)]
    pub unplayable: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WeaponTiming {
    pub name: String,
    pub grade: i64,
    #[serde(flatten)]
    pub timing: Timing,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MobTiming {
    pub name: String,
    #[serde(flatten)]
    pub timing: Timing,
}

impl Report {
    pub fn of_samples() -> Self {
        Self::new(&Sheets::samples(), Vec::new())
    }

    /// `paths` are a folder's files. Fails if none of them is a sheet.
    pub fn read<R: Read>(paths: &[PathBuf], open: impl Fn(&Path) -> io::Result<R>) -> Result<Self, String> {
        let mut sheets = Sheets::default();
        let problems = sheets.import(paths, &open)?;
        let mut served = Sheets::clone(&Sheets::samples());
        served.import(paths, &open)?;
        let unplayable = served.check().err().filter(|_| problems.is_empty());
        Ok(Self { unplayable, ..Self::new(&sheets, problems) })
    }

    fn new(sheets: &Sheets, problems: Vec<Problem>) -> Self {
        let weapons = sheets.weapons.iter().map(|weapon| WeaponTiming {
            name: weapon.name.to_string(),
            grade: weapon.grade.get(),
            timing: weapon
                .delays
                .shortened(std::iter::empty(), [Percent::try_from(0).expect("0 is a rate"); 2]),
        });
        let paced = |name: &Label, delays: Delays, pace: Pace| MobTiming {
            name: name.to_string(),
            timing: delays.paced(pace),
        };
        let mobs = sheets.mobs.iter().map(|mob| paced(&mob.name, mob.delays, mob.pace));
        let bosses = sheets.bosses.iter().map(|boss| paced(&boss.name, boss.delays, boss.pace_bonus.into()));
        Self { weapons: weapons.collect(), mobs: mobs.chain(bosses).collect(), problems, unplayable: None }
    }
}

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
