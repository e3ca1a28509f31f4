//! Checks a stage that arrives in a snapshot. The simulation trusts its numbers, so one that no fight can
//! reach could overflow a sum or keep it stepping for ever.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::actor::{Actor, Aim, Life, Role, Spot};
use super::sheets::MAX_SHEET_ROWS;
use super::spawn::MAX_ACTORS;
use super::stage::{Stage, TIME_LIMIT_MS};
use super::units::MotionSpeed;

/// No time or total in a fight comes near this, and a sum of thousands of them still fits an `i64`.
const MAX_MAGNITUDE: u64 = 1 << 50;

pub(super) fn read_stage<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Stage, D::Error> {
    let stage = Stage::deserialize(deserializer)?;
    if stage.now_ms < 0 || !is_small(stage.now_ms) || stage.ends_ms > TIME_LIMIT_MS {
        return Err(Error::custom("the fight's clock is out of range"));
    }
    if stage.actors.len() > MAX_ACTORS {
        return Err(Error::custom(format!("a fight has at most {MAX_ACTORS} actors")));
    }
    match stage.actors.iter().position(|actor| !is_possible(actor)) {
        Some(index) => Err(Error::custom(format!("actor {index} is in a state that no fight can reach"))),
        None => Ok(stage),
    }
}

fn is_possible(actor: &Actor) -> bool {
    let life_is_possible = match actor.life {
        // Only a mob's respawn is ever drawn, so anyone else would keep a tick due for ever.
        Life::Fallen { at_ms } => is_small(at_ms) && matches!(actor.role, Role::Mob { .. }),
        Life::Returning { at_ms } => is_small(at_ms),
        Life::Up | Life::Absent => true,
    };
    let goal = if let Aim::Move { to } = actor.aim { to } else { actor.spot };
    let totals = [actor.hit_points, actor.damage_dealt, actor.animation_us];
    let timers = [actor.stunned_until_ms, actor.blocks_until_ms];
    let swing = actor.swing.iter().flat_map(|swing| [swing.started_ms, swing.lands_ms, swing.frees_ms]);
    let skills = actor.skills.iter().flat_map(|slot| [slot.cooldown_ms, slot.ready_ms, slot.lasts_until_ms]);
    life_is_possible
        && actor.skills.len() <= MAX_SHEET_ROWS
        && [actor.home, actor.spot, goal].into_iter().all(is_addressable)
        && actor.motion_speeds.into_iter().all(|speed| MotionSpeed::try_from(speed).is_ok())
        && totals.into_iter().chain(timers).chain(swing).chain(skills).all(is_small)
}

fn is_small(number: i64) -> bool {
    number.unsigned_abs() <= MAX_MAGNITUDE
}

/// Whether a `move` could name the spot. An event is applied even if its point is off the stage.
fn is_addressable(spot: Spot) -> bool {
    let corner = Spot::from_mm(u16::MAX, u16::MAX);
    (0..=corner.x_um).contains(&spot.x_um) && (0..=corner.y_um).contains(&spot.y_um)
}
