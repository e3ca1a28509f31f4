//! A room's loop: its mailbox, its timer and its AI.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use carom_shared::Dice;
use carom_shared::game::{Game, Moment};
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::{Change, Command, GRACE_MS, Phase, PlayerId, RoomEvent};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use super::Services;
use super::account::Account;
use super::audience::Audience;
use super::chat::RecentChat;
use crate::addresses::Slot;
use crate::fit::Heading;
use crate::limits;
use crate::mailbox::{Inbox, Input, Reply, Request, restarting};
use crate::outbox::Outbox;
use crate::pool::Offer;
use crate::room::{Changes, Order, Room, is_gathering};
use crate::store::SeatToken;

pub(super) struct RoomTask<G: Game> {
    pub(super) services: Arc<Services>,
    pub(super) room: Room<G>,
    pub(super) audience: Audience,
    pub(super) chat: RecentChat,
    pub(super) tokens: Vec<SeatToken>,
    /// The last two events, as stored. They are all that most who resume need.
    pub(super) last_frames: Vec<Bytes>,
    pub(super) account: Account,
    /// Present while quick match may seat someone here.
    pub(super) offer: Option<Box<Offer>>,
    /// Where the search that is leaving just now is to go.
    pub(super) heading: Heading,
    /// When a heavy game next has work to do with no command.
    pub(super) look_at_ms: Option<u64>,
    /// What the server's pulse last said.
    last_outage: u64,
    /// Room time runs on from its last event, so it stands still while the room is unloaded.
    loaded: (Instant, u64),
    /// Nothing that is due is tried before this, after a failure.
    retry_at_ms: u64,
    /// An outage has held the room up, so its clocks must start again before anything else falls due.
    pub(super) was_stalled: bool,
    empty_since_ms: Option<u64>,
    thought: Option<(PlayerId, JoinHandle<Option<G::Command>>)>,
    /// Set when the task is to end.
    pub(super) farewell: Option<Refusal>,
}

impl<G: Game> RoomTask<G> {
    pub(super) fn new(
        services: Arc<Services>,
        room: Room<G>,
        tokens: Vec<SeatToken>,
        slot: Option<Slot>,
    ) -> Self {
        let loaded = (Instant::now(), room.state().at_ms);
        Self {
            last_outage: services.pulse.last_outage(),
            services,
            room,
            audience: Audience::default(),
            chat: RecentChat::default(),
            tokens,
            last_frames: Vec::new(),
            account: Account::new(slot),
            offer: None,
            heading: Heading::Anywhere,
            look_at_ms: None,
            loaded,
            retry_at_ms: 0,
            was_stalled: false,
            empty_since_ms: None,
            thought: None,
            farewell: None,
        }
    }

    /// Work is boxed, so that it adds nothing to the size of a room that waits.
    pub(super) async fn run(&mut self, inbox: &mut Inbox) {
        let mut timer = pin!(tokio::time::sleep(Duration::ZERO));
        while self.farewell.is_none() {
            let wake_at = self.settle().await.map(|at_ms| self.instant_of(at_ms));
            if self.farewell.is_some() {
                break;
            }
            if let Some(wake_at) = wake_at.filter(|wake_at| *wake_at != timer.deadline()) {
                timer.as_mut().reset(wake_at);
            }
            tokio::select! {
                biased;
                input = inbox.recv() => {
                    // The clocks start again first, or a shot would come too late for its turn.
                    if self.notice_outage() {
                        Box::pin(self.settle()).await;
                    }
                    if self.farewell.is_none() {
                        Box::pin(self.take(input.map_or(Input::Stop, |input| *input))).await;
                    }
                }
                (player, command) = finished(&mut self.thought) => Box::pin(self.play_for_ai(player, command)).await,
                // Only here, where no answer to the roll call can be waiting in the mailbox.
                () = &mut timer, if wake_at.is_some() => self.drop_the_silent(),
            }
        }
        if let Some(farewell) = self.farewell.take() {
            self.audience.close_all(&farewell);
        }
    }

    async fn take(&mut self, input: Input) {
        self.audience.close_bypass();
        match input {
            Input::Frame(outbox, frame) => self.read(&outbox, &frame).await,
            Input::Request(request, reply) => Box::pin(self.serve(request, reply)).await,
            Input::Disconnected(outbox) => self.detach(&outbox),
            Input::SendOn(moves) => Box::pin(self.make_moves(moves)).await,
            Input::Stop => self.farewell = Some(restarting()),
        }
    }

    async fn serve(&mut self, request: Request, reply: Reply) {
        match request {
            Request::Enter(visitor) => self.receive(visitor, reply).await,
            Request::Order(order) => drop(reply.send(self.obey(order).await)),
            Request::Close => drop(reply.send(self.close().await)),
        }
    }

    /// Does all that is due, and says when to look again.
    async fn settle(&mut self) -> Option<u64> {
        let mut moment = self.moment();
        self.notice_outage();
        self.audience.recount::<G>(moment.now_ms);
        while moment.now_ms >= self.retry_at_ms
            && let Some(changes) = self.due(moment).await
        {
            let (is_reload, is_tick) = (self.was_stalled, matches!(changes[..], [Change::Game(_)]));
            match Box::pin(self.commit(moment, None, changes, Vec::new())).await {
                // Even if this commit was slow too, or a slow store would leave time for nothing else.
                Ok(()) if is_reload => self.was_stalled = false,
                // Under a flood the next tick is due already, and the mailbox must get its turn.
                Ok(()) if G::IS_HEAVY && is_tick && !self.room.state().must_end() => {
                    return Some(moment.now_ms);
                }
                Ok(()) => {}
                Err(_) => self.retry_at_ms = self.now_ms() + limits::RETRY_MS,
            }
            moment = self.moment();
            self.notice_outage();
        }
        let now_ms = moment.now_ms;
        let unload_at_ms = self.unload_at_ms(now_ms);
        if unload_at_ms.is_some_and(|at_ms| at_ms <= now_ms) {
            self.farewell = Some(restarting());
        }
        if now_ms < self.retry_at_ms {
            return Some(self.retry_at_ms);
        }
        self.start_thinking(moment);
        let recount_at_ms = self.audience.recount::<G>(now_ms);
        self.room.deadline_ms(now_ms).into_iter().chain(unload_at_ms).chain(recount_at_ms).min()
    }

