//! Geometry. Every shape is a rotated box: a wall is a box with one side of length 0, and a pole has two.

use std::f64::consts::PI;

pub(super) type Point = [f64; 3];

/// A tolerance that is far larger than any rounding error, and far smaller than any gap that a builder means.
pub(super) const ROUNDING_M: f64 = 1e-9;
const TOUCH_M: f64 = 0.05 + ROUNDING_M;
const SAME_PLACE_M: f64 = 0.01;
const AXES: [usize; 3] = [0, 1, 2];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub(super) centre: Point,
    axes: [Point; 3],
    half_m: [f64; 3],
    /// Half the size of its bounding box, which is square to the axes.
    extent_m: [f64; 3],
}

impl Shape {
    pub(super) fn new(centre: Point, size_m: [f64; 3], slope_deg: f64, yaw_deg: f64) -> Self {
        let [(rise, run), (sin, cos)] =
            [slope_deg, yaw_deg].map(|degrees| libm::sincos(libm::fmod(degrees, 360.0) * PI / 180.0));
        let axes = [[run * cos, rise, -run * sin], [-rise * cos, run, rise * sin], [sin, 0.0, cos]];
        let half_m = size_m.map(|side_m| side_m / 2.0);
        let extent_m = AXES.map(|world| dot(half_m, axes.map(|axis| axis[world].abs())));
        Self { centre, axes, half_m, extent_m }
    }

    /// The corners of an upright box that holds every point that would touch it.
    pub(super) fn bounds(&self) -> [Point; 2] {
        [-1.0, 1.0].map(|sign| AXES.map(|axis| self.centre[axis] + sign * (self.extent_m[axis] + TOUCH_M)))
    }

    pub(super) fn touches_ground(&self) -> bool {
        self.centre[1] - self.extent_m[1] <= TOUCH_M
    }

    /// Only edges need testing, because the nearest points of two boxes always include one on an edge.
    pub(super) fn touches(&self, other: &Self) -> bool {
        let gap = minus(self.centre, other.centre);
        AXES.iter().all(|&axis| gap[axis].abs() <= self.extent_m[axis] + other.extent_m[axis] + TOUCH_M)
            && (self.has_edge_touching(other) || other.has_edge_touching(self))
    }

    /// Whether a shape of the same size fills the same space, however it was turned to get there.
    pub(super) fn coincides_with(&self, other: &Self) -> bool {
        (0..8).all(|corner: usize| {
            let local = AXES.map(|axis| self.half_m[axis] * if corner >> axis & 1 == 0 { -1.0 } else { 1.0 });
            let point = self.local_to_world(local);
            length(minus(point, other.nearest_to(point))) <= SAME_PLACE_M
        })
    }

    pub(super) fn nearest_to(&self, point: Point) -> Point {
        self.local_to_world(self.clamp_inside(self.world_to_local(point)))
    }

    fn has_edge_touching(&self, other: &Self) -> bool {
        let signs = |axis: usize| if self.half_m[axis] > 0.0 { &[-1.0, 1.0][..] } else { &[0.0][..] };
        AXES.into_iter().any(|along| {
            let (second, third) = ((along + 1) % 3, (along + 2) % 3);
            let mut edges = signs(second).iter().flat_map(|a| signs(third).iter().map(move |b| (a, b)));
            edges.any(|(a, b)| {
                let [from, to] = [-1.0, 1.0].map(|end| {
                    let mut corner = self.half_m;
                    corner[along] *= end;
                    corner[second] *= a;
                    corner[third] *= b;
                    other.world_to_local(self.local_to_world(corner))
                });
                other.touches_segment(from, minus(to, from))
            })
        })
    }

    /// The segment is given in this box's local axes. It is cut wherever it crosses the plane of a face, and
    /// on each part the squared distance is a parabola, whose lowest point is tested.
    fn touches_segment(&self, from: Point, span: Point) -> bool {
        let excess_at = |share: f64| {
            let point = AXES.map(|axis| from[axis] + share * span[axis]);
            minus(point, self.clamp_inside(point))
        };
        let mut cuts = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        for axis in AXES.into_iter().filter(|&axis| span[axis] != 0.0) {
            for (slot, face_m) in [(axis, -self.half_m[axis]), (axis + 3, self.half_m[axis])] {
                cuts[slot] = clamp((face_m - from[axis]) / span[axis], 0.0, 1.0);
            }
        }
        cuts.sort_by(f64::total_cmp);
        cuts.windows(2).filter(|cut| cut[0] < cut[1]).any(|cut| {
            let middle = (cut[0] + cut[1]) / 2.0;
            let excess = excess_at(middle);
            let drift = AXES.map(|axis| if excess[axis] == 0.0 { 0.0 } else { span[axis] });
            let curve = dot(drift, drift);
            let lowest = if curve > 0.0 { middle - dot(excess, drift) / curve } else { middle };
            length(excess_at(clamp(lowest, cut[0], cut[1]))) <= TOUCH_M
        })
    }

    fn world_to_local(&self, point: Point) -> Point {
        self.axes.map(|axis| dot(axis, minus(point, self.centre)))
    }

    fn local_to_world(&self, local: Point) -> Point {
        AXES.map(|world| self.centre[world] + dot(local, self.axes.map(|axis| axis[world])))
    }

    fn clamp_inside(&self, local: Point) -> Point {
        AXES.map(|axis| clamp(local[axis], -self.half_m[axis], self.half_m[axis]))
    }
}

pub(super) fn clamp(value: f64, low: f64, high: f64) -> f64 {
    if value <= low {
        low
    } else if value >= high {
        high
    } else {
        value
    }
}

pub(super) fn minus(a: Point, b: Point) -> Point {
    AXES.map(|axis| a[axis] - b[axis])
}

pub(super) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn length(vector: Point) -> f64 {
    dot(vector, vector).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;
    use crate::building::kind::Kind;

    /// Projecting back and forth converges on the nearest points without using edges, so it is an independent
    /// check.
    #[test]
    fn touching_agrees_with_alternating_projection() {
        let (mut dice, kinds, mut touching) = (Dice::new(1), Kind::all().collect::<Vec<_>>(), 0);
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| {
                let kind = kinds[dice.below(kinds.len() as u32) as usize];
                let centre = AXES.map(|_| dice.between(0.0, 2.0));
                Shape::new(centre, kind.size_m(), kind.slope_deg(), f64::from(dice.below(24)) * 15.0)
            });
            let near = (0..2000).fold(a.centre, |point, _| a.nearest_to(b.nearest_to(point)));
            let gap_m = length(minus(near, b.nearest_to(near)));
            assert_eq!(a.touches(&b), gap_m <= 0.05, "{gap_m} between {a:?} and {b:?}");
            touching += u32::from(a.touches(&b));
        }
        assert!((200..1800).contains(&touching), "{touching}");
    }
}
