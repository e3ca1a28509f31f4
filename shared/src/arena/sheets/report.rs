//! The report that tells a designer what their sheets mean, and what is wrong with them.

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
    /// The attack of each weapon that could be read, in the order of its sheet.
    pub weapons: Vec<WeaponTiming>,
    /// The attack of each mob that could be read, and then of each boss.
    pub mobs: Vec<MobTiming>,
    /// Every fault that was found, sheet by sheet. It is empty if the sheets are sound.
    pub problems: Vec<Problem>,
    /// Why a server would refuse these sheets although they have no problems, as when a skill has no
    /// cooldown. The samples stand in for any missing sheet, as they do on a server.
    #[serde(skip)]
    pub unplayable: Option<String>,
}

/// A report's line for one weapon.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WeaponTiming {
    /// The weapon's `Name` in its sheet, which its grades share.
    pub name: String,
    /// The weapon's rarity: 1 is common, 2 rare, 3 heroic and 4 legendary.
    pub grade: i64,
    /// Its attack before a character, a charm or a skill shortens it.
    #[serde(flatten)]
    pub timing: Timing,
}

/// A report's line for one mob or boss.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MobTiming {
    /// The mob's or boss's `Name` in its sheet.
    pub name: String,
    /// Its attack once its `AtkSpeed` is applied, to the nearest millisecond.
    #[serde(flatten)]
    pub timing: Timing,
}

impl Report {
    /// Reports on the built-in sample sheets, which a server uses unless it is given others.
    pub fn of_samples() -> Self {
        Self::new(&Sheets::samples(), Vec::new())
    }

    /// Reports on the sheets among `paths`, which are the files of one folder. `open` opens a file, because
    /// this crate does no I/O of its own.
    ///
    /// It fails only if none of the files is a sheet. Any other fault is listed in [`Report::problems`].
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
