//! The slip of the hand that a room may add to every shot.

use super::Shot;
use crate::Dice;

/// The standard deviations of the error. No error exceeds three times its deviation.
const AIM_MDEG: f64 = 150.0;
const POWER_PERMILLE: f64 = 8.0;
const TIP_PCT: f64 = 2.0;

/// One error of the aim, the power, the side and the top, in a shot's steps.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slip([i64; 4]);

impl Slip {
    /// Draws an error that is `spread` times as wide as the standard one.
    pub(super) fn draw(spread: f64, dice: &mut Dice) -> Self {
        let deviations = [AIM_MDEG, POWER_PERMILLE, TIP_PCT, TIP_PCT];
        Self(deviations.map(|deviation| libm::round(spread * deviation * dice.bell()) as i64))
    }

    pub(super) fn opposite(self) -> Self {
        Self(self.0.map(|steps| -steps))
    }
}

impl Shot {
    /// The furthest that cue error can turn an aim.
    pub(super) const WORST_AIM_ERROR_MDEG: i64 = 3 * AIM_MDEG as i64;

    /// Adds a small random error to the aim, the power and the tip, as an unsteady hand would.
    pub fn with_cue_error(self, dice: &mut Dice) -> Self {
        self.slipped(Slip::draw(1.0, dice))
    }

    pub(super) fn slipped(self, Slip([aim_mdeg, power_permille, side_pct, top_pct]): Slip) -> Self {
        Self::nearest(
            self.aim_mdeg() + aim_mdeg,
            self.power_permille() + power_permille,
            self.side_pct() + side_pct,
            self.top_pct() + top_pct,
            self.stroke(),
        )
        .raised_nearest(self.elevation_deg())
    }
}
