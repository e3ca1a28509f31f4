//! Pieces and rocks, as they are written down.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::error::SiteError;
use super::kind::Kind;
use super::limits::MAX_COORDINATE_M;
use super::shape::{Point, Shape};

/// Counted from 0 in the order of placing, and never used again.
pub type PieceId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Piece {
    pub kind: Kind,
    /// The centre, in metres.
    pub at: [f64; 3],
    /// Degrees about y. At 90, what pointed toward +x points toward -z.
    #[serde(default)]
    pub yaw: f64,
}

impl Piece {
    pub fn new(kind: Kind, at: [f64; 3], yaw: f64) -> Self {
        Self { kind, at, yaw }
    }

    pub(super) fn shape(&self) -> Result<Shape, SiteError> {
        if !is_in_range(self.at) || !self.yaw.is_finite() {
            return Err(SiteError::TooFar);
        }
        Ok(Shape::new(self.at, self.kind.size_m(), self.kind.slope_deg(), self.yaw))
    }
}

/// A box that holds whatever touches it, as the ground does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rock {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

impl Rock {
    pub fn new(min: [f64; 3], max: [f64; 3]) -> Self {
        Self { min, max }
    }

    pub(super) fn shape(&self) -> Result<Shape, SiteError> {
        let Self { min, max } = *self;
        if !is_in_range(min) || !is_in_range(max) {
            return Err(SiteError::TooFar);
        }
        let size_m = [0, 1, 2].map(|axis| max[axis] - min[axis]);
        if size_m.iter().any(|side_m| *side_m < 0.0) {
            return Err(SiteError::InsideOut);
        }
        Ok(Shape::new([0, 1, 2].map(|axis| (min[axis] + max[axis]) / 2.0), size_m, 0.0, 0.0))
    }
}

fn is_in_range(point: Point) -> bool {
    point.iter().all(|metres| metres.abs() <= MAX_COORDINATE_M)
}
