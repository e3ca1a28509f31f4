//! A building room's rules, commands and events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::piece::{Piece, PieceId, Rock};
use crate::Digest;
use crate::game::Forfeit;
use crate::room::Seat;

/// This many pieces fit one message, however long their numbers.
pub const MAX_BATCH: usize = 24;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct BuildRules {
    pub rocks: Vec<Rock>,
}

impl Default for BuildRules {
    /// Two crags, with a gap that wood alone cannot span from one side.
    fn default() -> Self {
        let rocks = vec![
            Rock::new([-13.0, 0.0, -14.0], [-7.0, 6.0, -8.0]),
            Rock::new([7.0, 0.0, -14.0], [12.0, 6.0, -9.0]),
        ];
        Self { rocks }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BuildCommand {
    /// Pieces that stand there already are left out.
    Place {
        pieces: Vec<Piece>,
    },
    Remove {
        id: PieceId,
    },
    /// The match ends when everyone is done and the site has settled.
    Done {
        done: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BuildEvent {
    /// The pieces take the site's next ids.
    #[non_exhaustive]
    Placed { seat: Seat, pieces: Vec<Piece> },
    #[non_exhaustive]
    Removed { seat: Seat, id: PieceId },
    /// `digest` covers every support that the tick changed.
    #[non_exhaustive]
    Tick { physics: u32, fallen: Vec<PieceId>, digest: Digest },
    #[non_exhaustive]
    Done { seat: Seat, done: bool },
    #[non_exhaustive]
    Out { seat: Seat, cause: Forfeit },
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
