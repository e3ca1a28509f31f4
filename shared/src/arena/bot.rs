//! The arena's bot. It attacks the nearest foe, and during an attack it casts any skill that is ready.

use super::actor::{Actor, Aim};
use super::messages::FightCommand;

/// The bot waits at least this long between two casts of a skill, however short its cooldown is.
const PAUSE_MS: i64 = 1_000;

/// Gives the bot's next command, and the time on the fight's clock at which it became due.
pub(super) fn next_command(hero: &Actor, now_ms: i64) -> Option<(FightCommand, i64)> {
    if !matches!(hero.aim, Aim::Attack { .. }) {
        return Some((FightCommand::Attack { target: None }, 0));
    }
    let castable = hero.skills.iter().zip(0..).filter(|(slot, _)| !slot.skill.is_passive);
    let (due_ms, skill) =
        castable.map(|(slot, skill)| (slot.ready_ms + (PAUSE_MS - slot.cooldown_ms).max(0), skill)).min()?;
    let can_cast = hero.swing.is_some() && hero.disabled_for_ms(now_ms) == 0 && due_ms <= now_ms;
    can_cast.then_some((FightCommand::Cast { skill }, due_ms))
}
