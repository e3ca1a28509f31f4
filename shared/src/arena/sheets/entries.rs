//! What a row of each sheet holds. A row's cells are all read even if one is bad, so that every problem
//! is reported at once.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::label::Label;
use super::row::Row;
use crate::arena::timing::Delays;
use crate::arena::units::{
    CharmSpeed, Grade, Millimetres, Millis, MillisPerLevel, MotionSpeed, MovingSpeed, Pace, PaceBonus,
    Percent, Points,
};

/// The typed form of one row of a sheet.
pub(super) trait Entry: Sized {
    /// The columns that the header must name. A repeated row is reported against the first of them.
    const COLUMNS: &[&str];

    fn read(row: &mut Row) -> Option<Self>;

    /// Gives a text that is the same for two rows that describe the same thing.
    fn key(&self) -> String;
}

macro_rules! entries {
    ($(
        $(#[$doc:meta])*
        $name:ident $columns:tt, by $($key:ident)+, |$row:ident| { $($field:ident: $unit:ty = $read:expr,)* }
    )*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub(in crate::arena) struct $name {
            $(pub(in crate::arena) $field: $unit,)*
        }

        impl Entry for $name {
            const COLUMNS: &[&str] = &$columns;

            fn read($row: &mut Row) -> Option<Self> {
                $(let $field: Option<$unit> = $read;)*
                Some(Self { $($field: $field?,)* })
            }

            fn key(&self) -> String {
                format!("{:?}", ($(&self.$key,)+))
            }
        }
    )*};
}

entries! {
    Weapon ["Name", "Grade", "AtkSpeed", "DelayBeforeAtk", "DelayAfterAtk"], by name grade, |row| {
        name: Label = row.label("Name"),
        grade: Grade = row.integer("Grade"),
        cycle_ms: Millis = row.integer("AtkSpeed"),
        delays: Delays = delays(row, 0),
        damage: Points = row.integer_or("Damage", 30),
        reach_mm: Millimetres = row.integer_or("Reach", 1_600),
    }
    Charm ["Name"], by name, |row| {
        name: Label = row.label("Name"),
        rate: Percent = row.integer_or("AtkSpeedRate", 0),
        before_rate: Percent = row.integer_or("DelayBeforeAtkRate", 0),
        after_rate: Percent = row.integer_or("DelayAfterAtkRate", 0),
        speed: CharmSpeed = row.integer_or("MovingSpeed", 20),
    }
    Mob ["Name", "AtkSpeed", "DelayBeforeAtk", "DelayAfterAtk"], by name, |row| {
        name: Label = row.label("Name"),
        pace: Pace = row.integer("AtkSpeed"),
        delays: Delays = delays(row, 1),
        might: Might = might(row, [60, 10, 1_300]),
    }
    Boss ["Name", "AtkSpeed", "DelayBeforeAtk", "DelayAfterAtk"], by name, |row| {
        name: Label = row.label("Name"),
        pace_bonus: PaceBonus = row.integer("AtkSpeed"),
        delays: Delays = delays(row, 1),
        might: Might = might(row, [600, 40, 2_600]),
    }
    Character ["Name", "MovingSpeed", "AtkSpeedRate"], by name, |row| {
        name: Label = row.label("Name"),
        speed: MovingSpeed = row.integer("MovingSpeed"),
        rate: Percent = row.integer_or("AtkSpeedRate", 0),
        hit_points: Points = row.integer_or("Hp", 200),
    }
    /// How fast the mob or boss of that name moves.
    Gait ["Name", "MovingSpeed"], by name, |row| {
        name: Label = row.label("Name"),
        speed: MovingSpeed = row.integer("MovingSpeed"),
    }
    Cooldown ["Name", "CoolTime", "CoolTimeByLevel"], by name, |row| {
        name: Label = row.label("Name"),
        first_ms: Millis = row.integer("CoolTime"),
        by_level_ms: MillisPerLevel = row.integer_or("CoolTimeByLevel", 0),
    }
    /// A skill that every player has. Its `rate` and `speed` apply for its duration, or always if it is
    /// passive.
    Skill ["Name", "Duration", "StunTime", "BlockTime"], by name, |row| {
        name: Label = row.label("Name"),
        is_passive: bool = row.flag("Passive"),
        duration_ms: Millis = row.seconds_or_zero("Duration"),
        stun_ms: Millis = row.seconds_or_zero("StunTime"),
        block_ms: Millis = row.seconds_or_zero("BlockTime"),
        rate: Percent = row.integer_or("AtkSpeedRate", 0),
        speed: MovingSpeed = row.integer_or("MovingSpeed", 0),
        damage: Points = row.integer_or("Damage", 0),
        reach_mm: Millimetres = row.integer_or("Reach", 2_800),
    }
    /// A place for one mob on the stage, and how long that mob takes to return after it falls.
    Spawn ["Name", "regenTime"], by name, |row| {
        name: Label = row.label("Name"),
        regen_ms: Millis = row.seconds("regenTime"),
    }
    /// How fast one of an actor's animations is played.
    Playback ["Actor", "Motion", "Speed"], by actor motion, |row| {
        actor: Label = row.label("Actor"),
        motion: Label = row.label("Motion"),
        speed: MotionSpeed = row.integer("Speed"),
    }
}

impl Weapon {
    /// By how much the weapon's delays overrun its cycle. It can be equipped only if this is 0.
    pub(in crate::arena) fn excess_ms(&self) -> i64 {
        self.delays.sum_ms() - self.cycle_ms.get()
    }
}

/// An actor's combat statistics: its full hit points, and the damage, reach and stun of its blow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(in crate::arena) struct Might {
    pub(in crate::arena) hit_points: Points,
    pub(in crate::arena) damage: Points,
    pub(in crate::arena) reach_mm: Millimetres,
    pub(in crate::arena) stun_ms: Millis,
}

fn might(row: &mut Row, [hit_points, damage, reach_mm]: [i64; 3]) -> Option<Might> {
    let (hit_points, damage) = (row.integer_or("Hp", hit_points), row.integer_or("Damage", damage));
    let (reach_mm, stun_ms) = (row.integer_or("Reach", reach_mm), row.seconds_or_zero("StunTime"));
    Some(Might { hit_points: hit_points?, damage: damage?, reach_mm: reach_mm?, stun_ms: stun_ms? })
}

fn delays(row: &mut Row, least_ms: i64) -> Option<Delays> {
    let [before_ms, after_ms] = ["DelayBeforeAtk", "DelayAfterAtk"].map(|column| {
        let delay: Millis = row.integer(column)?;
        if delay.get() < least_ms {
            row.report(column, format!("it is {}, and a mob's smallest delay is {least_ms} ms", delay.get()));
        }
        Some(delay)
    });
    Some(Delays { before_ms: before_ms?, after_ms: after_ms? })
}
