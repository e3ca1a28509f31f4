//! The options of an arena room.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::actor::Actor;
use super::setup::Setup;
use super::sheets::Sheets;
use super::spawn;
use super::timing::Timing;
use crate::protocol::Refusal;
use crate::room::Seat;

const MAX_KILLS: u8 = 50;
const MAX_SKILL_LEVEL: u8 = 10;

/// The options of an arena room, and the sheets that its fights are made from. Options other than the
/// defaults are set by deserialising, as from `{"kills":3,"skill_level":2}`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rules {
    /// How many mobs must fall, for each player, before the boss comes.
    pub(super) kills: u8,
    /// The level of every player's skills, from 1 to 10. It changes their cooldowns.
    pub(super) skill_level: u8,
    /// The weapons, skills and foes. The server fills this in when the room is made, and a client leaves it
    /// out.
    pub(super) sheets: Option<Arc<Sheets>>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { kills: 6, skill_level: 1, sheets: None }
    }
}

impl Rules {
    /// Gives the timing of a player's attack with that setup, before any skill is cast. It fails if the rules
    /// hold no sheets, or if the setup names something that cannot be equipped.
    pub fn timing(&self, setup: &Setup) -> Result<Timing, Refusal> {
        Ok(self.hero(setup, 0)?.next_timing(0))
    }

    /// Makes the actor that a seat plays, or says why the setup is not allowed.
    pub(super) fn hero(&self, setup: &Setup, seat: Seat) -> Result<Actor, Refusal> {
        let sheets =
            self.sheets.as_deref().ok_or_else(|| Refusal::out_of_range("the rules hold no sheets"))?;
        spawn::hero(sheets, self.skill_level, setup, seat)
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
}
