//! The two tables. x runs from the near cushion to the far one, y from the right cushion to the left.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Table {
    /// The Korean federation's.
    #[default]
    Medium,
    /// The world federation's.
    Match,
    /// A value from a later release. Rules and layouts never decode with it, and it has the default's size.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl Table {
    /// Length and width of the cloth between the cushions.
    pub const fn size_mm(self) -> [f64; 2] {
        match self {
            Self::Medium | Self::Unknown => [2540.0, 1270.0],
            Self::Match => [2840.0, 1420.0],
        }
    }

    pub const fn ball_radius_mm(self) -> f64 {
        match self {
            Self::Medium | Self::Unknown => 32.75,
            Self::Match => 30.75,
        }
    }
}

/// Named as the opener sees them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cushion {
    /// At x = 0.
    Near,
    Far,
    /// At y = 0.
    Right,
    Left,
}

impl Cushion {
    /// In the order of `cushion as usize`.
    pub const ALL: [Self; 4] = [Self::Near, Self::Far, Self::Right, Self::Left];
}
