//! What a player does with the cue.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::known;

/// A legal shot in the protocol's integer steps, so that it is the same on every machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "ShotInSteps", into = "ShotInSteps")]
pub struct Shot {
    aim_mdeg: u32,
    power_permille: u16,
    side_pct: i8,
    top_pct: i8,
    stroke: Stroke,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stroke {
    #[default]
    Normal,
    /// 끊어치기: more draw and speed, less follow.
    Punch,
    /// 밀어치기: more follow, less draw and speed.
    Push,
    /// A value from a later release. A shot never decodes with it, and it is played as the default.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

const FULL_TURN_MDEG: i64 = 360_000;
const RIM_PCT: i64 = 100;

impl Shot {
    /// Aim is taken modulo a full turn.
    pub fn new(
        aim_mdeg: i64,
        power_permille: i64,
        side_pct: i64,
        top_pct: i64,
        stroke: Stroke,
    ) -> Result<Self, ShotError> {
        if !(10..=1000).contains(&power_permille) {
            return Err(ShotError::Power);
        }
        if !on_tip(side_pct, top_pct) {
            return Err(ShotError::Tip);
        }
        Ok(Self {
            aim_mdeg: aim_mdeg.rem_euclid(FULL_TURN_MDEG) as u32,
            power_permille: power_permille as u16,
            side_pct: side_pct as i8,
            top_pct: top_pct as i8,
            stroke,
        })
    }

    /// The legal shot closest to these steps: power is held to its range and the tip to its rim.
    pub fn nearest(aim_mdeg: i64, power_permille: i64, side_pct: i64, top_pct: i64, stroke: Stroke) -> Self {
        let mut tip = [side_pct.clamp(-RIM_PCT, RIM_PCT), top_pct.clamp(-RIM_PCT, RIM_PCT)];
        while !on_tip(tip[0], tip[1]) {
            let larger = usize::from(tip[1].abs() > tip[0].abs());
            tip[larger] -= tip[larger].signum();
        }
        Self::new(aim_mdeg, power_permille.clamp(10, 1000), tip[0], tip[1], stroke)
            .expect("held to the ranges above")
    }

    /// Thousandths of a degree, counter-clockwise from +x, below 360,000.
    pub fn aim_mdeg(self) -> i64 {
        self.aim_mdeg.into()
    }

    /// Tenths of a percent, 10 to 1000.
    pub fn power_permille(self) -> i64 {
        self.power_permille.into()
    }

    /// Hundredths of the way to the tip's rim; right is positive.
    pub fn side_pct(self) -> i64 {
        self.side_pct.into()
    }

    /// Hundredths of the way to the tip's rim; follow is positive.
    pub fn top_pct(self) -> i64 {
        self.top_pct.into()
    }

    pub fn stroke(self) -> Stroke {
        self.stroke
    }
}

fn on_tip(side_pct: i64, top_pct: i64) -> bool {
    let square = |pct: i64| pct.saturating_mul(pct);
    square(side_pct).saturating_add(square(top_pct)) <= RIM_PCT * RIM_PCT
}

/// A shot as it travels.
#[derive(Serialize, Deserialize, JsonSchema)]
struct ShotInSteps {
    /// Thousandths of a degree, counter-clockwise from +x, 0 to 359,999.
    aim_mdeg: i64,
    /// Tenths of a percent, 10 to 1000.
    power_permille: i64,
    /// Hundredths of the way to the tip's rim; right is positive.
    #[serde(default)]
    side_pct: i64,
    /// Hundredths of the way to the tip's rim; follow is positive.
    #[serde(default)]
    top_pct: i64,
    #[serde(default, deserialize_with = "known")]
    stroke: Stroke,
}

impl TryFrom<ShotInSteps> for Shot {
    type Error = ShotError;

    fn try_from(shot: ShotInSteps) -> Result<Self, ShotError> {
        if !(0..FULL_TURN_MDEG).contains(&shot.aim_mdeg) {
            return Err(ShotError::Aim);
        }
        Self::new(shot.aim_mdeg, shot.power_permille, shot.side_pct, shot.top_pct, shot.stroke)
    }
}

impl From<Shot> for ShotInSteps {
    fn from(shot: Shot) -> Self {
        Self {
            aim_mdeg: shot.aim_mdeg(),
            power_permille: shot.power_permille(),
            side_pct: shot.side_pct(),
            top_pct: shot.top_pct(),
            stroke: shot.stroke,
        }
    }
}

/// A shot as people write it: degrees, percent, and a tip within the unit disc. Unchecked.
///
/// Programs build this with all its fields, so it never gains one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShotInUnits {
    pub aim_deg: f64,
    #[serde(default = "usual_power_pct")]
    pub power_pct: f64,
    #[serde(default)]
    pub side: f64,
    #[serde(default)]
    pub top: f64,
    #[serde(default, deserialize_with = "known")]
    pub stroke: Stroke,
}

fn usual_power_pct() -> f64 {
    45.0
}

impl TryFrom<ShotInUnits> for Shot {
    type Error = ShotError;

    fn try_from(shot: ShotInUnits) -> Result<Self, ShotError> {
        let steps = |value: f64, per_unit: f64| libm::round(value * per_unit) as i64;
        let (power_permille, side_pct, top_pct) =
            (steps(shot.power_pct, 10.0), steps(shot.side, 100.0), steps(shot.top, 100.0));
        if !shot.aim_deg.is_finite() {
            return Err(ShotError::Aim);
        }
        if !(10..=1000).contains(&power_permille) {
            return Err(ShotError::Power);
        }
        // A tip on the rim may round to just outside it, and is then pulled back.
        let tip_squared = shot.side * shot.side + shot.top * shot.top;
        if !(tip_squared <= 1.0 + 1e-9 || tip_squared.is_finite() && on_tip(side_pct, top_pct)) {
            return Err(ShotError::Tip);
        }
        let aim_mdeg = steps(libm::fmod(shot.aim_deg, 360.0), 1000.0);
        Ok(Self::nearest(aim_mdeg, power_permille, side_pct, top_pct, shot.stroke))
    }
}

impl From<Shot> for ShotInUnits {
    fn from(shot: Shot) -> Self {
        Self {
            aim_deg: f64::from(shot.aim_mdeg) / 1000.0,
            power_pct: f64::from(shot.power_permille) / 10.0,
            side: f64::from(shot.side_pct) / 100.0,
            top: f64::from(shot.top_pct) / 100.0,
            stroke: shot.stroke,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShotError {
    #[error("the aim is out of range: it must be from 0 to 359.999 degrees")]
    Aim,
    #[error("the power is out of range: it must be from 1 to 100 %")]
    Power,
    #[error("the tip is out of range: side and top together must lie within the unit disc")]
    Tip,
}
