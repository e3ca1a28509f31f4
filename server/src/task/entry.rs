//! Letting a client into a room.

use carom_shared::game::Game;
use carom_shared::protocol::{Code, Entry, Guest, Refusal, ServerMessage, Welcome};
use carom_shared::room::{PlayerId, Token};

use super::audience::tell;
use super::room_task::RoomTask;
use crate::clock::now_unix_ms;
use crate::mailbox::{Reply, Visitor, restarting};
use crate::room::{Search, check_client, no_free_seat};
use crate::secret::SecretHash;
use crate::store::SeatToken;

/// What becomes of a visitor.
enum Place {
    Spectator,
    /// The seat was theirs already.
    Held(PlayerId),
    Seated(PlayerId),
    /// Their search goes on in another room.
    Elsewhere,
}

impl<G: Game> RoomTask<G> {
    pub(super) async fn receive(&mut self, mut visitor: Visitor, reply: Reply) {
        let is_resuming = matches!(visitor.hello.entry, Entry::Resume { .. });
        let (player, missed) = match self.admit(&mut visitor).await {
            Ok(Place::Spectator) => (None, self.missed(&visitor.hello, None).await),
            Ok(Place::Held(player)) => (Some(player), self.missed(&visitor.hello, Some(player)).await),
            Ok(Place::Seated(player)) => (Some(player), None),
            Ok(Place::Elsewhere) => {
                if !reply.is_closed() {
                    self.send_on(visitor);
                }
                return drop(reply.send(Ok(())));
            }
            // Another copy of a lapsed search has just sat down elsewhere, and the next try is led there.
            Err(refusal) if is_resuming && refusal.code == Code::TOKEN_IN_USE => {
                return drop(reply.send(Err(restarting())));
            }
            Err(refusal) => return drop(reply.send(Err(refusal))),
        };
        // A search whose client has gone meanwhile lapses again, before any match can start.
        if reply.send(Ok(())).is_err() || visitor.outbox.has_hung_up() {
            return;
        }
        let device = player.and_then(|player| self.room.connect(player, &visitor.hello, now_unix_ms()));
        let state = self.room.state();
        let mut welcome = Welcome::new(state, player, self.now_ms());
        (welcome.link, welcome.device) = (self.services.invitation(state.charter.code), device);
        welcome.snapshot = missed.is_none().then(|| Box::new(state.clone()));
        welcome.missed = missed.unwrap_or_default();
        welcome.member = visitor.member.as_ref().map(|member| member.name.clone());
        welcome.chat = self.chat.lines();
        welcome.spectators = self.audience.first_count(&visitor.hello, player);
        tell(&visitor.outbox, &ServerMessage::Welcome(welcome));
        metrics::counter!("carom_welcomes_total").increment(1);
        let may_move = player.is_some() && state.charter.policy().is_matchmade;
        let has_moved = visitor.carried.is_some();
        self.audience.add(visitor, player, device.filter(|_| may_move));
        if has_moved {
            // Unlike a hello, a move is no sign of life.
            self.call_roll();
        }
    }

