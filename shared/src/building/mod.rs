//! The building game: a shared site on which every piece needs support. Metres; y is up.

mod blueprint;
mod bot;
mod grid;
mod kind;
mod messages;
mod piece;
mod play;
mod shape;
mod site;
mod support;
mod tick;

pub use blueprint::{Blueprint, Verdict};
pub use kind::{Kind, Material};
pub use messages::{BuildCommand, BuildEvent, BuildRules, MAX_BATCH};
pub use piece::{Piece, Rock, SiteError};
pub use play::{Building, MAX_ROOM_PIECES, NoChoices};
use site::MAX_PIECES;
pub use site::{PieceId, Site};
pub use support::Hold;
pub use tick::Tick;
