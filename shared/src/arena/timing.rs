//! Works out when an attack's blow lands, and when its actor is free again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::units::{BASE_PACE, Millis, MillisPerLevel, Pace, Percent};

/// When the two moments of an attack come, counted from its start.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// The milliseconds until the blow lands.
    pub hit_ms: i64,
    /// The milliseconds until the attacker is free to move or attack again.
    pub cycle_ms: i64,
}

/// The wind-up before a blow and the recovery after it, as a sheet gives them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Delays {
    pub(super) before_ms: Millis,
    pub(super) after_ms: Millis,
}

impl Delays {
    pub(super) fn sum_ms(self) -> i64 {
        self.before_ms.get() + self.after_ms.get()
    }

    /// Times a player's attack. The `rates` add up and shorten both delays, and then `own` shortens each
    /// delay by a rate of its own.
    pub(super) fn player_timing(self, rates: impl Iterator<Item = Percent>, own: [Percent; 2]) -> Timing {
        let left = (100 - rates.map(Percent::get).sum::<i64>()).max(0);
        let shorten = |delay: Millis, own: Percent| {
            divide_rounded(delay.get() * left * (100 - own.get()), 100 * 100).max(1)
        };
        let hit_ms = shorten(self.before_ms, own[0]);
        Timing { hit_ms, cycle_ms: hit_ms + shorten(self.after_ms, own[1]) }
    }

    /// Times a mob's attack to the nearest millisecond, for a report.
    pub(super) fn mob_timing(self, pace: Pace) -> Timing {
        let scale = |ms: i64| divide_rounded(ms * BASE_PACE, pace.get());
        Timing { hit_ms: scale(self.before_ms.get()), cycle_ms: scale(self.sum_ms()) }
    }

    /// Times a mob's next attack in a fight. `carry` is the fraction of a millisecond that its last attack
    /// left over, in units of 1 / `pace` ms, and it keeps a long fight from drifting.
    pub(super) fn next_mob_timing(self, pace: Pace, carry: &mut u16) -> Timing {
        let [hit, cycle] = [self.before_ms.get(), self.sum_ms()].map(|ms| ms * BASE_PACE + i64::from(*carry));
        *carry = (cycle % pace.get()) as u16;
        Timing { hit_ms: hit / pace.get(), cycle_ms: cycle / pace.get() }
    }
}

pub(super) fn cooldown_ms(first: Millis, by_level: MillisPerLevel, level: u8) -> i64 {
    (first.get() + (i64::from(level) - 1) * by_level.get()).max(0)
}

fn divide_rounded(dividend: i64, divisor: i64) -> i64 {
    (2 * dividend + divisor) / (2 * divisor)
}
