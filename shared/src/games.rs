//! The games that a room can hold.

use crate::game::Game;
use crate::{arena, building, carom};

/// Work that needs a game's types, for a game known only by name.
pub trait WithGame {
    /// What the work gives back, which is the same type for every game.
    type Output;

    /// Does the work with the types of the game `G`.
    fn run<G: Game>(self) -> Self::Output;
}

/// Runs `work` for the game of that kind, if there is one.
pub fn with_game<W: WithGame>(kind: &str, work: W) -> Option<W::Output> {
    match kind {
        carom::Match::KIND => Some(work.run::<carom::Match>()),
        building::Building::KIND => Some(work.run::<building::Building>()),
        arena::Fight::KIND => Some(work.run::<arena::Fight>()),
        _ => None,
    }
}
