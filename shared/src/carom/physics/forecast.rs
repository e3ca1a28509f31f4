//! When a ball will next touch something, if it keeps to its leg.

use super::constants::{NOISE_MMPS, TOUCHING_MM};
use super::frame::{Frame, toward};
use super::leg::Leg;
use super::passing::Passing;
use super::vector::larger;
use crate::carom::Cushion;

pub(super) const NEVER: f64 = f64::INFINITY;

/// A forecast that needs more steps than this gives the time that it has reached, and is made again then.
const MAX_STEPS: u32 = 64;

/// When the leg ends, and at which cushion if it ends at one.
pub(super) fn end_of_leg(leg: &Leg, frame: &Frame) -> (f64, Option<Cushion>) {
    if leg.is_standing() {
        return (NEVER, None);
    }
    let span_s = leg.end_s - leg.start_s;
    let mut first = (NEVER, None);
    for cushion in Cushion::ALL {
        let gap = Gap {
            mm: frame.gap_mm(leg.start.at_mm, cushion),
            closing_mmps: leg.start.v_mmps.dot(toward(cushion)),
            closing_mmps2: leg.a_mmps2.dot(toward(cushion)),
        };
        let dt_s = if gap.is_hit() { 0.0 } else { gap.shuts_within(span_s) };
        if dt_s < first.0 {
            first = (dt_s, Some(cushion));
        }
    }
    if first.1.is_some() { (leg.start_s + first.0, first.1) } else { (leg.end_s, None) }
}

/// How long until two balls touch, or [`NEVER`] if they do not within `span_s`.
///
/// They cannot touch before one crosses the tangent to the other that faces it now, and that time is
/// the root of a quadratic. Stepping from tangent to tangent never passes a contact, closes in on one
/// as fast as Newton's method, and has no special case where the quartic of the distance degenerates.
pub(super) fn meeting(passing: &Passing, diameter_mm: f64, span_s: f64) -> f64 {
    let mut dt_s = 0.0;
    let mut now = *passing;
    for _ in 0..MAX_STEPS {
        let gap = Gap::between_balls(&now, diameter_mm);
        if gap.is_hit() {
            break;
        }
        dt_s += gap.shuts_within(span_s - dt_s);
        if dt_s > span_s {
            return NEVER;
        }
        now = passing.after(dt_s);
    }
    dt_s
}

/// The room between a ball and a straight line.
pub(super) struct Gap {
    pub mm: f64,
    pub closing_mmps: f64,
    closing_mmps2: f64,
}

impl Gap {
    pub(super) fn between_balls(passing: &Passing, diameter_mm: f64) -> Self {
        let distance_mm = passing.apart_mm.length();
        let per_mm = -1.0 / distance_mm;
        Self {
            mm: distance_mm - diameter_mm,
            closing_mmps: passing.v_mmps.dot(passing.apart_mm) * per_mm,
            closing_mmps2: passing.a_mmps2.dot(passing.apart_mm) * per_mm,
        }
    }

    pub(super) fn is_hit(&self) -> bool {
        self.mm <= TOUCHING_MM && self.closing_mmps > NOISE_MMPS
    }

    fn shuts_within(&self, span_s: f64) -> f64 {
        // What touches without closing is given a hair of room, so that time always moves on.
        let (gap_mm, v, a) = (larger(self.mm, TOUCHING_MM), self.closing_mmps, self.closing_mmps2);
        let discriminant = v * v + 2.0 * a * gap_mm;
        let shut_at_end = (v + 0.5 * a * span_s) * span_s >= gap_mm;
        let shut_on_the_way = v > 0.0 && v + a * span_s < 0.0 && discriminant >= 0.0;
        if !(shut_at_end || shut_on_the_way) {
            return NEVER;
        }
        // Of the root's two forms, the one that subtracts nothing.
        let arrival_mmps = larger(discriminant, 0.0).sqrt();
        if v > 0.0 { 2.0 * gap_mm / (v + arrival_mmps) } else { (arrival_mmps - v) / a }
    }
}
