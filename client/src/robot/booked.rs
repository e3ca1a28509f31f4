//! Answering a call to a room that the server has made for one match.

use carom_shared::carom::Match;
use carom_shared::protocol::Guest;
use carom_shared::room::{Phase, RoomCode};

use super::crew::{Crew, Halt};
use super::player::{Robot, leave};
use crate::{Client, Error, Server};

/// The bot comes back for another room, unless it was still thinking.
pub(super) struct Visit<C: Crew<Match>> {
    pub(super) bot: Option<C::Bot>,
    pub(super) result: Result<(), Halt<C::Error>>,
}

impl<C: Crew<Match>> Visit<C> {
    pub(super) fn refused(bot: C::Bot, error: Error) -> Self {
        Self { bot: Some(bot), result: Err(error.into()) }
    }
}

impl Robot {
    /// The member's key finds any seat that they hold already. Otherwise the robot sits down unready.
    pub(super) async fn answer(
        &self,
        server: &Server,
        room: RoomCode,
        setup: Option<serde_json::Value>,
    ) -> Result<Client<Match>, Error> {
        let mut guest = Guest::new(self.guest.name.clone());
        (guest.bot, guest.setup) = (true, setup);
        Client::join(server, room, guest).await
    }

    /// The seat is given up only after the match, since leaving would lose it.
    pub(super) async fn play_booked<C: Crew<Match>>(
        &self,
        client: Client<Match>,
        bot: C::Bot,
        crew: &C,
    ) -> Visit<C> {
        let state = client.state();
        let is_over = state.phase == Phase::Finished;
        // The ladder's match starts or is called off within seconds. A tournament's may be long in coming.
        let must = state.charter.booking.is_some_and(|booking| booking.tournament.is_none());
        let mut seat = self.runner(client, bot);
        seat.leave_readiness_alone();
        let result = if is_over { Ok(()) } else { self.play_match(&mut seat, must, crew).await };
        let (client, bot) = seat.into_parts();
        if client.state().phase == Phase::Finished {
            leave(client).await;
        }
        Visit { bot, result }
    }
}
