//! Who or what plays a seat.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Name;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PlayerKind {
    Person,
    /// A program on a socket of its own.
    Bot,
    /// Played by the server.
    Ai,
    /// A value from a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// How hard the AI tries.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    Easy,
    #[default]
    Normal,
    Hard,
    Max,
    /// A value from a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl Level {
    /// From the weakest to the strongest.
    pub const ALL: &[Self] = &[Self::Easy, Self::Normal, Self::Hard, Self::Max];

    /// The name under which the AI plays at this level, such as `AI (hard)`.
    pub fn ai_name(self) -> Name {
        format!("AI ({self})").parse().expect("a short plain name")
    }

    /// The reverse of [`Level::ai_name`]. A lineup or a list holds the AI's level only in its name.
    pub fn of_ai_name(name: &Name) -> Option<Self> {
        Self::ALL.iter().copied().find(|level| level.ai_name() == *name)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
