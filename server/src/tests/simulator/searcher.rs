//! Someone who searches again and again: who drops, idles, cancels, changes their mind, and at times plays.

use std::sync::Arc;
use std::time::Duration;

use carom_shared::protocol::{Code, Encoding};
use carom_shared::room::{Change, Phase, Play, PlayerId, RoomCode, RoomEvent};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::running::{one_in, pick};
use super::searching::{Wish, World};
use crate::room::is_gathering;
use crate::tests::client::{Client, Message};
use crate::tests::enrolling::as_member;
use crate::tests::journal::State;
use crate::tests::rig::{below, quick, resume, wait_ms, with};

pub(super) struct Searcher {
    world: Arc<World>,
    who: u32,
    /// It answers no roll call, and keeps the code of its first welcome.
    is_first_release: bool,
    search: Search,
}

/// What one token has been used for.
struct Search {
    token: u32,
    wish: Wish,
    /// Every target that it has asked for, since a change may not have arrived.
    targets: Vec<u32>,
    place: Option<(RoomCode, PlayerId)>,
    /// The state, and the number of the last event heard, which a move leaves behind.
    known: Option<(State, u64)>,
    last_n: u64,
    /// It has left, paused or played, so its seat may rightly be gone.
    may_be_over: bool,
}

/// How a connection ended.
enum Parting {
    /// By the server's doing, so the client comes straight back.
    Closed,
    Dropped,
    /// The server hears nothing of it.
    Silent,
    Over,
}

impl Search {
    fn new(world: &World, member: Option<u32>) -> Self {
        let token = world.new_token();
        let wish = world.new_wish(token, member);
        let targets = vec![wish.target];
        Self { token, wish, targets, place: None, known: None, last_n: 0, may_be_over: false }
    }
}

impl Searcher {
    pub(super) fn new(world: Arc<World>, who: u32) -> Self {
        let member = world.any_member();
        Self {
            search: Search::new(&world, member),
            world,
            who,
            is_first_release: member.is_none() && one_in(3),
        }
    }

    pub(super) async fn live(mut self) {
        wait_ms(below(20_000).into()).await;
        loop {
            let parting = match self.connect().await {
                Ok(mut client) => {
                    let parting = self.stay(&mut client).await;
                    let socket = client.socket;
                    let noticed_ms = if matches!(parting, Parting::Silent) { 25_000 } else { 0 };
                    tokio::spawn(async move {
                        wait_ms(noticed_ms).await;
                        socket.close().await;
                    });
                    parting
                }
                Err(parting) => parting,
            };
            self.world.note_lost(self.who, matches!(parting, Parting::Closed));
            match parting {
                Parting::Closed => wait_ms(250).await,
                Parting::Dropped | Parting::Silent => wait_ms(pick(&[0, 100, 2_000, 5_000, 20_000])).await,
                Parting::Over => {
                    wait_ms(pick(&[0, 0, 500, 8_000, 30_000])).await;
                    self.search = Search::new(&self.world, self.search.wish.member);
                }
            }
        }
    }

    async fn connect(&mut self) -> Result<Client, Parting> {
        let (search, rig) = (&mut self.search, self.world.any_node());
        let hello = match search.place {
            Some((room, _)) => resume(room, search.token),
            None => search.wish.into_hello(quick(search.token, search.wish.seating)),
        };
        let hello = match &search.known {
            Some((_, after)) if self.is_first_release => with(hello, json!({"after": after})),
            Some((state, _)) => with(hello, json!({"after": state.seq, "after_ms": state.at_ms})),
            None => hello,
        };
        let hello = with(hello, json!({"roll_call": !self.is_first_release}));
        let hello = search.wish.member.into_iter().fold(hello, as_member);
        let known = search.known.clone().map(|(state, _)| state);
        let entering = async {
            let socket = rig.open(hello, Encoding::MessagePack).await.map_err(|refusal| refusal.code)?;
            Client::welcomed(rig.disk.clone(), socket, known).await
        };
        // A match can start and end unheard, and its seat is not kept for a rematch.
        let has_played = || search.place.is_some_and(|(_, id)| rig.disk.journal.lock().has_played(id));
        let client = match rig.cable().cut.run_until_cancelled(entering).await {
            // A token that is no longer a search's leads to the member's seat, which another tab holds.
            Some(Ok(client))
                if search.wish.member.is_some()
                    && search.place.is_some_and(|(_, id)| client.id != Some(id))
                    && (search.may_be_over || has_played()) =>
            {
                client.socket.close().await;
                return Err(Parting::Over);
            }
            Some(Ok(client)) => client,
            Some(Err(code)) if code == Code::WRONG_TOKEN && (search.may_be_over || has_played()) => {
                return Err(Parting::Over);
            }
            Some(Err(code)) => {
                assert!(
                    [Code::RESTARTING, Code::UNAVAILABLE].contains(&code),
                    "search {} ended with {code}",
                    search.token
                );
                return Err(Parting::Closed);
            }
            None => return Err(Parting::Closed),
        };
        let (first_room, id) = *search.place.get_or_insert((client.room(), client.id.unwrap()));
        assert_eq!(client.id, Some(id), "a player's id has changed");
        self.world.count("resumes by an earlier code", usize::from(first_room != client.room()));
        search.known = Some((client.state.clone(), client.state.seq));
        Ok(client)
    }

