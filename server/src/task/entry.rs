//! Letting a client into a room.

use carom_shared::game::Game;
use carom_shared::protocol::{Code, Entry, Guest, Hello, Refusal, ServerMessage, Welcome};
use carom_shared::room::{Event, PlayerId, Token};

use super::audience::tell;
use super::room_task::RoomTask;
use crate::limits::CATCH_UP_EVENTS;
use crate::mailbox::{Reply, Visitor};
use crate::packing::unpack;
use crate::room::check_client;
use crate::secret::SecretHash;
use crate::store::SeatToken;

impl<G: Game> RoomTask<G> {
    pub(super) async fn receive(&mut self, Visitor { hello, outbox }: Visitor, reply: Reply) {
        let player = match self.admit(&hello).await {
            Ok(player) => player,
            Err(refusal) => return drop(reply.send(Err(refusal))),
        };
        let missed = self.missed(hello.after).await;
        let state = self.room.state();
        let mut welcome = Welcome::new(state, player, self.now_ms());
        welcome.link = self.services.invitation(state.charter.code);
        welcome.snapshot = missed.is_none().then(|| Box::new(state.clone()));
        welcome.missed = missed.unwrap_or_default();
        if reply.send(Ok(())).is_ok() {
            tell(&outbox, &ServerMessage::Welcome(welcome));
            metrics::counter!("carom_welcomes_total").increment(1);
            self.audience.add(outbox, player, &hello.features);
            player.into_iter().for_each(|player| self.room.connect(player, &hello.features));
        }
    }

    /// Gives the player, or none for a spectator.
    async fn admit(&mut self, hello: &Hello) -> Result<Option<PlayerId>, Refusal> {
        check_client::<G>(&self.room.state().rules, hello)?;
        let (token, guest) = match &hello.entry {
            Entry::Resume { token, .. } => {
                let wrong = || Refusal::new(Code::WRONG_TOKEN, "that token holds no seat in this room");
                return self.holder_of(token).map(Some).ok_or_else(wrong);
            }
            Entry::Join { token, player, .. } => (token, player),
            Entry::Quick(quick) => (&quick.token, &quick.player),
            Entry::Create(create) if let Some(player) = &create.player => (&create.token, player),
            _ => return self.audience.check_room_to_watch().map(|()| None),
        };
        match self.holder_of(token) {
            Some(player) => Ok(Some(player)),
            None => self.seat(token, guest).await.map(Some),
        }
    }

    async fn seat(&mut self, token: &Token, guest: &Guest) -> Result<PlayerId, Refusal> {
        let (changes, player) = (self.room.join(guest)?, self.room.state().joined_count);
        let token = SeatToken { hash: SecretHash::of(token.secret_bytes()), player: Some(player) };
        self.commit(self.moment(), None, changes, vec![token]).await.map(|()| player)
    }

    fn holder_of(&self, token: &Token) -> Option<PlayerId> {
        let hash = SecretHash::of(token.secret_bytes());
        self.tokens
            .iter()
            .find(|token| token.hash == hash)?
            .player
            .filter(|id| self.room.state().player(*id).is_some())
    }

    /// The events after `after`, or none if the client needs a snapshot.
    async fn missed(&self, after: Option<u64>) -> Option<Vec<Event<G>>> {
        let (state, after) = (self.room.state(), after.filter(|after| *after > 0)?);
        let count = state.seq.checked_sub(after).filter(|count| *count <= CATCH_UP_EVENTS)?;
        let stored = match count {
            0 => Vec::new(),
            1 => vec![self.last_frame.clone()],
            _ => self.services.store.events_after(state.charter.code, after).await.ok()?,
        };
        let events = stored.iter().map(|event| unpack(event).ok());
        events.collect::<Option<Vec<_>>>().filter(|events| events.len() as u64 == count)
    }
}
