//! What a room chooses, and what each player does.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sheets::{Charm, Sheets, Weapon};
use super::{Timing, muster};
use crate::protocol::{Code, Refusal};

const MAX_KILLS: u8 = 50;
const MAX_SKILL_LEVEL: u8 = 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rules {
    /// How many mobs must fall, for each player, before the boss comes.
    pub(super) kills: u8,
    pub(super) skill_level: u8,
    /// The server fills this in when the room is made. A client leaves it out.
    pub(super) sheets: Option<Arc<Sheets>>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { kills: 6, skill_level: 1, sheets: None }
    }
}

/// Places in the room's sheets, from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Setup {
    pub(super) character: u8,
    pub(super) weapon: u8,
    pub(super) charm: Option<u8>,
}

impl Rules {
    /// A player's attack with that setup, while no skill is in force.
    pub fn timing(&self, setup: &Setup) -> Result<Timing, Refusal> {
        Ok(muster::hero(self, setup, 0)?.next_timing(0))
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        if self.kills > MAX_KILLS {
            Err(Refusal::out_of_range(format!("kills must be 0 to {MAX_KILLS}")))
        } else if !(1..=MAX_SKILL_LEVEL).contains(&self.skill_level) {
            Err(Refusal::out_of_range(format!("skill_level must be 1 to {MAX_SKILL_LEVEL}")))
        } else {
            self.sheets.as_deref().map_or(Ok(()), Sheets::check).map_err(Refusal::out_of_range)
        }
    }

    pub(super) fn sheets(&self) -> Result<&Sheets, Refusal> {
        self.sheets.as_deref().ok_or_else(|| Refusal::out_of_range("the rules hold no sheets"))
    }
}

impl Setup {
    pub(super) fn weapon(self, sheets: &Sheets) -> Result<&Weapon, Refusal> {
        let weapon = chosen(&sheets.weapons, self.weapon, "weapon")?;
        if weapon.excess_ms() != 0 {
            let why = format!("{} cannot be equipped: its delays do not add up to its AtkSpeed", weapon.name);
            return Err(Refusal::new(Code::NOT_ALLOWED, why));
        }
        Ok(weapon)
    }

    pub(super) fn charm(self, sheets: &Sheets) -> Result<Option<&Charm>, Refusal> {
        self.charm.map(|charm| chosen(&sheets.charms, charm, "charm")).transpose()
    }
}

pub(super) fn chosen<'a, T>(list: &'a [T], place: u8, what: &str) -> Result<&'a T, Refusal> {
    list.get(usize::from(place)).ok_or_else(|| {
        Refusal::out_of_range(format!("there is no {what} {place}: there are {}, from 0", list.len()))
    })
}