    /// Says whether the process has stood still since this was last asked.
    fn notice_outage(&mut self) -> bool {
        let last_outage = self.services.pulse.last_outage();
        let is_new = std::mem::replace(&mut self.last_outage, last_outage) != last_outage;
        if is_new {
            self.note_stall();
        }
        is_new
    }

    /// Only a match, or someone's grace period, has a clock that must start again.
    pub(super) fn note_stall(&mut self) {
        let state = self.room.state();
        self.was_stalled = state.phase == Phase::Playing
            || state.players.iter().any(|player| player.away_since_ms.is_some());
    }

    async fn due(&mut self, moment: Moment) -> Option<Changes<G>> {
        if self.was_stalled {
            Some(vec![Change::Room(RoomEvent::Reloaded)])
        } else {
            self.due_in_room(moment).await
        }
    }

    /// A room with no socket leaves memory. The store keeps it for whoever comes back.
    fn unload_at_ms(&mut self, now_ms: u64) -> Option<u64> {
        self.empty_since_ms = self.audience.is_empty().then(|| self.empty_since_ms.unwrap_or(now_ms));
        let state = self.room.state();
        // The chat would go with the room, though its last player may only be reloading.
        let has_more = state.phase != Phase::Finished || !self.chat.is_empty() && !state.players.is_empty();
        let is_awaited = self.account.slot.is_some() && has_more && !is_gathering(state);
        let wait_ms = if is_awaited { GRACE_MS } else { limits::AWAY_DELAY_MS / 2 };
        Some(self.empty_since_ms? + wait_ms)
    }

    fn start_thinking(&mut self, moment: Moment) {
        let turn = self.room.ai_turn().filter(|turn| self.thought.is_none() && turn.from_ms <= moment.now_ms);
        let Some((turn, game)) = turn.zip(self.room.state().game()) else { return };
        let (services, game, mut dice): (_, G, Dice) = (self.services.clone(), game.clone(), moment.dice());
        let think = move |is_late: bool| {
            let think = if is_late || crate::pace::is_busy() { G::think_briefly } else { G::think };
            think(&game, turn.seat, turn.level, &mut dice)
        };
        let thinking = async move { services.ai_threads.try_run_or_hurry(think).await.flatten() };
        self.thought = Some((turn.player, tokio::spawn(thinking)));
    }

    /// The AI's command takes the path that a player's does, and can be refused like one.
    async fn play_for_ai(&mut self, player: PlayerId, command: Option<G::Command>) {
        if self.room.ai_turn().is_none_or(|turn| turn.player != player || turn.from_ms > self.now_ms()) {
            return;
        }
        let moment = self.moment();
        let changes = match command {
            Some(command) => self.decide(moment, player, &Command::Game(command)).await.ok(),
            None => None,
        };
        let was_played = match changes {
            Some(changes) => self.commit(moment, None, changes, Vec::new()).await.is_ok(),
            None => false,
        };
        if !was_played {
            self.retry_at_ms = self.now_ms() + limits::RETRY_MS;
        }
    }

    pub(super) async fn obey(&mut self, order: Order) -> Result<(), Refusal> {
        let moment = self.moment();
        let changes = self.room.obey(moment, order)?;
        if changes.is_empty() { Ok(()) } else { self.commit(moment, None, changes, Vec::new()).await }
    }

    async fn close(&mut self) -> Result<(), Refusal> {
        self.services.store.delete_room(self.room.state().charter.code).await?;
        self.farewell = Some(if self.room.state().charter.policy().is_booked {
            Refusal::new(Code::ROOM_CLOSED, "this room's match has been settled without it, or called off")
                .with_korean("이 방의 경기는 따로 결과가 정해졌거나 취소됐습니다.")
        } else {
            Refusal::new(Code::ROOM_CLOSED, "the server's operator has closed this room")
        });
        Ok(())
    }

    fn detach(&mut self, outbox: &Outbox) {
        if let Some(player) = self.audience.remove(outbox) {
            self.room.disconnect(player, self.now_ms());
        }
    }

    pub(super) fn moment(&self) -> Moment {
        Moment { now_ms: self.now_ms(), random_bits: (self.services.random_bits)() }
    }

    pub(super) fn now_ms(&self) -> u64 {
        let (loaded_at, loaded_at_ms) = self.loaded;
        loaded_at_ms + loaded_at.elapsed().as_millis() as u64
    }

    fn instant_of(&self, at_ms: u64) -> Instant {
        let (loaded_at, loaded_at_ms) = self.loaded;
        loaded_at + Duration::from_millis(at_ms.saturating_sub(loaded_at_ms))
    }
}

/// Waits for ever if the AI is not thinking. Cancel-safe.
async fn finished<C>(thought: &mut Option<(PlayerId, JoinHandle<Option<C>>)>) -> (PlayerId, Option<C>) {
    let Some((player, thinking)) = thought else { return std::future::pending().await };
    let finished = (*player, thinking.await.ok().flatten());
    *thought = None;
    finished
}
