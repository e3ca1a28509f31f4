//! The sheets' units. Each is a type with a range, so none can pass for another or overflow a sum.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! units {
    ($($(#[$doc:meta])* $name:ident: $low:literal..=$high:literal $unit:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(try_from = "i64")]
        pub(super) struct $name(i32);

        impl $name {
            pub(super) fn get(self) -> i64 {
                self.0.into()
            }
        }

        impl TryFrom<i64> for $name {
            type Error = String;

            fn try_from(value: i64) -> Result<Self, String> {
                match value {
                    $low..=$high => Ok(Self(value as i32)),
                    _ => Err(format!("{value}{} is out of range: it must be {} to {}", $unit, $low, $high)),
                }
            }
        }
    )*};
}

units! {
    /// A length of time in milliseconds. Columns in seconds are converted to it on import.
    Millis: 0..=3_600_000 " ms";
    /// What a level adds to a cooldown, in ms.
    MillisPerLevel: -3_600_000..=3_600_000 " ms";
    /// How fast a mob attacks: 100 is its delays as written, and 200 twice as fast.
    Pace: 1..=10_000 "";
    /// What a boss adds to the base pace of 100.
    PaceBonus: -99..=9_900 "";
    /// How much a delay is shortened.
    Percent: -100..=100 " %";
    /// How fast an actor moves, in units of 2 cm/s. A player's base is 200, and a mob's is 100.
    MovingSpeed: 0..=2_000 "";
    /// What a charm adds to a moving speed.
    CharmSpeed: 20..=80 "";
    /// How fast a motion is drawn: 1000 is normal.
    MotionSpeed: 1..=10_000 "";
    /// Hit points, or damage.
    Points: 0..=1_000_000 "";
    /// A distance on the stage, such as the reach of a blow.
    Millimetres: 0..=20_000 " mm";
    /// A weapon's rarity: 1 is common, 2 rare, 3 heroic and 4 legendary.
    Grade: 0..=1_000 "";
}

pub(super) const BASE_PACE: i64 = 100;

impl From<PaceBonus> for Pace {
    fn from(bonus: PaceBonus) -> Self {
        Self((BASE_PACE + bonus.get()) as i32)
    }
}

impl From<CharmSpeed> for MovingSpeed {
    fn from(speed: CharmSpeed) -> Self {
        Self(speed.get() as i32)
    }
}

impl MovingSpeed {
    pub(super) const MOB_BASE: Self = Self(100);
    const RUN_FROM: i32 = 300;

    pub(super) fn plus(self, more: Self) -> Self {
        Self((self.0 + more.0).min(2_000))
    }

    /// A player's base speed of 200 comes to 4 m/s, and a mob's 100 to 2 m/s.
    pub(super) fn um_per_ms(self) -> i64 {
        20 * self.get()
    }

    pub(super) fn is_run(self) -> bool {
        self.0 >= Self::RUN_FROM
    }
}

impl Percent {
    pub(super) const NONE: Self = Self(0);
}

impl Millis {
    pub(super) const NONE: Self = Self(0);
}

impl Millimetres {
    pub(super) fn um(self) -> i64 {
        1_000 * self.get()
    }
}

impl Points {
    pub(super) fn times(self, count: usize) -> Self {
        Self((self.get() * count as i64).min(1_000_000) as i32)
    }
}
