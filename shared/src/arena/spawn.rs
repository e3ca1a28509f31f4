//! Creates a fight's heroes, mobs and boss from the sheets.

use super::actor::{Actor, Aim, Life, Motion, Role, Slot, Spot};
use super::setup::{Setup, item_at};
use super::sheets::{Label, Might, Sheets};
use super::timing::{Delays, cooldown_ms};
use super::units::{Millis, MovingSpeed, Percent};
use crate::protocol::Refusal;
use crate::room::Seat;

const HERO_HOMES_MM: [(u16, u16); 4] = [(6_000, 7_000), (8_000, 7_000), (5_000, 8_200), (9_000, 8_200)];
const MOB_HOMES_MM: [(u16, u16); HERO_HOMES_MM.len() + EXTRA_MOBS] =
    [(1_500, 1_800), (12_500, 1_800), (7_000, 1_500), (1_000, 9_500), (13_000, 9_500), (1_000, 5_500)];
const BOSS_HOME_MM: (u16, u16) = (7_000, 2_500);
/// The motions' names in the sheets, in the order of [`Motion`].
const MOTIONS: [&str; 4] = ["01_idle", "02_attack", "04_walk", "05_run"];
const NORMAL_MOTION_SPEED: i64 = 1_000;
/// The stage holds one mob for each player, and this many more.
const EXTRA_MOBS: usize = 2;
/// A full stage holds every hero, every mob and the boss.
pub(super) const MAX_ACTORS: usize = HERO_HOMES_MM.len() + MOB_HOMES_MM.len() + 1;

pub(super) fn hero(sheets: &Sheets, skill_level: u8, setup: &Setup, seat: Seat) -> Result<Actor, Refusal> {
    let (weapon, charm) = (setup.weapon(sheets)?, setup.charm(sheets)?);
    let character = item_at(&sheets.characters, setup.character, "character")?;
    let role = Role::Hero {
        rates: [character.rate, charm.map_or(Percent::NONE, |charm| charm.rate)],
        own_rates: charm.map_or([Percent::NONE; 2], |charm| [charm.before_rate, charm.after_rate]),
    };
    let might = Might {
        hit_points: character.hit_points,
        damage: weapon.damage,
        reach_mm: weapon.reach_mm,
        stun_ms: Millis::NONE,
    };
    let skills = sheets.skills.iter().map(|skill| {
        let cooldown = sheets.cooldowns.iter().find(|cooldown| cooldown.name == skill.name);
        let cooldown_ms = cooldown.map_or(0, |it| cooldown_ms(it.first_ms, it.by_level_ms, skill_level));
        Slot { skill: skill.clone(), cooldown_ms, ready_ms: 0, lasts_until_ms: 0 }
    });
    let home_mm = *item_at(&HERO_HOMES_MM, seat, "seat")?;
    Ok(Actor {
        speed: charm.map_or(character.speed, |charm| character.speed.plus(charm.speed.into())),
        skills: skills.collect(),
        aim: Aim::Stand,
        ..actor(sheets, &character.name, role, might, weapon.delays, home_mm)
    })
}

/// Makes the mobs and then the boss, which stays off the stage until it is summoned.
pub(super) fn foes(sheets: &Sheets, hero_count: usize) -> impl Iterator<Item = Actor> {
    let places = sheets.spawns.iter().cycle().zip(MOB_HOMES_MM).take(hero_count + EXTRA_MOBS);
    let mobs = places.zip(sheets.mobs.iter().cycle()).map(|((spawn, home_mm), next)| {
        let mob = sheets.mobs.iter().find(|mob| mob.name == spawn.name).unwrap_or(next);
        let role = Role::Mob { pace: mob.pace, carry: 0, regen_ms: spawn.regen_ms };
        actor(sheets, &mob.name, role, mob.might, mob.delays, home_mm)
    });
    let boss = sheets.bosses.first().map(|boss| {
        let role = Role::Boss { pace: boss.pace_bonus.into(), carry: 0 };
        let hit_points = boss.might.hit_points.times(hero_count);
        let might = Might { hit_points, ..boss.might };
        Actor { life: Life::Absent, ..actor(sheets, &boss.name, role, might, boss.delays, BOSS_HOME_MM) }
    });
    mobs.chain(boss)
}

fn actor(
    sheets: &Sheets,
    name: &Label,
    role: Role,
    might: Might,
    delays: Delays,
    home_mm: (u16, u16),
) -> Actor {
    let (home, gait) =
        (Spot::from_mm(home_mm.0, home_mm.1), sheets.gaits.iter().find(|gait| gait.name == *name));
    Actor {
        name: name.clone(),
        role,
        might,
        delays,
        speed: gait.map_or(MovingSpeed::MOB_BASE, |gait| gait.speed),
        skills: Vec::new(),
        home,
        spot: home,
        life: Life::Up,
        hit_points: might.hit_points.get(),
        aim: Aim::Attack { target: None },
        motion: Motion::Idle,
        motion_speeds: MOTIONS.map(|motion| {
            let row = sheets
                .playbacks
                .iter()
                .find(|row| row.actor == *name && row.motion.as_str().eq_ignore_ascii_case(motion));
            row.map_or(NORMAL_MOTION_SPEED, |row| row.speed.get())
        }),
        animation_us: 0,
        swing: None,
        stunned_until_ms: 0,
        blocks_until_ms: 0,
        last_wound: None,
        damage_dealt: 0,
    }
}
