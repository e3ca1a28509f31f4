//! The balls, and what one can touch.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Cushion;

/// One of the balls. Four-ball uses all four, and three-cushion leaves out `red2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ball {
    /// The cue ball with which a match is opened.
    White,
    /// The second cue ball.
    Yellow,
    /// The red that starts nearer the opener in four-ball, and the only red in three-cushion.
    Red1,
    /// The red that starts farther from the opener in four-ball.
    Red2,
}

impl Ball {
    /// Every ball, in the order of `ball as usize`.
    pub const ALL: [Self; 4] = [Self::White, Self::Yellow, Self::Red1, Self::Red2];

    /// Gives yellow for white, and white for any other ball.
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
    /// It touched this other ball.
    Ball(Ball),
    /// It touched this cushion.
    Cushion(Cushion),
}
