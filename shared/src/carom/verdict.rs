//! Whether a shot scored, and if not, why.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Verdict {
    pub scored: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foul: Option<Foul>,
    /// Present on every failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// Present when too few cushions are the reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cushions: Option<CushionCount>,
    /// The gap, if the cue ball passed within 5 mm of a ball that it still needed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near_miss_mm: Option<f64>,
}

impl Verdict {
    pub(super) const SCORE: Self =
        Self { scored: true, foul: None, reason: None, cushions: None, near_miss_mm: None };

    pub(super) const fn miss(reason: Reason) -> Self {
        Self { scored: false, reason: Some(reason), ..Self::SCORE }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Foul {
    /// The opening shot touched another ball before the far red.
    Opening,
    OpponentBall,
    /// A value from a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    Foul,
    /// Neither object ball was touched.
    NothingHit,
    OneBall,
    SameBallTwice,
    /// Before the second object ball.
    TooFewCushions,
    /// Before the first object ball.
    TooFewCushionsFirst,
    /// A value from a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CushionCount {
    pub made: u8,
    pub needed: u8,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CushionCount { made, needed } = self.cushions.unwrap_or(CushionCount { made: 0, needed: 0 });
        match (self.reason, self.foul) {
            (None, _) => write!(f, "score"),
            (_, Some(Foul::Opening)) => write!(f, "foul: the opening must hit the far red first"),
            (_, Some(Foul::Unknown)) => write!(f, "foul"),
            (Some(Reason::Unknown), _) => write!(f, "miss"),
            (Some(Reason::Foul), _) => write!(f, "foul: touched the other cue ball"),
            (Some(Reason::NothingHit), _) => write!(f, "miss: nothing hit"),
            (Some(Reason::OneBall), _) => write!(f, "miss: one ball only"),
            (Some(Reason::SameBallTwice), _) => write!(f, "miss: the same ball twice"),
            (Some(Reason::TooFewCushions), _) => write!(f, "miss: {made} of {needed} cushions"),
            (Some(Reason::TooFewCushionsFirst), _) => write!(f, "miss: {made} of {needed} cushions first"),
        }?;
        self.near_miss_mm.map_or(Ok(()), |gap_mm| write!(f, " ({gap_mm:.1} mm away)"))
    }
}
