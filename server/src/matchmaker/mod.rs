//! Quick match. A search waits as a seat in a room, so it is as durable as any room, and it is not tied to
//! that room: the matchmaker moves it whenever that brings a match nearer.
//!
//! A move is two commits. The old room frees the seat and keeps the token, and the new room takes the token
//! only while it holds no seat. So the store itself sees to it that nobody is seated twice, and a search that
//! a crash catches between the two is still found by its token.

mod elsewhere;
mod strengths;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use carom_shared::protocol::{Code, Entry, Refusal};
use carom_shared::room::{Access, RoomCode};
use tokio::sync::{Mutex, mpsc};

use self::elsewhere::Elsewhere;
use self::strengths::Strengths;
use crate::club::Club;
use crate::fit::{Group, Heading, best_room};
use crate::mailbox::{Input, Mailbox, Moving, Request, Visitor, restarting};
use crate::pool::Pool;
use crate::process;
use crate::registry::Registry;
use crate::regrouping::regrouping;
use crate::room::{RoomSpec, Search};
use crate::secret::SecretHash;
use crate::store::{Directory, Stores};

const REGROUPING_PERIOD: Duration = Duration::from_millis(250);
/// How often to look again when a room fills or closes just as it is reached.
const ATTEMPTS: usize = 6;

#[derive(Debug)]
pub(crate) struct Matchmaker {
    pool: Arc<Pool>,
    registry: Arc<Registry>,
    directory: Arc<dyn Directory>,
    club: Arc<Club>,
    strengths: Arc<Strengths>,
    /// Present in a cluster.
    elsewhere: Option<Elsewhere>,
    moving: Mutex<mpsc::UnboundedReceiver<Moving>>,
}

impl Matchmaker {
    pub(crate) fn new(
        stores: &Stores,
        club: Arc<Club>,
        pool: Arc<Pool>,
        registry: Arc<Registry>,
        moving: mpsc::UnboundedReceiver<Moving>,
    ) -> Self {
        let (directory, strengths) = (stores.directory.clone(), Arc::new(Strengths::new(club.clone())));
        let elsewhere = stores
            .cluster
            .clone()
            .map(|cluster| Elsewhere::new(cluster, directory.clone(), strengths.clone()));
        Self { pool, registry, directory, club, strengths, elsewhere, moving: Mutex::new(moving) }
    }

    /// Seats the visitor with those who want the same match, or else in a new room.
    pub(crate) async fn seat(&self, visitor: &Visitor) -> Result<Mailbox, Refusal> {
        let Entry::Quick(quick) = &visitor.hello.entry else { return Err(restarting()) };
        let token = SecretHash::of(quick.token.secret_bytes());
        let member = visitor.member.as_ref().map(|member| member.id);
        let mut search = Search::new(&visitor.hello, quick, member, visitor.carried)?;
        if search.seeker.pair.is_some() {
            self.club.check_no_earlier_node("pairs")?;
        }
        self.strengths.learn(&search.queue, &mut search.seeker).await;
        match self.place(&search, visitor).await {
            // Two copies of the search raced, and the other won.
            Err(refusal) if refusal.code == Code::TOKEN_IN_USE => {
                let room = self.directory.room_of(token).await?.ok_or_else(restarting)?;
                self.registry.send(room, &Request::Enter(visitor.clone())).await.map_err(retryable)
            }
            placed => placed,
        }
    }

    /// Runs for ever: finds new rooms for the searches that rooms send on, and has them sent on.
    pub(crate) async fn run(self: &Arc<Self>) {
        let moving = async {
            let mut moving = self.moving.lock().await;
            while let Some(search) = moving.recv().await {
                process::spawn(self.clone().carry(search));
            }
        };
        let regrouping = async {
            loop {
                tokio::time::sleep(REGROUPING_PERIOD).await;
                self.regroup().await;
            }
        };
        tokio::join!(moving, regrouping);
    }

    async fn place(&self, search: &Search, visitor: &Visitor) -> Result<Mailbox, Refusal> {
        if let Some(Heading::Room(room)) = search.heading
            && let Some(mailbox) = self.try_room(room, search, visitor).await?
        {
            return Ok(mailbox);
        }
        // This finds a friend who is in no queue too: who has paused, asked for other rules, or is playing.
        if let Some(pair) = search.seeker.pair
            && let Some(room) = self.directory.room_of(SecretHash::of_pair(pair)).await?
            && let Some(mailbox) = self.try_room(room, search, visitor).await?
        {
            return Ok(mailbox);
        }
        let mut _turn = None;
        if let Some(elsewhere) = self.elsewhere.as_ref().filter(|_| !keeps_apart(search)) {
            for _ in 0..ATTEMPTS {
                let Some(room) = elsewhere.best_room(search, &mut _turn).await? else { break };
                if let Some(mailbox) = self.try_room(room, search, visitor).await? {
                    return Ok(mailbox);
                }
            }
        }
        for _ in 0..ATTEMPTS {
            match self.place_here(search, visitor).await {
                Err(refusal) if has_closed(&refusal) => {}
                placed => return placed,
            }
        }
        Err(restarting())
    }

