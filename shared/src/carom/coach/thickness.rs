//! A shot as it is taught: how much of the object ball, and where on the cue ball.

use std::f64::consts::PI;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::carom::{Ball, Layout, Shot};

pub(super) const MDEG_PER_RADIAN: f64 = 180_000.0 / PI;
/// Players count three tips from the centre to the rim.
pub(super) const PCT_PER_TIP: f64 = 100.0 / 3.0;

/// A side of a ball, as the shooter sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Hand {
    /// The shooter's left.
    Left,
    /// The shooter's right.
    Right,
}

/// How much of an object ball the cue ball covers, seen along the aim line (두께).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Thickness {
    /// The first ball on the aim line.
    pub ball: Ball,
    /// The nearest number of eighths: 8 is a full hit, 4 a half, and 0 a feather.
    pub eighths: u8,
    /// The side of that ball which is hit. A full hit has none.
    pub side: Option<Hand>,
    /// How far the cue ball's centre passes to the right of that ball's, in diameters, from -1 to 1.
    pub offset: f64,
}

/// Gives the thickness of an aim, or `None` if its straight line meets a cushion before any ball.
pub fn thickness(layout: &Layout, cue_ball: Ball, aim_mdeg: i64) -> Option<Thickness> {
    let ([x, y], radius_mm) = (layout.balls_mm().get(cue_ball)?, layout.table().ball_radius_mm());
    let (sin, cos) = libm::sincos(aim_mdeg as f64 / MDEG_PER_RADIAN);
    let hits = layout.balls_mm().iter().filter(|(ball, _)| *ball != cue_ball).filter_map(|(ball, at_mm)| {
        let (dx, dy) = (at_mm[0] - x, at_mm[1] - y);
        let (ahead_mm, offset) = (dx * cos + dy * sin, (dy * cos - dx * sin) / (2.0 * radius_mm));
        let is_hit = ahead_mm > 0.0 && offset.abs() < 1.0;
        is_hit.then(|| (ahead_mm - 2.0 * radius_mm * (1.0 - offset * offset).sqrt(), ball, offset))
    });
    let (travel_mm, ball, offset) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let [length_mm, width_mm] = layout.table().size_mm();
    // A ball may rest a thousandth of a millimetre inside a cushion.
    let is_on_cloth =
        |at_mm: f64, size_mm: f64| (at_mm - size_mm / 2.0).abs() < size_mm / 2.0 - radius_mm + 0.01;
    let eighths = libm::round(8.0 * (1.0 - offset.abs())) as u8;
    let side = (eighths < 8).then_some(if offset > 0.0 { Hand::Right } else { Hand::Left });
    (is_on_cloth(x + travel_mm * cos, length_mm) && is_on_cloth(y + travel_mm * sin, width_mm))
        .then_some(Thickness { ball, eighths, side, offset })
}

/// Gives the aim that has this [`Thickness::offset`] on a ball.
pub(super) fn aim_mdeg(layout: &Layout, cue_ball: Ball, ball: Ball, offset: f64) -> Option<i64> {
    let ([x, y], [ball_x, ball_y]) = (layout.balls_mm().get(cue_ball)?, layout.balls_mm().get(ball)?);
    let (dx, dy) = (ball_x - x, ball_y - y);
    let sine = offset * 2.0 * layout.table().ball_radius_mm() / (dx * dx + dy * dy).sqrt();
    (sine.abs() < 1.0).then(|| libm::round((libm::atan2(dy, dx) - libm::asin(sine)) * MDEG_PER_RADIAN) as i64)
}

/// Where the cue strikes the cue ball (당점), as on a clock's face.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Tip {
    /// The hour, from 1 to 12, of which 12 is follow and 3 is right side. The centre has none.
    pub clock: Option<u8>,
    /// How far out it is, from 0 at the centre to 3 at the rim.
    pub tips: u8,
}

impl Tip {
    /// Gives the nearest hour and number of tips to a shot's side and top.
    pub fn of(shot: Shot) -> Self {
        let (side, top) = (shot.side_pct() as f64, shot.top_pct() as f64);
        let tips = libm::round((side * side + top * top).sqrt() / PCT_PER_TIP) as u8;
        let hour = libm::round(libm::atan2(side, top) * 6.0 / PI) as i64;
        Self { clock: (tips > 0).then_some((hour - 1).rem_euclid(12) as u8 + 1), tips }
    }
}
