//! How much support a piece gets from its parents, which are the pieces that it touches.

use std::f64::consts::FRAC_PI_2;

use super::catalogue::Material;
use super::piece::PieceId;
use super::shape::{Point, ROUNDING_M, Shape, clamp, dot, length, minus};
use super::verdict::Hold;

/// This is added to every distance, so that even pieces with the same centre lose some support.
const EXTRA_DISTANCE_M: f64 = 0.1;
/// To be one of a pair, a parent's centre must be this far below the piece's.
const MUTUAL_DROP_M: f64 = 0.05 + ROUNDING_M;
/// The two parents of a pair must be 100 degrees apart or more. This is its cosine, with room for rounding.
const MUTUAL_COSINE: f64 = -0.173_648_177;
/// A support point this close to the vertical through the centre has no direction, so it cannot be paired.
const PLUMB_M: f64 = 0.001;

/// How one parent passes support to a piece. It depends only on geometry, so it is worked out once.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Contact {
    pub(super) parent: PieceId,
    /// The share of the parent's support that arrives, alone and as one of a pair.
    share_alone: f64,
    share_paired: f64,
    /// The direction to the parent's nearest point as seen from above, if the parent can be one of a pair.
    bearing: Option<Point>,
}

impl Contact {
    pub(super) fn new(centre: Point, material: Material, parent: PieceId, parent_shape: &Shape) -> Self {
        let (vertical, horizontal) = (material.vertical_loss_per_m, material.horizontal_loss_per_m);
        let distance_m = length(minus(centre, parent_shape.centre)) + EXTRA_DISTANCE_M;
        let to_point = minus(parent_shape.nearest_to(centre), centre);
        let steepness = if to_point[1] < -ROUNDING_M { -to_point[1] / length(to_point) } else { 0.0 };
        let uprightness = libm::acos(1.0 - steepness) / FRAC_PI_2;
        let level = [to_point[0], 0.0, to_point[2]];
        let can_pair = centre[1] - parent_shape.centre[1] > MUTUAL_DROP_M && length(level) > PLUMB_M;
        Self {
            parent,
            share_alone: 1.0 - (horizontal + (vertical - horizontal) * uprightness) * distance_m,
            share_paired: 1.0 - vertical * distance_m,
            bearing: can_pair.then(|| level.map(|metres| metres / length(level))),
        }
    }
}

/// Gives the most support that any one or two of these parents offer. Each comes with its own current
/// support, and the first of equal offers wins.
pub(super) fn best_support(material: Material, parents: &[(&Contact, f64)]) -> (f64, Hold) {
    let mut best = (0.0, Hold::Nothing);
    let mut offer = |support: f64, hold: Hold| {
        if support > best.0 {
            best = (support, hold);
        }
    };
    for (index, (contact, support)) in parents.iter().enumerate() {
        offer(support * contact.share_alone, Hold::Piece([contact.parent]));
        let Some(bearing) = contact.bearing else { continue };
        for (other, other_support) in &parents[..index] {
            if other.bearing.is_some_and(|other_bearing| dot(bearing, other_bearing) <= MUTUAL_COSINE) {
                let sum = support * contact.share_paired + other_support * other.share_paired;
                offer(sum / 2.0, Hold::Pair([other.parent, contact.parent]));
            }
        }
    }
    (clamp(best.0, 0.0, material.max_support), best.1)
}
