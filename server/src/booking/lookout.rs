//! Watching booked rooms for their scores, and for those who do not come or do not shoot.
//!
//! Each node counts the time by itself, in memory, from when it first saw a room. Whatever may have kept a player
//! out starts that time again, so an outage gives nobody a walkover.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use carom_shared::carom::Match;
use carom_shared::club::ScoreLine;
use carom_shared::protocol::Refusal;
use carom_shared::room::{Phase, PlayerId, PlayerKind, RoomCode, RoomState};
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::club::score_lines;
use crate::limits::{AWAY_DELAY_MS, IDLE_SHOOTER_TIME, STALL_TIME};
use crate::mailbox::Request;
use crate::registry::Registry;
use crate::room::Order;
use crate::store::Cluster;
use crate::task::{Services, peek};

/// A room is read whole at every so many looks, which shows whether it is still there.
const LOOKS_PER_READING: u32 = 5;
/// With both sides there a match is about to start, unless one left too lately for the room to have said so.
const STARTING_TIME: Duration = Duration::from_millis(3 * AWAY_DELAY_MS);

#[derive(Debug)]
pub(crate) struct Lookout {
    services: Arc<Services>,
    registry: Arc<Registry>,
    cluster: Option<Arc<dyn Cluster>>,
    notes: Mutex<Notes>,
}

#[derive(Debug, Default)]
struct Notes {
    rooms: BTreeMap<RoomCode, Watched>,
    /// Standstills, the store's mishaps and the cluster's nodes, as they last were.
    health: (u64, u64, Vec<i64>),
}

#[derive(Debug)]
struct Watched {
    state: RoomState<Match>,
    /// When the wait for the players, or for this turn's shot, began.
    since: Instant,
    /// When the room first answered once that wait was over.
    answered: Option<Instant>,
    looks: u32,
}

/// A booked room as it was last seen.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sight {
    /// Present once the match has started.
    pub(crate) sides: Option<[ScoreLine; 2]>,
    pub(crate) come: [bool; 2],
    pub(crate) waited: Duration,
}

