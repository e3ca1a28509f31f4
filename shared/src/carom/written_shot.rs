//! A shot in the units that people use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shot::{Shot, ShotError, Stroke, on_tip};
use crate::base::is_default;

/// A shot as people write it: degrees, percent, and a tip within the unit disc. Its ranges are checked only
/// when it is turned into a `Shot`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct WrittenShot {
    /// The aim in degrees, counter-clockwise from +x, which runs along the table's length.
    pub aim_deg: f64,
    /// The power in percent, from 1 to 100. The default is 45.
    #[serde(default = "usual_power_pct")]
    pub power_pct: f64,
    /// The side spin, from -1 (left) to 1 (right).
    #[serde(default)]
    pub side: f64,
    /// The follow or draw, from -1 (draw) to 1 (follow).
    #[serde(default)]
    pub top: f64,
    /// How the cue is delivered. The default is `normal`.
    #[serde(default)]
    pub stroke: Stroke,
    /// How far the cue is raised, in degrees from 0 to 85. It is left out for a level cue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub elevation_deg: f64,
}

impl TryFrom<WrittenShot> for Shot {
    type Error = ShotError;

    fn try_from(shot: WrittenShot) -> Result<Self, ShotError> {
        let WrittenShot { aim_deg, power_pct, side, top, stroke, elevation_deg } = shot;
        let level = Self::try_from(ShotInUnits { aim_deg, power_pct, side, top, stroke })?;
        if !elevation_deg.is_finite() {
            return Err(ShotError::Elevation);
        }
        level.raised(libm::round(elevation_deg) as i64)
    }
}

impl From<Shot> for WrittenShot {
    fn from(shot: Shot) -> Self {
        let ShotInUnits { aim_deg, power_pct, side, top, stroke } = shot.into();
        Self { aim_deg, power_pct, side, top, stroke, elevation_deg: shot.elevation_deg() as f64 }
    }
}

/// The part of a `WrittenShot` that a level cue needs. Making one from a `Shot` drops the cue's elevation.
///
/// Programs build this with all its fields, so it never gains one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShotInUnits {
    /// The aim in degrees, counter-clockwise from +x, which runs along the table's length.
    pub aim_deg: f64,
    /// The power in percent, from 1 to 100. The default is 45.
    #[serde(default = "usual_power_pct")]
    pub power_pct: f64,
    /// The side spin, from -1 (left) to 1 (right).
    #[serde(default)]
    pub side: f64,
    /// The follow or draw, from -1 (draw) to 1 (follow).
    #[serde(default)]
    pub top: f64,
    /// How the cue is delivered. The default is `normal`.
    #[serde(default)]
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
        // A tip on the rim may round to just outside it, or have been kept as a float32, and is then pulled back.
        let tip_squared = shot.side * shot.side + shot.top * shot.top;
        if !(tip_squared <= 1.0 + 2e-6 || tip_squared.is_finite() && on_tip(side_pct, top_pct)) {
            return Err(ShotError::Tip);
        }
        let aim_mdeg = steps(libm::fmod(shot.aim_deg, 360.0), 1000.0);
        Ok(Self::nearest(aim_mdeg, power_permille, side_pct, top_pct, shot.stroke))
    }
}

impl From<Shot> for ShotInUnits {
    fn from(shot: Shot) -> Self {
        Self {
            aim_deg: shot.aim_mdeg() as f64 / 1000.0,
            power_pct: shot.power_permille() as f64 / 10.0,
            side: shot.side_pct() as f64 / 100.0,
            top: shot.top_pct() as f64 / 100.0,
            stroke: shot.stroke(),
        }
    }
}
