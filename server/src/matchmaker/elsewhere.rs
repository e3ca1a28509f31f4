//! The searches that wait on a cluster's other nodes. No arrival waits long for another node, or for its turn:
//! it can always be seated here, and regrouped later.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use carom_shared::protocol::{Code, Refusal, RoomSummary};
use carom_shared::room::{PlayerId, RoomCode};
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::{Instant, timeout};

use super::strengths::Strengths;
use crate::fit::{Group, best_room};
use crate::mailbox::{Mailbox, Request, Visitor};
use crate::paging::next_page;
use crate::pool::Waiting;
use crate::registry::Registry;
use crate::regrouping::{Move, urgent_moves};
use crate::room::{Queue, Search};
use crate::store::{Cluster, Directory, RoomFilter};

const TURN_TIME: Duration = Duration::from_secs(1);
const ENTERING_TIME: Duration = Duration::from_secs(1);
/// With the time spent entering, this outlasts a dead node's lease, after which its rooms can be loaded here.
const SHUNNING_TIME: Duration = Duration::from_secs(4);
/// A node that has not made its part of a plan in this time may be dead.
const MOVING_TIME: Duration = Duration::from_millis(750);
/// The first release counts a room's players from 0, and a waiting room hardly gets this far.
const COUNTED_IDS: PlayerId = 64;

#[derive(Debug)]
pub(super) struct Elsewhere {
    cluster: Arc<dyn Cluster>,
    directory: Arc<dyn Directory>,
    /// The cluster's lock takes a connection to the store, so this node holds one at a time.
    locking: Mutex<()>,
    /// Rooms that have failed to take a search, and when they may be tried again.
    shunned: parking_lot::Mutex<HashMap<RoomCode, Instant>>,
    /// Other nodes' rooms that a plan has asked to send searches on, and since when.
    awaited: parking_lot::Mutex<HashMap<RoomCode, Instant>>,
    strengths: Arc<Strengths>,
}

/// Keeps other nodes from opening a room for the same queue, so that two who ask at once seldom need a move.
pub(super) type Turn<'a> = (MutexGuard<'a, ()>, Box<dyn Send>);

impl Elsewhere {
    pub(super) fn new(
        cluster: Arc<dyn Cluster>,
        directory: Arc<dyn Directory>,
        strengths: Arc<Strengths>,
    ) -> Self {
        let (shunned, awaited) = Default::default();
        Self { cluster, directory, locking: Mutex::new(()), shunned, awaited, strengths }
    }

    /// The best room on any node. If there is none, `turn` is taken for opening one, unless that takes long.
    pub(super) async fn best_room<'a>(
        &'a self,
        search: &Search,
        turn: &mut Option<Turn<'a>>,
    ) -> Result<Option<RoomCode>, Refusal> {
        if let Some(room) = self.listed(search).await? {
            return Ok(Some(room));
        }
        let locking = async {
            Some((self.locking.lock().await, self.cluster.lock_queue(&search.queue.name).await.ok()?))
        };
        let taken = timeout(TURN_TIME, locking).await.ok().flatten();
        let room = self.listed(search).await?;
        *turn = taken.filter(|_| room.is_none());
        Ok(room)
    }

    /// None if the room did not take the search. It fails if no room would.
    pub(super) async fn enter(
        &self,
        registry: &Registry,
        room: RoomCode,
        visitor: &Visitor,
        is_of_pair: bool,
    ) -> Result<Option<Mailbox>, Refusal> {
        if self.is_shunned(room) {
            return Ok(None);
        }
        let mut visitor = visitor.clone();
        visitor.carried.iter_mut().for_each(|carried| carried.hops += u8::from(!registry.is_loaded(room)));
        match timeout(ENTERING_TIME, registry.send(room, &Request::Enter(visitor))).await {
            Ok(Ok(mailbox)) => return Ok(Some(mailbox)),
            Ok(Err(refusal)) if refusal.code == Code::ROOM_FULL => {}
            Ok(Err(refusal)) if refusal.code == Code::NOT_ALLOWED && is_of_pair => return Err(refusal),
            _ => {
                let (mut shunned, now) = (self.shunned.lock(), Instant::now());
                shunned.retain(|_, until| *until > now);
                shunned.insert(room, now + SHUNNING_TIME);
            }
        }
        Ok(None)
    }

    /// Adds the other nodes' rooms to the queues that wait here. If the store fails, the next round has them.
    pub(super) async fn add_groups(&self, registry: &Registry, queues: &mut BTreeMap<String, Waiting>) {
        let mut after = None;
        while let Ok(rooms) = self.directory.rooms(RoomFilter::Queueing, after).await {
            for room in rooms.iter().filter(|room| !registry.is_loaded(room.charter.code)) {
                if let Some((queue, group)) = self.group_in(room)
                    // Its ids say that the first release may own it, which neither moves searches nor takes moved ones.
                    && group.seekers.iter().any(|seeker| seeker.player >= COUNTED_IDS)
                    && let Some(waiting) = queues.get_mut(&queue.name)
                {
                    waiting.groups.push(group);
                }
            }
            let Some(last) = next_page(&rooms, |room| room.charter.code) else { return };
            after = Some(last);
        }
    }

    /// A node moves only its own searches, and a dead node's rooms stay listed. So if a plan has long waited only for
    /// other nodes, this gives one that does without their rooms.
    pub(super) fn unstalled(&self, registry: &Registry, waiting: &Waiting, plan: Vec<Move>) -> Vec<Move> {
        let (mut awaited, now) = (self.awaited.lock(), Instant::now());
        awaited.retain(|_, since| now - *since < MOVING_TIME + SHUNNING_TIME);
        let mut spare = Vec::new();
        if !plan.is_empty() && plan.iter().all(|it| !registry.is_loaded(it.from)) {
            let is_late =
                |room: RoomCode| awaited.get(&room).is_some_and(|since| now - *since >= MOVING_TIME);
            let mut groups = waiting.groups.clone();
            groups.retain(|group| registry.is_loaded(group.room) || !is_late(group.room));
            spare = urgent_moves(&groups, waiting.queue.seats());
        }
        let moves = [plan, spare].concat();
        for group in waiting.groups.iter().filter(|group| !registry.is_loaded(group.room)) {
            if moves.iter().any(|it| it.from == group.room) {
                awaited.entry(group.room).or_insert(now);
            } else if awaited.get(&group.room).is_some_and(|since| now - *since < MOVING_TIME) {
                awaited.remove(&group.room);
            }
        }
        moves
    }

    async fn listed(&self, Search { queue, seeker, .. }: &Search) -> Result<Option<RoomCode>, Refusal> {
        let rooms = self.directory.rooms(RoomFilter::Queue(queue.name.clone()), None).await?;
        let mut groups: Vec<_> =
            rooms.iter().filter_map(|room| self.group_in(room)).map(|(_, group)| group).collect();
        // Strengths count only between members.
        for group in groups.iter_mut().filter(|_| seeker.member.is_some()) {
            for other in &mut group.seekers {
                self.strengths.learn(queue, other).await;
            }
        }
        Ok(best_room(&groups, seeker, queue.seats()))
    }

    fn group_in(&self, room: &RoomSummary) -> Option<(Queue, Group)> {
        Queue::waiting_in(room).filter(|_| !self.is_shunned(room.charter.code))
    }

    fn is_shunned(&self, room: RoomCode) -> bool {
        self.shunned.lock().get(&room).is_some_and(|until| *until > Instant::now())
    }
}