    /// None if the room did not take the search.
    async fn try_room(
        &self,
        room: RoomCode,
        search: &Search,
        visitor: &Visitor,
    ) -> Result<Option<Mailbox>, Refusal> {
        if let Some(elsewhere) = &self.elsewhere {
            return elsewhere.enter(&self.registry, room, visitor, search.seeker.pair.is_some()).await;
        }
        match self.registry.send(room, &Request::Enter(visitor.clone())).await {
            // A pair's last room may be from an earlier match, of another game.
            Err(refusal)
                if has_closed(&refusal)
                    || [Code::WRONG_GAME, Code::PHYSICS_VERSION].contains(&refusal.code) =>
            {
                Ok(None)
            }
            entered => entered.map(Some),
        }
    }

    async fn place_here(&self, search: &Search, visitor: &Visitor) -> Result<Mailbox, Refusal> {
        let (Search { queue, seeker, .. }, mut opening) = (search, None);
        let choose = |mut groups: Vec<Group>| {
            for other in groups.iter_mut().flat_map(|group| &mut group.seekers) {
                self.strengths.recall(other);
            }
            if let Some(room) = best_room(&groups, seeker, queue.seats()).filter(|_| !keeps_apart(search)) {
                return Ok(room);
            }
            let spec = RoomSpec {
                kind: queue.terms.kind.clone(),
                seating: queue.terms.seating,
                access: Access::Quick,
                booking: None,
                rules: Some(queue.terms.rules.clone()),
                rated: false,
                ai: Vec::new(),
                reservations: Vec::new(),
                maker: None,
            };
            Ok(opening.insert(self.registry.open(spec, None)?).room)
        };
        let promise = self.pool.promise(queue, seeker, choose)?;
        if let Some(opening) = opening {
            opening.stored().await?;
        }
        self.registry.send(promise.room, &Request::Enter(visitor.clone())).await
    }

    /// Seats a search anew, and then carries its client's messages there.
    async fn carry(self: Arc<Self>, Moving { visitor, mut frames }: Moving) {
        if visitor.outbox.has_hung_up() {
            return;
        }
        metrics::counter!("carom_searches_moved_total").increment(1);
        let seated = Box::pin(self.seat(&visitor)).await;
        let outbox = visitor.outbox;
        let room = match seated {
            Ok(room) => room,
            Err(refusal) => return outbox.close(refusal),
        };
        while let Some(frame) = frames.recv().await {
            if room.send(Input::Frame(outbox.clone(), frame).into()).await.is_err() {
                outbox.close(restarting());
            }
        }
        if outbox.has_hung_up() {
            room.send(Input::Disconnected(outbox).into()).await.ok();
        }
    }

    /// Each node moves only its own searches.
    async fn regroup(&self) {
        self.strengths.forget_the_gone();
        let mut queues = self.pool.waiting();
        if let Some(elsewhere) = self.elsewhere.as_ref().filter(|_| !queues.is_empty()) {
            elsewhere.add_groups(&self.registry, &mut queues).await;
        }
        for mut waiting in queues.into_values() {
            for group in &mut waiting.groups {
                for seeker in &mut group.seekers {
                    self.strengths.learn(&waiting.queue, seeker).await;
                }
            }
            let mut moves = regrouping(&waiting.groups, waiting.queue.seats());
            if let Some(elsewhere) = &self.elsewhere {
                moves = elsewhere.unstalled(&self.registry, &waiting, moves);
            }
            let mut by_room: BTreeMap<_, Vec<_>> = BTreeMap::new();
            moves.into_iter().for_each(|it| by_room.entry(it.from).or_default().push(it));
            by_room.into_iter().for_each(|(room, moves)| self.registry.nudge(room, Input::SendOn(moves)));
        }
    }
}

/// One of a pair joins only their friend in any case.
fn keeps_apart(search: &Search) -> bool {
    search.heading == Some(Heading::Apart) && search.seeker.pair.is_none()
}

fn has_closed(refusal: &Refusal) -> bool {
    [Code::ROOM_FULL, Code::NO_SUCH_ROOM].contains(&refusal.code)
}

/// A search goes on when its client comes back, so a room that has closed, or that it has left again, must not end it.
fn retryable(refusal: Refusal) -> Refusal {
    if has_closed(&refusal) || refusal.code == Code::TOKEN_IN_USE { restarting() } else { refusal }
}
