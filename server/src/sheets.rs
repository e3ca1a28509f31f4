//! Game data that the operator supplies. It is read once, at the start.

use std::fs::{File, read_dir};
use std::path::PathBuf;

use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::Refusal;
use serde_json::Value;

use crate::room::typed;

/// What one `--sheets KIND=DIR` gave.
#[derive(Debug, Clone)]
pub(crate) struct HouseRules {
    kind: String,
    rules: Value,
    pub(crate) warnings: Vec<String>,
}

impl HouseRules {
    pub(crate) fn read(flag: &str) -> Result<Self, String> {
        let (kind, dir) = flag.split_once('=').ok_or("expected a game and a folder, such as arena=sheets")?;
        let paths = read_dir(dir).and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let paths = paths.map_err(|error| format!("cannot read the folder {dir}: {error}"))?;
        with_game(kind, Reading(paths)).ok_or_else(|| format!("there is no game {kind}"))?
    }
}

/// What the operator's sheets gave for this game, if anything.
pub(crate) fn house_rules_of<G: Game>(house: &[HouseRules]) -> Result<Option<G::Rules>, Refusal> {
    typed(house.iter().rfind(|house| house.kind == G::KIND).map(|house| &house.rules))
}

struct Reading(Vec<PathBuf>);

impl WithGame for Reading {
    type Output = Result<HouseRules, String>;

    fn run<G: Game>(self) -> Self::Output {
        let (rules, warnings) = G::read_sheets(&self.0, |path| File::open(path))?;
        let rules = serde_json::to_value(rules).map_err(|error| error.to_string())?;
        Ok(HouseRules { kind: G::KIND.to_owned(), rules, warnings })
    }
}
