//! What a program gives a robot.

use carom_shared::game::Game;

use crate::{Bot, Client, Error, Update};

/// Supplies a [`Robot`](crate::Robot) with bots, and hears of their matches. An error from any method ends the run.
pub trait Crew<G: Game> {
    /// What chooses the shots.
    type Bot: Bot<G>;
    /// Why a run may end.
    type Error: From<Error>;

    /// Called before the first connection, for each quick match, and whenever there are more rooms than bots.
    /// A bot plays in one room at a time, and may be used again.
    fn bot(&self) -> Result<Self::Bot, Self::Error>;

    /// Called when the bot has sat down, and before it waits for each rematch.
    fn seated(&self, _client: &Client<G>) {}

    /// Called with each update, which the client's state already includes.
    fn update(&self, _client: &Client<G>, _update: &Update<G>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Called when a match is over. It is the `play` of the client's state.
    fn ended(&self, _client: &Client<G>) -> impl Future<Output = Result<(), Self::Error>> {
        async { Ok(()) }
    }
}

/// Why play in one room stopped. A run may outlast a room's failure, but never the crew's.
pub(super) enum Halt<E> {
    Room(Error),
    Crew(E),
}

impl<E> From<Error> for Halt<E> {
    fn from(error: Error) -> Self {
        Self::Room(error)
    }
}

impl<E: From<Error>> Halt<E> {
    pub(super) fn into_error(self) -> E {
        match self {
            Self::Room(error) => error.into(),
            Self::Crew(error) => error,
        }
    }
}
