//! The designers' sheets. They are read and checked once, and from then on held in typed units.

mod entries;
mod label;
mod problem;
mod report;
mod row;
mod table;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use entries::{Boss, Character, Cooldown, Entry, Gait, Mob, Playback, Spawn};
pub(super) use entries::{Charm, Might, Skill, Weapon};
pub(super) use label::Label;
pub use problem::Problem;
pub use report::{MobTiming, Report, WeaponTiming};
use row::Row;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use table::Table;

use crate::sheet::text_of;

/// A room's sheets travel in its snapshots and listings, so they must stay small.
pub(super) const MAX_SHEET_ROWS: usize = 64;

macro_rules! sheets {
    ($($field:ident: $entry:ty = $sheet:literal, $check_entry:expr;)*) => {
        #[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub(super) struct Sheets {
            $(pub(super) $field: Vec<$entry>,)*
        }

        static SAMPLES: LazyLock<Arc<Sheets>> = LazyLock::new(|| {
            let mut problems = Vec::new();
            Arc::new(Sheets {
                $($field: {
                    let text = include_str!(concat!("../samples/", $sheet, ".csv"));
                    read_entries($sheet, text, $check_entry, &mut problems)
                },)*
            })
        });

        impl Sheets {
            /// Replaces each sheet that has a file among `paths`.
            pub(super) fn import<R: Read>(
                &mut self,
                paths: &[PathBuf],
                open: impl Fn(&Path) -> io::Result<R>,
            ) -> Result<Vec<Problem>, String> {
                let (mut problems, mut has_any) = (Vec::new(), false);
                $(if let Some(file) = open_sheet($sheet, paths, &open) {
                    has_any = true;
                    let text = file.and_then(text_of).map_err(|cause| problems.push(Problem::of_file($sheet, cause)));
                    self.$field =
                        text.map_or(Vec::new(), |text| read_entries($sheet, &text, $check_entry, &mut problems));
                })*
                let files = [$(concat!($sheet, ".csv")),*].join(", ");
                if has_any { Ok(problems) } else { Err(format!("it holds none of the sheets {files}")) }
            }

            fn row_counts(&self) -> impl Iterator<Item = (&'static str, usize)> {
                [$(($sheet, self.$field.len())),*].into_iter()
            }
        }
    };
}

sheets! {
    weapons: Weapon = "c_item", check_weapon;
    charms: Charm = "c_charm", |_, _| {};
    mobs: Mob = "e_mobb", |_, _| {};
    bosses: Boss = "e_bossb", |_, _| {};
    characters: Character = "a_pc", |_, _| {};
    gaits: Gait = "e_moba", |_, _| {};
    cooldowns: Cooldown = "d_skilla", |_, _| {};
    skills: Skill = "d_skillb", |_, _| {};
    spawns: Spawn = "b_stageb", |_, _| {};
    playbacks: Playback = "e_play_speed", |_, _| {};
}

impl Sheets {
    pub(super) fn samples() -> Arc<Self> {
        SAMPLES.clone()
    }

    /// Checks that the sheets are small enough for a room, and hold all that a fight needs.
    pub(super) fn check(&self) -> Result<(), String> {
        if let Some((sheet, count)) = self.row_counts().find(|(_, count)| *count > MAX_SHEET_ROWS) {
            return Err(format!("{sheet} has {count} rows, and a room takes at most {MAX_SHEET_ROWS}"));
        }
        let has_cooldown = |skill: &Skill| self.cooldowns.iter().any(|cooldown| cooldown.name == skill.name);
        if let Some(skill) = self.skills.iter().find(|skill| !skill.is_passive && !has_cooldown(skill)) {
            return Err(format!("d_skilla has no cooldown for {}, a skill of d_skillb", skill.name));
        }
        let lacks = [
            (self.first_usable_weapon().is_none(), "c_item has no weapon that can be equipped"),
            (self.characters.is_empty(), "a_pc has no character"),
            (self.mobs.is_empty(), "e_mobb has no mob"),
            (self.bosses.is_empty(), "e_bossb has no boss"),
            (self.spawns.is_empty(), "b_stageb has no place for a mob"),
        ];
        lacks.into_iter().find(|(is_lacking, _)| *is_lacking).map_or(Ok(()), |(_, what)| Err(what.into()))
    }

    pub(super) fn first_usable_weapon(&self) -> Option<usize> {
        self.weapons.iter().position(|weapon| weapon.excess_ms() == 0)
    }
}

fn open_sheet<R>(
    sheet: &str,
    paths: &[PathBuf],
    open: impl Fn(&Path) -> io::Result<R>,
) -> Option<Result<R, String>> {
    let file = format!("{sheet}.csv");
    let mut named =
        paths.iter().filter(|path| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(&file)));
    let path = named.next()?;
    Some(match named.next() {
        Some(_) => Err("two files have this name, in different letter case".into()),
        None => open(path).map_err(|error| format!("cannot read it: {error}")),
    })
}

fn read_entries<E: Entry>(
    sheet: &'static str,
    text: &str,
    check_entry: fn(&E, &mut Row),
    problems: &mut Vec<Problem>,
) -> Vec<E> {
    let Ok(table) = Table::read(sheet, E::COLUMNS, text).map_err(|found| problems.extend(found)) else {
        return Vec::new();
    };
    let mut first_rows = BTreeMap::new();
    let read = |mut row: Row| {
        let entry = E::read(&mut row);
        if let Some(entry) = &entry {
            check_entry(entry, &mut row);
            let first = *first_rows.entry(entry.key()).or_insert(row.number);
            if first != row.number {
                row.report(E::COLUMNS[0], format!("row {first} describes the same thing"));
            }
        }
        problems.append(&mut row.problems);
        entry
    };
    Row::all(&table).filter_map(read).collect()
}

fn check_weapon(weapon: &Weapon, row: &mut Row) {
    let (name, sum_ms, excess_ms) = (&weapon.name, weapon.delays.sum_ms(), weapon.excess_ms());
    if excess_ms != 0 {
        let (gap_ms, way) = (excess_ms.abs(), if excess_ms > 0 { "more" } else { "less" });
        let message = format!(
            "the delays of {name} add up to {sum_ms} ms, {gap_ms} ms {way} than AtkSpeed; \
             it cannot be equipped until that is mended"
        );
        row.report("AtkSpeed", message);
        row.problems.last_mut().into_iter().for_each(|problem| problem.excess_ms = Some(excess_ms));
    }
}
