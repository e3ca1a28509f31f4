//! Whoever holds a seat.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Level, Name, PlayerId, PlayerKind, Seat};
use crate::game::Game;

/// How long a seat is kept for a player who is away.
pub const GRACE_MS: u64 = 60_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Player<G: Game> {
    pub id: PlayerId,
    pub name: Name,
    pub kind: PlayerKind,
    pub seat: Seat,
    pub setup: G::Setup,
    pub ready: bool,
    /// The level at which the server plays this seat: always for the AI, and for a player who is gone
    /// if the host chose so.
    pub ai_level: Option<Level>,
    /// When the grace period began, while the player has no connection.
    pub away_since_ms: Option<u64>,
    /// The number of the player's last accepted command.
    pub last_n: u64,
    /// Matches won in this room.
    pub wins: u32,
    /// By the server's operator.
    pub muted: bool,
}

impl<G: Game> Player<G> {
    pub fn new(id: PlayerId, name: Name, kind: PlayerKind, seat: Seat, setup: G::Setup) -> Self {
        Self {
            id,
            name,
            kind,
            seat,
            setup,
            ready: false,
            ai_level: None,
            away_since_ms: None,
            last_n: 0,
            wins: 0,
            muted: false,
        }
    }

    /// When the grace period ends, if the player is away and the AI does not stand in.
    pub fn gone_at_ms(&self) -> Option<u64> {
        self.away_since_ms
            .filter(|_| self.ai_level.is_none())
            .map(|since_ms| since_ms.saturating_add(GRACE_MS))
    }
}
