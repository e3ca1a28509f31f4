//! Playing in a room that the program names, or in quick matches.

use carom_shared::game::Game;
use carom_shared::protocol::{Entry, Quick};
use carom_shared::room::{RoomCode, Seating};
use serde_json::json;

use super::crew::{Crew, Halt};
use super::handicap;
use super::player::{Robot, leave};
use crate::{Client, new_token};

impl Robot {
    /// Takes a seat, asks for rematches until this many matches have been played, and leaves. A member that asked
    /// for no setup plays to their handicap.
    pub async fn play_room<G: Game, C: Crew<G>>(
        &self,
        room: RoomCode,
        matches: u32,
        crew: &C,
    ) -> Result<(), C::Error> {
        let mut player = self.guest.clone();
        // The handicap depends on the room's rules, so it is set from the seat.
        let takes_handicap = self.server.has_key() && player.setup.is_none();
        player.ready = !takes_handicap;
        self.visit(Entry::Join { room, token: new_token(), player }, matches, takes_handicap, crew).await
    }

    /// Searches for other bots that want the same match. A stranger need not stay for a rematch, so each match is
    /// searched for afresh.
    pub async fn play_quick<G: Game, C: Crew<G>>(
        &self,
        seating: Seating,
        wish: Option<&G::Rules>,
        matches: u32,
        crew: &C,
    ) -> Result<(), C::Error> {
        for _ in (0..matches).take_while(|_| !self.stopper.is_finishing()) {
            let mut quick = Quick::new(new_token(), seating, self.guest.clone());
            quick.rules = wish.map(|rules| json!(rules));
            self.visit(Entry::Quick(quick), 1, false, crew).await?;
        }
        Ok(())
    }

    async fn visit<G: Game, C: Crew<G>>(
        &self,
        entry: Entry,
        matches: u32,
        takes_handicap: bool,
        crew: &C,
    ) -> Result<(), C::Error> {
        let bot = crew.bot()?;
        let Some(client) = self.stopper.unless_finishing(Client::enter(&self.server, entry)).await else {
            return Ok(());
        };
        let mut seat = self.runner(client?, bot);
        let playing = async {
            for _ in (0..matches).take_while(|_| !self.stopper.is_finishing()) {
                if takes_handicap {
                    handicap::take(&self.server, seat.client_mut()).await?;
                }
                self.play_match(&mut seat, false, crew).await?;
            }
            Ok(())
        };
        let played = self.stopper.unless_stopped(playing).await;
        leave(seat.into_client()).await;
        played.unwrap_or(Ok(())).map_err(Halt::into_error)
    }
}