    async fn stay(&mut self, client: &mut Client) -> Parting {
        let cut = client.socket.cable.cut.clone();
        loop {
            let act_at = Instant::now() + Duration::from_millis(200 + u64::from(below(4_000)));
            loop {
                self.look(client);
                match cut.run_until_cancelled(timeout_at(act_at, client.hear())).await {
                    Some(Ok(Ok(_))) if cut.is_cancelled() => return Parting::Closed,
                    Some(Ok(Ok(message))) => self.note(client, &message).await,
                    Some(Ok(Err(code))) if code == Code::LEFT => return Parting::Over,
                    Some(Ok(Err(_))) | None => return Parting::Closed,
                    Some(Err(_)) => break,
                }
            }
            if let Some(parting) = self.act(client).await {
                return parting;
            }
        }
    }

    /// Checks the terms, and tells the auditor whether this player is waiting.
    fn look(&mut self, client: &Client) {
        let (state, search) = (&client.state, &mut self.search);
        let Some(me) = client.me() else { return };
        let wish = Wish { target: me.setup.target, ..search.wish };
        let is_own_target = search.targets.contains(&wish.target) || wish.pair.is_some();
        assert!(wish.is_met_by(state) && is_own_target, "{wish:?} got {state:?}");
        assert_eq!((me.pair.is_some(), me.member), (wish.pair.is_some(), wish.member.map(u64::from)));
        let has_guest = |play: &&Play<_>| play.lineup.entrants.iter().any(|entrant| entrant.member.is_none());
        if let Some(game) = state.play.as_ref().filter(has_guest).and(state.game()) {
            assert!(game.targets.iter().all(|target| *target == wish.target), "the targets differ");
        }
        let is_waiting = is_gathering(state) && me.ready;
        search.may_be_over |= !is_waiting;
        if let Some((room, _)) = search.place.as_mut().filter(|_| !self.is_first_release) {
            *room = client.room();
        }
        self.world.note_seen(self.who, is_waiting.then_some(wish));
    }

    async fn note(&mut self, client: &Client, message: &Message) {
        let (known, after) = self.search.known.as_mut().unwrap();
        known.clone_from(&client.state);
        match message {
            Message::Event(event) => {
                *after = event.seq;
                if matches!(event.change, Change::Room(RoomEvent::Started { .. }))
                    && self.search.wish.pair.is_some()
                {
                    let are_all_paired = client.state.players.iter().all(|player| player.pair.is_some());
                    self.world.count(
                        if are_all_paired { "starts of pair against pair" } else { "starts in a pair" },
                        1,
                    );
                }
            }
            Message::Welcome(_) => self.world.count("moves", 1),
            Message::RollCall => client.socket.send(&json!({"type": "here"})).await,
            _ => {}
        }
    }

    async fn act(&mut self, client: &Client) -> Option<Parting> {
        let (state, me) = (&client.state, client.me()?);
        let is_waiting = is_gathering(state) && me.ready;
        let (what, command): (_, Value) = match (state.phase, below(24)) {
            (_, 0) => return self.part("drops", Parting::Dropped),
            (_, 1) => return self.part("silent drops", Parting::Silent),
            (_, 2) if is_waiting => ("cancels", json!({"type": "leave"})),
            (_, 3) if is_waiting => ("paused searches", json!({"type": "unready"})),
            (_, 4) if is_waiting => {
                let target = self.search.wish.any_target();
                self.search.targets.push(target);
                ("changes of target", json!({"type": "setup", "setup": {"target": target}}))
            }
            _ if is_waiting => return None,
            (Phase::Playing, 2..8) => ("resignations", json!({"type": "resign"})),
            (Phase::Playing, 8..16) | (_, 2..8) => ("departures", json!({"type": "leave"})),
            (Phase::Finished | Phase::Waiting, 8..12) => ("returns to the queue", json!({"type": "rematch"})),
            _ => return None,
        };
        // It may be seated, paused or playing by the time that this arrives.
        self.search.may_be_over |= what != "changes of target";
        self.world.count(what, 1);
        self.search.last_n += 1;
        client.socket.send(&json!({"type": "command", "n": self.search.last_n, "room": command})).await;
        None
    }

    fn part(&mut self, what: &'static str, parting: Parting) -> Option<Parting> {
        self.world.count(what, 1);
        Some(parting)
    }
}
