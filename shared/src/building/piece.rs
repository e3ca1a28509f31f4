//! Pieces and rocks, as they are written down.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::error::SiteError;
use super::kind::Kind;
use super::limits::MAX_COORDINATE_M;
use super::shape::{Point, Shape};

/// Identifies a piece on its site. Ids count from 0 in the order of placing, and are never used again.
pub type PieceId = u32;

/// One pole, beam, wall, floor, roof or block, and where it is placed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Piece {
    /// Which entry of the catalogue this is, such as `wood-pole-2`.
    pub kind: Kind,
    /// The piece's centre as x, y and z in metres. The ground is at a y of 0.
    pub at: [f64; 3],
    /// How far the piece is turned about the vertical, in degrees. At 90, what pointed toward +x points
    /// toward -z.
    #[serde(default)]
    pub yaw: f64,
}

impl Piece {
    /// Describes a piece with its centre `at` in metres and its `yaw` in degrees. The numbers are checked
    /// when it is placed.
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

/// A fixed box, square to the axes, that gives full support to whatever touches it, as the ground does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rock {
    /// The corner with the lowest x, y and z, in metres.
    pub min: [f64; 3],
    /// The corner with the highest x, y and z, in metres.
    pub max: [f64; 3],
}

impl Rock {
    /// Describes a rock by its lowest and highest corners, in metres. They are checked when a site is made.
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
