//! Whether a piece stands, and what holds it up.

use serde::Serialize;

use super::piece::PieceId;

/// The result for one piece: whether it stands, with how much support, and what holds it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The support that the piece has, or had when it fell, from 0 to its material's maximum.
    pub support: f64,
    /// Whether the piece is still up. If it is false, the piece fell.
    pub stands: bool,
    /// Where that support comes from.
    #[serde(flatten)]
    pub hold: Hold,
}

/// What holds a piece up, and so gives it its support.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "held_by", content = "parents", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Hold {
    /// The piece touches nothing that gives it any support.
    Nothing,
    /// The piece touches the ground, and so has its material's maximum.
    Ground,
    /// The piece touches a rock, and so has its material's maximum.
    Rock,
    /// The neighbour with this id gives the most support.
    Piece([PieceId; 1]),
    /// Two lower neighbours on opposite sides hold the piece together, which gives more than either does
    /// alone. The older one is first.
    Pair([PieceId; 2]),
}