/// Why a booked room will give no result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Finding {
    /// It has been closed or swept.
    Missing,
    /// The time to come is up. It names the side that came, if one alone did.
    NoShow(Option<u8>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Attendance {
    Absent,
    CameAndWent,
    Here,
}

impl Lookout {
    pub(crate) fn new(
        services: Arc<Services>,
        registry: Arc<Registry>,
        cluster: Option<Arc<dyn Cluster>>,
    ) -> Self {
        Self { services, registry, cluster, notes: Mutex::default() }
    }

    pub(crate) fn sight(&self, room: RoomCode) -> Option<Sight> {
        self.notes.lock().rooms.get(&room).map(|Watched { state, since, .. }| Sight {
            sides: state.play.as_ref().and_then(|play| score_lines(&play.game)),
            come: attendance(state).map(|side| side == Attendance::Here),
            waited: since.elapsed(),
        })
    }

    pub(crate) fn watch_only(&self, is_wanted: impl Fn(RoomCode) -> bool) {
        self.notes.lock().rooms.retain(|room, _| is_wanted(*room));
    }

    /// Call it about once a second. A shooter who holds the match up is made to forfeit, which gives a result as any
    /// end does. Without `no_show`, as in a pause, nobody is late.
    pub(crate) async fn look(&self, room: RoomCode, no_show: Option<Duration>) -> Option<Finding> {
        self.try_to_look(room, no_show).await.unwrap_or_else(|_| {
            self.start_again(room);
            None
        })
    }

    async fn try_to_look(
        &self,
        room: RoomCode,
        no_show: Option<Duration>,
    ) -> Result<Option<Finding>, Refusal> {
        if !self.read(room).await? {
            return Ok(Some(Finding::Missing));
        }
        let Some(no_show) = no_show else {
            self.start_again(room);
            return Ok(None);
        };
        if self.overdue(room, no_show).is_none() {
            return Ok(None);
        }
        // Its node may have died too lately for any other to know.
        self.promptly(self.registry.send(room, &Request::Order(Order::Answer))).await?;
        // If it answered by being taken over from a dead node, this one learns of that only as it renews its lease.
        if self.cluster.is_some() && self.since_first_answer(room) < STALL_TIME {
            return Ok(None);
        }
        self.read(room).await?;
        let Some(state) = self.overdue(room, no_show) else { return Ok(None) };
        if let Some(player) = idler(&state) {
            self.registry.send(room, &Request::Order(Order::Forfeit(player))).await?;
            return Ok(None);
        }
        let [first, second] = attendance(&state);
        let came = (first != second).then_some(u8::from(second > first));
        Ok((state.phase == Phase::Waiting).then_some(Finding::NoShow(came)))
    }

    /// False if the room has gone.
    async fn read(&self, room: RoomCode) -> Result<bool, Refusal> {
        let known = {
            let notes = self.notes.lock();
            notes.rooms.get(&room).filter(|it| it.looks % LOOKS_PER_READING != 0).map(|it| it.state.clone())
        };
        let state = self.promptly(peek(&self.services, room, known)).await?;
        let mut notes = self.notes.lock();
        let before = notes.rooms.remove(&room);
        let Some(state) = state else { return Ok(false) };
        let looks = before.as_ref().map_or(1, |before| before.looks.wrapping_add(1));
        let unmoved = before.filter(|before| turn_of(&before.state) == turn_of(&state));
        let (since, answered) =
            unmoved.map_or((Instant::now(), None), |before| (before.since, before.answered));
        notes.rooms.insert(room, Watched { state, since, answered, looks });
        Ok(true)
    }

    /// What takes as long as an outage is one.
    async fn promptly<T>(&self, work: impl Future<Output = T>) -> T {
        let began = Instant::now();
        let done = work.await;
        if began.elapsed() >= STALL_TIME {
            self.services.meters.note_mishap();
        }
        done
    }

    /// The room, if it has waited too long with nothing amiss.
    fn overdue(&self, room: RoomCode, no_show: Duration) -> Option<RoomState<Match>> {
        let nodes = self.cluster.as_ref().map(|cluster| cluster.nodes()).unwrap_or_default();
        let health = (self.services.pulse.last_outage(), self.services.meters.mishaps(), nodes);
        let mut notes = self.notes.lock();
        if notes.health != health || self.cluster.as_ref().is_some_and(|cluster| cluster.trouble().is_some())
        {
            notes.health = health;
            notes.rooms.values_mut().for_each(Watched::start_again);
        }
        let Watched { state, since, .. } = notes.rooms.get(&room)?;
        let allowed = match state.phase {
            Phase::Waiting if attendance(state) == [Attendance::Here; 2] => no_show + STARTING_TIME,
            Phase::Waiting => no_show,
            // A time-out doubles a shot's time.
            Phase::Playing => {
                no_show.max(IDLE_SHOOTER_TIME)
                    + 2 * Duration::from_secs(state.rules.clock_s.unwrap_or(0).into())
            }
            _ => return None,
        };
        (since.elapsed() >= allowed).then(|| state.clone())
    }

    fn start_again(&self, room: RoomCode) {
        if let Some(watched) = self.notes.lock().rooms.get_mut(&room) {
            watched.start_again();
        }
    }

    fn since_first_answer(&self, room: RoomCode) -> Duration {
        let mut notes = self.notes.lock();
        notes
            .rooms
            .get_mut(&room)
            .map_or(Duration::ZERO, |it| it.answered.get_or_insert_with(Instant::now).elapsed())
    }
}

impl Watched {
    fn start_again(&mut self) {
        (self.since, self.answered) = (Instant::now(), None);
    }
}

fn turn_of(state: &RoomState<Match>) -> Option<u32> {
    Some(state.game()?.position.turn?.number)
}

/// A pair has come when both have.
fn attendance(state: &RoomState<Match>) -> [Attendance; 2] {
    let of_seat = |seat| match state.player_in(seat).filter(|player| player.ready) {
        None => Attendance::Absent,
        Some(player) if player.away_since_ms.is_some() => Attendance::CameAndWent,
        Some(_) => Attendance::Here,
    };
    [0, 1].map(|side| state.charter.seating.seats_of(side).map(of_seat).min().unwrap_or(Attendance::Absent))
}

/// Who holds a match up: the shooter, or if that is the AI, whoever has left it alone in the room.
fn idler(state: &RoomState<Match>) -> Option<PlayerId> {
    let shooter = state.player_in(state.game()?.position.turn?.seat);
    shooter
        .into_iter()
        .chain(&state.players)
        .find(|player| player.kind != PlayerKind::Ai)
        .map(|player| player.id)
}
