//! What a player does with the cue.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::is_default;

/// A legal shot in the protocol's integer steps, so that it is the same on every machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "ShotInSteps", into = "ShotInSteps")]
pub struct Shot {
    aim_mdeg: u32,
    power_permille: u16,
    side_pct: i8,
    top_pct: i8,
    stroke: Stroke,
    elevation_deg: u8,
}

/// How the cue is delivered, which trades one kind of spin for another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stroke {
    /// The plain stroke, which favours neither follow nor draw.
    #[default]
    Normal,
    /// A short, sharp stroke (끊어치기) that gives more draw and speed, and less follow.
    Punch,
    /// A long, smooth stroke (밀어치기) that gives more follow, and less draw and speed.
    Push,
}

const FULL_TURN_MDEG: i64 = 360_000;
const RIM_PCT: i64 = 100;

impl Shot {
    /// The steepest that the cue may be raised, in degrees.
    pub const STEEPEST_DEG: i64 = 85;

    /// Makes a shot with a level cue, or fails if the power is outside 10 to 1000 or the tip is outside a
    /// circle of radius 100. The aim is taken modulo a full turn.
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
            elevation_deg: 0,
        })
    }

    /// Gives the same shot with the cue raised for a massé, or fails if that is outside 0 to 85 degrees.
    pub fn raised(self, elevation_deg: i64) -> Result<Self, ShotError> {
        if !(0..=Self::STEEPEST_DEG).contains(&elevation_deg) {
            return Err(ShotError::Elevation);
        }
        Ok(Self { elevation_deg: elevation_deg as u8, ..self })
    }

    /// Gives the same shot with the cue raised as near to this many degrees as is legal.
    pub fn raised_nearest(self, elevation_deg: i64) -> Self {
        Self { elevation_deg: elevation_deg.clamp(0, Self::STEEPEST_DEG) as u8, ..self }
    }

    /// Makes the legal shot closest to these steps, by holding the power to its range and the tip to its rim.
    pub fn nearest(aim_mdeg: i64, power_permille: i64, side_pct: i64, top_pct: i64, stroke: Stroke) -> Self {
        let mut tip = [side_pct.clamp(-RIM_PCT, RIM_PCT), top_pct.clamp(-RIM_PCT, RIM_PCT)];
        while !on_tip(tip[0], tip[1]) {
            let larger = usize::from(tip[1].abs() > tip[0].abs());
            tip[larger] -= tip[larger].signum();
        }
        Self::new(aim_mdeg, power_permille.clamp(10, 1000), tip[0], tip[1], stroke)
            .expect("held to the ranges above")
    }

    /// Gives the aim in thousandths of a degree, counter-clockwise from +x, from 0 to 359,999.
    pub fn aim_mdeg(self) -> i64 {
        self.aim_mdeg.into()
    }

    /// Gives the power in tenths of a percent, from 10 to 1000.
    pub fn power_permille(self) -> i64 {
        self.power_permille.into()
    }

    /// Gives the side spin, in hundredths of the way from the centre to the tip's rim. Right is positive.
    pub fn side_pct(self) -> i64 {
        self.side_pct.into()
    }

    /// Gives the follow or draw, in hundredths of the way from the centre to the tip's rim. Follow is
    /// positive.
    pub fn top_pct(self) -> i64 {
        self.top_pct.into()
    }

    /// Gives the way that the cue is delivered.
    pub fn stroke(self) -> Stroke {
        self.stroke
    }

    /// Gives how far the cue is raised, in degrees from 0 to 85.
    pub fn elevation_deg(self) -> i64 {
        self.elevation_deg.into()
    }
}

pub(super) fn on_tip(side_pct: i64, top_pct: i64) -> bool {
    let square = |pct: i64| pct.saturating_mul(pct);
    square(side_pct).saturating_add(square(top_pct)) <= RIM_PCT * RIM_PCT
}

/// A shot as it travels, in whole steps. `side_pct` and `top_pct` must lie within a circle of radius 100.
#[derive(Serialize, Deserialize, JsonSchema)]
struct ShotInSteps {
    /// The aim in thousandths of a degree, counter-clockwise from +x, from 0 to 359,999.
    aim_mdeg: i64,
    /// The power in tenths of a percent, from 10 to 1000.
    power_permille: i64,
    /// The side spin, in hundredths of the way from the centre to the tip's rim. Right is positive.
    #[serde(default)]
    side_pct: i64,
    /// The follow or draw, in hundredths of the way from the centre to the tip's rim. Follow is positive.
    #[serde(default)]
    top_pct: i64,
    /// How the cue is delivered. The default is `normal`.
    #[serde(default)]
    stroke: Stroke,
    /// How far the cue is raised, in degrees from 0 to 85. Only a room with `masse` allows more than 0, at
    /// which it is left out.
    #[serde(default, skip_serializing_if = "is_default")]
    elevation_deg: i64,
}

impl TryFrom<ShotInSteps> for Shot {
    type Error = ShotError;

    fn try_from(shot: ShotInSteps) -> Result<Self, ShotError> {
        if !(0..FULL_TURN_MDEG).contains(&shot.aim_mdeg) {
            return Err(ShotError::Aim);
        }
        Self::new(shot.aim_mdeg, shot.power_permille, shot.side_pct, shot.top_pct, shot.stroke)?
            .raised(shot.elevation_deg)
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
            elevation_deg: shot.elevation_deg(),
        }
    }
}

/// Which part of a shot is outside its range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShotError {
    /// The aim is not a finite number, or a message gave it outside 0 to 359.999 degrees.
    #[error("the aim is out of range: it must be from 0 to 359.999 degrees")]
    Aim,
    /// The power is outside 1 to 100 %.
    #[error("the power is out of range: it must be from 1 to 100 %")]
    Power,
    /// The side and the top together put the tip beyond its rim.
    #[error("the tip is out of range: side and top together must lie within the unit disc")]
    Tip,
    /// The cue is raised by less than 0 or more than 85 degrees.
    #[error("elevation_deg is out of range: the cue rises from 0 to 85 degrees")]
    Elevation,
}
