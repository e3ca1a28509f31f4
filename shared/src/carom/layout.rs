//! Where the balls lie.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ball, Table};

/// Balls at rest on a table, all on the cloth and none inside another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "UncheckedLayout")]
pub struct Layout {
    /// The table that the balls lie on.
    table: Table,
    /// Where the centre of each ball is, in millimetres.
    balls_mm: Places,
}

/// An overlap smaller than this is a touch.
const TOUCH_MM: f64 = 0.001;

impl Layout {
    /// Makes a layout, or fails if a ball is off the cloth or two balls overlap.
    pub fn new(table: Table, balls_mm: Places) -> Result<Self, LayoutError> {
        let radius_mm = table.ball_radius_mm();
        let [length_mm, width_mm] = table.size_mm();
        let on_cloth =
            |at_mm: f64, size_mm: f64| at_mm > radius_mm - TOUCH_MM && at_mm < size_mm - radius_mm + TOUCH_MM;
        let (places_mm, diameter_mm) = (balls_mm.to_array(), 2.0 * radius_mm);
        for (index, ball) in Ball::ALL.into_iter().enumerate() {
            let Some([x, y]) = places_mm[index] else { continue };
            if !(on_cloth(x, length_mm) && on_cloth(y, width_mm)) {
                return Err(LayoutError::OffCloth { ball, table });
            }
            for (other, other_mm) in Ball::ALL.into_iter().zip(&places_mm[..index]) {
                let Some([other_x, other_y]) = other_mm else { continue };
                let (dx, dy) = (x - other_x, y - other_y);
                let overlap_mm = diameter_mm - (dx * dx + dy * dy).sqrt();
                if overlap_mm >= TOUCH_MM {
                    return Err(LayoutError::Overlap { balls: [other, ball], overlap_mm });
                }
            }
        }
        Ok(Self { table, balls_mm })
    }

    /// Skips the check, for places that are known to be legal, such as where the physics left the balls.
    pub(super) fn trusted(table: Table, balls_mm: Places) -> Self {
        debug_assert_eq!(Self::new(table, balls_mm).err(), None);
        Self { table, balls_mm }
    }

    /// Gives the table that the balls lie on.
    pub fn table(&self) -> Table {
        self.table
    }

    /// Gives the centre of each ball, in millimetres from the near right corner.
    pub fn balls_mm(&self) -> &Places {
        &self.balls_mm
    }
}

#[derive(Deserialize, JsonSchema)]
struct UncheckedLayout {
    table: Table,
    balls_mm: Places,
}

impl TryFrom<UncheckedLayout> for Layout {
    type Error = LayoutError;

    fn try_from(layout: UncheckedLayout) -> Result<Self, LayoutError> {
        Self::new(layout.table, layout.balls_mm)
    }
}

/// The centre of each ball that is on the table, as `[x, y]` in millimetres from the near right corner. x
/// runs along the length, and y to the left. Only a `Layout` checks that the places are legal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Places {
    /// Where the white cue ball is, if it is on the table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub white: Option<[f64; 2]>,
    /// Where the yellow cue ball is, if it is on the table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub yellow: Option<[f64; 2]>,
    /// Where the first red is, if it is on the table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub red1: Option<[f64; 2]>,
    /// Where the second red is, if it is on the table. Three-cushion has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub red2: Option<[f64; 2]>,
}

impl Places {
    /// Gives a ball's centre in millimetres, or `None` if it is not on the table.
    pub fn get(&self, ball: Ball) -> Option<[f64; 2]> {
        match ball {
            Ball::White => self.white,
            Ball::Yellow => self.yellow,
            Ball::Red1 => self.red1,
            Ball::Red2 => self.red2,
        }
    }

    pub(super) fn to_array(self) -> [Option<[f64; 2]>; 4] {
        [self.white, self.yellow, self.red1, self.red2]
    }

    pub(super) fn from_array([white, yellow, red1, red2]: [Option<[f64; 2]>; 4]) -> Self {
        Self { white, yellow, red1, red2 }
    }

    /// Gives each ball that is on the table with its centre, in the order of [`Ball::ALL`].
    pub fn iter(&self) -> impl Iterator<Item = (Ball, [f64; 2])> + '_ {
        Ball::ALL.into_iter().filter_map(|ball| Some((ball, self.get(ball)?)))
    }
}

impl FromIterator<(Ball, [f64; 2])> for Places {
    fn from_iter<I: IntoIterator<Item = (Ball, [f64; 2])>>(balls: I) -> Self {
        let mut places = [None; 4];
        for (ball, at_mm) in balls {
            places[ball as usize] = Some(at_mm);
        }
        Self::from_array(places)
    }
}

/// Why balls cannot lie in the places that were given.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    #[error(
        "{ball} is off the cloth: its centre must be at least {} mm inside the {} x {} mm table",
        table.ball_radius_mm(), table.size_mm()[0], table.size_mm()[1]
    )]
    /// A ball is inside a cushion or beyond it.
    OffCloth {
        /// The first ball that was found off the cloth.
        ball: Ball,
        /// The table that it was meant to lie on.
        table: Table,
    },
    /// Two balls are inside each other.
    #[error("{} and {} overlap by {overlap_mm:.3} mm", balls[0], balls[1])]
    Overlap {
        /// The first pair that was found to overlap.
        balls: [Ball; 2],
        /// How much closer than one diameter their centres are, in millimetres.
        overlap_mm: f64,
    },
}
