//! What an import tells a designer.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Sheets;
use super::label::Label;
use super::problem::Problem;
use crate::arena::timing::{Delays, Timing};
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
            timing: weapon.delays.player_timing(std::iter::empty(), [Percent::NONE; 2]),
        });
        let mob_timing = |name: &Label, delays: Delays, pace: Pace| MobTiming {
            name: name.to_string(),
            timing: delays.mob_timing(pace),
        };
        let mobs = sheets.mobs.iter().map(|mob| mob_timing(&mob.name, mob.delays, mob.pace));
        let bosses =
            sheets.bosses.iter().map(|boss| mob_timing(&boss.name, boss.delays, boss.pace_bonus.into()));
        Self { weapons: weapons.collect(), mobs: mobs.chain(bosses).collect(), problems, unplayable: None }
    }
}
