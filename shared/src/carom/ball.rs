//! The balls, and what one can touch.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Cushion;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ball {
    White,
    Yellow,
    Red1,
    Red2,
}

impl Ball {
    /// In the order of `ball as usize`.
    pub const ALL: [Self; 4] = [Self::White, Self::Yellow, Self::Red1, Self::Red2];

    /// The cue ball that this one is not.
    pub fn other_cue_ball(self) -> Self {
        if self == Self::White { Self::Yellow } else { Self::White }
    }
}

impl fmt::Display for Ball {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a ball ran into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Touch {
    Ball(Ball),
    Cushion(Cushion),
}
