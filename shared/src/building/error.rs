//! Why a piece, a rock or a whole site is refused.

use super::catalogue::CATALOGUE;
use super::limits::{MAX_COORDINATE_M, MAX_PIECES, MAX_ROCKS, MAX_TOUCHING};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SiteError {
    #[error("there is no piece called {0:?}; the kinds are {kinds}", kinds = kind_names())]
    UnknownKind(String),
    #[error("numbers must be finite, and coordinates within {MAX_COORDINATE_M} m of 0")]
    TooFar,
    #[error("its min is beyond its max")]
    InsideOut,
    #[error("a site holds at most {MAX_ROCKS} rocks")]
    TooManyRocks,
    #[error("a site holds at most {MAX_PIECES} pieces")]
    TooManyPieces,
    #[error("a new piece may touch at most {MAX_TOUCHING} others")]
    Crowded,
    #[error("the ids of the pieces are out of order")]
    Disordered,
    /// Which entry of a list is at fault.
    #[error("{0}[{1}]: {2}")]
    In(&'static str, usize, Box<SiteError>),
}

fn kind_names() -> String {
    CATALOGUE.map(|(name, ..)| name).join(", ")
}
