//! Why a piece, a rock or a whole site is refused.

use super::catalogue::CATALOGUE;
use super::limits::{MAX_COORDINATE_M, MAX_PIECES, MAX_ROCKS, MAX_TOUCHING};

/// Why a piece, a rock, a blueprint or a stored site was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SiteError {
    /// No kind of piece has this name, of which the first 40 characters are kept.
    #[error("there is no piece called {0:?}; the kinds are {kinds}", kinds = kind_names())]
    UnknownKind(String),
    /// A number is not finite, or a coordinate is more than 100,000 m from 0.
    #[error("numbers must be finite, and coordinates within {MAX_COORDINATE_M} m of 0")]
    TooFar,
    /// A rock's `min` is greater than its `max` along some axis.
    #[error("its min is beyond its max")]
    InsideOut,
    /// The site would have more than 256 rocks.
    #[error("a site holds at most {MAX_ROCKS} rocks")]
    TooManyRocks,
    /// The site would have more than 100,000 pieces, or has used up its ids.
    #[error("a site holds at most {MAX_PIECES} pieces")]
    TooManyPieces,
    /// The new piece would touch more than 128 others.
    #[error("a new piece may touch at most {MAX_TOUCHING} others")]
    Crowded,
    /// A stored site's piece ids do not rise, or are not all below its next id.
    #[error("the ids of the pieces are out of order")]
    Disordered,
    /// One entry of a list is at fault. The fields are the list's name (`rocks` or `pieces`), the entry's
    /// index from 0, and its error.
    #[error("{0}[{1}]: {2}")]
    In(&'static str, usize, Box<SiteError>),
}

fn kind_names() -> String {
    CATALOGUE.map(|(name, ..)| name).join(", ")
}
