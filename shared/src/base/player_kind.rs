//! Who or what plays a seat.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Tolerant};

/// Who or what plays a seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PlayerKind {
    /// A human player, for whom the room leaves time to watch the play.
    Person,
    /// A program that connects through a socket of its own.
    Bot,
    /// The server's own AI, which needs no socket.
    Ai,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for PlayerKind {
    const UNKNOWN: Self = Self::Unknown;
}

/// How well the server's AI plays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// The weakest level. In billiards it plans to reach its target in about 43 innings.
    Easy,
    /// The default level. In billiards it plans to reach its target in about 30 innings.
    #[default]
    Normal,
    /// A strong level. In billiards it plans to reach its target in about 21 innings.
    Hard,
    /// The strongest level. In billiards it tries to score with every shot.
    Max,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for Level {
    const UNKNOWN: Self = Self::Unknown;
}

impl Level {
    /// Every level that this release knows, from the weakest to the strongest.
    pub const ALL: &[Self] = &[Self::Easy, Self::Normal, Self::Hard, Self::Max];

    /// Gives the name under which the AI plays at this level, such as `AI (hard)`.
    pub fn ai_name(self) -> Name {
        format!("AI ({self})").parse().expect("a short plain name")
    }

    /// Finds the level whose [`Level::ai_name`] this is. Lineups and lists hold the AI's level only in its
    /// name.
    pub fn of_ai_name(name: &Name) -> Option<Self> {
        Self::ALL.iter().copied().find(|level| level.ai_name() == *name)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
