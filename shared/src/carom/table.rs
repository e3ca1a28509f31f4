//! The two tables. x runs from the near cushion to the far one, y from the right cushion to the left.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The size of the table and of its balls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Table {
    /// The Korean federation's table, 2540 by 1270 mm, with balls of 65.5 mm.
    #[default]
    Medium,
    /// The world federation's table, 2840 by 1420 mm, with balls of 61.5 mm.
    Match,
}

impl Table {
    /// Gives the length and the width of the cloth between the cushions, in millimetres.
    pub const fn size_mm(self) -> [f64; 2] {
        match self {
            Self::Medium => [2540.0, 1270.0],
            Self::Match => [2840.0, 1420.0],
        }
    }

    /// Gives the radius of the balls that are used on this table, in millimetres.
    pub const fn ball_radius_mm(self) -> f64 {
        match self {
            Self::Medium => 32.75,
            Self::Match => 30.75,
        }
    }
}

/// One of the four cushions, named as the player who opens sees them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cushion {
    /// The short cushion at x = 0.
    Near,
    /// The short cushion where x is the table's length.
    Far,
    /// The long cushion at y = 0.
    Right,
    /// The long cushion where y is the table's width.
    Left,
}

impl Cushion {
    /// Every cushion, in the order of `cushion as usize`.
    pub const ALL: [Self; 4] = [Self::Near, Self::Far, Self::Right, Self::Left];
}
