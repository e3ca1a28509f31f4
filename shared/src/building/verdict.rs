//! Whether a piece stands, and what holds it up.

use serde::Serialize;

use super::piece::PieceId;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What the piece has, or what it had when it fell.
    pub support: f64,
    pub stands: bool,
    #[serde(flatten)]
    pub hold: Hold,
}

/// What gives a piece its support.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "held_by", content = "parents", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Hold {
    Nothing,
    Ground,
    Rock,
    Piece([PieceId; 1]),
    /// Mutual support.
    Pair([PieceId; 2]),
}
