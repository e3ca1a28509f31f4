//! What each player chooses before a fight.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sheets::{Charm, Sheets, Weapon};
use crate::protocol::{Code, Refusal};

/// A player's choice of character, weapon and charm. Each is an index into that list of the room's sheets,
/// counted from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Setup {
    pub(super) character: u8,
    pub(super) weapon: u8,
    pub(super) charm: Option<u8>,
}

impl Setup {
    pub(super) fn weapon(self, sheets: &Sheets) -> Result<&Weapon, Refusal> {
        let weapon = item_at(&sheets.weapons, self.weapon, "weapon")?;
        if weapon.excess_ms() != 0 {
            let why = format!("{} cannot be equipped: its delays do not add up to its AtkSpeed", weapon.name);
            return Err(Refusal::new(Code::NOT_ALLOWED, why));
        }
        Ok(weapon)
    }

    pub(super) fn charm(self, sheets: &Sheets) -> Result<Option<&Charm>, Refusal> {
        self.charm.map(|charm| item_at(&sheets.charms, charm, "charm")).transpose()
    }
}

/// Looks up an index that a client sent. `what` names the kind of item in the refusal.
pub(super) fn item_at<'a, T>(list: &'a [T], index: u8, what: &str) -> Result<&'a T, Refusal> {
    list.get(usize::from(index)).ok_or_else(|| {
        Refusal::out_of_range(format!("there is no {what} {index}: there are {}, from 0", list.len()))
    })
}