    async fn admit(&mut self, visitor: &mut Visitor) -> Result<Place, Refusal> {
        check_client::<G>(&self.room.state().rules, &visitor.hello)?;
        let charter = &self.room.state().charter;
        let (code, is_matchmade) = (charter.code, charter.policy().is_matchmade);
        let by_key = self.seat_by_key(visitor).await?;
        if let Entry::Resume { room, token } = visitor.hello.entry {
            // Only quick match moves people, so only there does another room's code lead here.
            if room != code && !is_matchmade {
                return Err(wrong_token());
            }
            if self.holder_of(&token).or(by_key).is_none() {
                self.check_not_barred(visitor)?;
                *visitor = self.lapsed_search(visitor, token).await?.ok_or_else(wrong_token)?;
                if !self.takes(visitor)? {
                    return Ok(Place::Elsewhere);
                }
            }
        }
        let hello = visitor.hello.clone();
        let (token, guest) = match &hello.entry {
            Entry::Resume { token, .. } => (token, None),
            Entry::Join { token, player, .. } => (token, Some(player)),
            Entry::Quick(quick) => (&quick.token, Some(&quick.player)),
            Entry::Create(create) if let Some(player) = &create.player => (&create.token, Some(player)),
            _ => {
                self.check_not_barred(visitor)?;
                self.check_not_deserted().await?;
                self.audience.check_room_to_watch()?;
                return self.count_against(visitor.address).map(|()| Place::Spectator);
            }
        };
        self.count_against(visitor.address)?;
        let member = visitor.member.clone();
        let by_key =
            match by_key.zip(guest).map(|(id, guest)| self.room.recast(id, guest)).transpose()?.flatten() {
                Some(changes) => {
                    self.commit(self.moment(), None, changes, Vec::new()).await?;
                    self.seat_of(member.as_ref())
                }
                None => by_key,
            };
        self.check_plays_alike(by_key, guest)?;
        match self.holder_of(token).or(by_key) {
            Some(player) => {
                Self::check_is_theirs(
                    self.room.state().player(player).and_then(|it| it.member),
                    member.as_ref(),
                )?;
                self.room.check_device(player, &hello)?;
                self.keep_muted(player, member.as_ref()).await.map(|()| Place::Held(player))
            }
            None if !self.takes(visitor)? => Err(no_free_seat()),
            None => self.seat(token, guest.ok_or_else(wrong_token)?, visitor).await.map(Place::Seated),
        }
    }

    /// A member's other search, as from a second tab, does not lead to their seat.
    async fn seat_by_key(&self, visitor: &Visitor) -> Result<Option<PlayerId>, Refusal> {
        let Some(player) = self.seat_of(visitor.member.as_ref()) else { return Ok(None) };
        let is_search = match &visitor.hello.entry {
            Entry::Quick(_) => true,
            Entry::Resume { token, .. }
                if self.room.state().charter.policy().is_matchmade && self.holder_of(token).is_none() =>
            {
                self.services.directory.room_of(SecretHash::of(token.secret_bytes())).await?.is_some()
            }
            _ => false,
        };
        Ok((!is_search).then_some(player))
    }

    /// False for a search that does not fit here.
    fn takes(&self, Visitor { hello, member, carried, .. }: &Visitor) -> Result<bool, Refusal> {
        match &hello.entry {
            Entry::Quick(quick) if self.room.state().charter.policy().is_matchmade => self
                .room
                .takes(&Search::new(hello, quick, member.as_ref().map(|member| member.id), *carried)?),
            _ => Ok(true),
        }
    }

    async fn seat(&mut self, token: &Token, guest: &Guest, visitor: &Visitor) -> Result<PlayerId, Refusal> {
        self.check_not_barred(visitor)?;
        let hash = SecretHash::of(token.secret_bytes());
        let player = self.room.id_for(hash, visitor.carried);
        let pair = match &visitor.hello.entry {
            Entry::Quick(quick) if self.room.state().charter.policy().is_matchmade => {
                Search::pair_of(quick, visitor.carried)
            }
            _ => None,
        };
        let changes = self.room.join(player, guest, visitor.member.as_ref(), pair, visitor.carried)?;
        self.check_pace(&changes, self.now_ms())?;
        // So that those who watch by the code that the search was first given are led here, and so is a friend.
        let signposts = [
            visitor.carried.map(|carried| SecretHash::signpost(carried.from)),
            pair.map(SecretHash::of_pair),
        ];
        let signposts = signposts.into_iter().flatten().map(|hash| SeatToken { hash, player: None });
        let tokens = [SeatToken { hash, player: Some(player) }].into_iter().chain(signposts).collect();
        self.commit(self.moment(), None, changes, tokens).await.map(|()| player)
    }

    fn holder_of(&self, token: &Token) -> Option<PlayerId> {
        let hash = SecretHash::of(token.secret_bytes());
        self.tokens
            .iter()
            .find(|token| token.hash == hash)?
            .player
            .filter(|id| self.room.state().player(*id).is_some())
    }
}

fn wrong_token() -> Refusal {
    Refusal::new(Code::WRONG_TOKEN, "that token holds no seat in this room")
}
