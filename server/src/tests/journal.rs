//! The auditor's own copy of all that has become durable. It panics when an invariant is broken.

use std::any::Any;
use std::collections::BTreeMap;

use carom_shared::carom::Match;
use carom_shared::game::{Check, Game};
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::Encoding;
use carom_shared::record::Replay;
use carom_shared::room::{Change, Event, PlayerId, RecordId, RoomCode, RoomEvent, RoomState};

use crate::store::Append;

pub(super) type State = RoomState<Match>;
/// An event, and the state after it.
type Step<G> = (Event<G>, RoomState<G>);

#[derive(Debug, Default)]
pub(super) struct Journal {
    /// None for a room that was stored before the journal began.
    rooms: BTreeMap<RoomCode, Option<History>>,
    /// Where each player of a quick room sits.
    searchers: BTreeMap<PlayerId, RoomCode>,
    /// In a cluster, the run of a server that last made or took each room.
    owners: BTreeMap<RoomCode, usize>,
    pub(super) records: Vec<RecordId>,
}

#[derive(Debug)]
struct History {
    kind: String,
    /// A `Vec<Step>` of that game.
    steps: Option<Box<dyn Any + Send>>,
}

impl Journal {
    pub(super) fn note(&mut self, append: &Append) {
        self.records.extend(append.result.as_ref().map(|result| result.summary.record));
        let made = append.listing.as_ref().filter(|_| append.first_seq == 1);
        let new = || made.map(|listing| History { kind: listing.summary.charter.kind.clone(), steps: None });
        if let Some(History { kind, steps }) = self.rooms.entry(append.room).or_insert_with(new) {
            with_game(kind, Noting { append, steps, searchers: &mut self.searchers }).unwrap();
        }
    }

    pub(super) fn note_owner(&mut self, room: RoomCode, run: usize) {
        self.owners.insert(room, run);
    }

    pub(super) fn check_owner(&self, room: RoomCode, writer: usize) {
        let is_audited = self.rooms.get(&room).is_some_and(Option::is_some);
        assert!(!is_audited || self.owners[&room] == writer, "a former owner wrote to {room}");
    }

    pub(super) fn ignore(&mut self, room: RoomCode) {
        self.rooms.insert(room, None);
    }

    pub(super) fn history<G: Game>(&self, room: RoomCode) -> &[Step<G>] {
        let history = self.rooms[&room].as_ref().expect("the room was made in this test");
        history.steps.as_ref().unwrap().downcast_ref::<Vec<Step<G>>>().unwrap()
    }

    pub(super) fn rooms(&self) -> impl Iterator<Item = RoomCode> {
        self.rooms.keys().copied()
    }

    /// Whether a billiards match has started with this searcher in it.
    pub(super) fn has_played(&self, id: PlayerId) -> bool {
        let mut steps = self.rooms().flat_map(|room| self.history::<Match>(room));
        steps.any(|(_, state)| state.game().is_some() && state.player(id).is_some())
    }

    /// Checks a client's state, and the event that led to it.
    pub(super) fn confirm<G: Game>(&self, state: &RoomState<G>, event: Option<&Event<G>>) {
        let (early, room) = ("announced before it was durable", state.charter.code);
        if self.rooms.get(&room).expect(early).is_none() {
            return;
        }
        let (stored_event, stored_state) = self.history::<G>(room).get(state.seq as usize - 1).expect(early);
        assert_eq!(event.unwrap_or(stored_event), stored_event, "a client's history is not the stored one");
        assert_eq!(state, stored_state, "a client's state is not the stored one");
    }
}

struct Noting<'a> {
    append: &'a Append,
    steps: &'a mut Option<Box<dyn Any + Send>>,
    searchers: &'a mut BTreeMap<PlayerId, RoomCode>,
}

impl WithGame for Noting<'_> {
    type Output = ();

    fn run<G: Game>(self) {
        let steps = self.steps.get_or_insert_with(|| Box::new(Vec::<Step<G>>::new()));
        let (history, events) =
            (steps.downcast_mut::<Vec<Step<G>>>().unwrap(), decode::<G>(&self.append.events));
        if let Some((by, (_, state))) = events[0].by.zip(history.last()) {
            let last_n = state.player(by.player).expect("a command comes from a player").last_n;
            assert!(by.n > last_n, "a command acted twice: {by:?}");
        }
        for event in events {
            let mut state = match (history.last(), &event.change) {
                (Some((_, state)), _) => state.clone(),
                (None, Change::Room(RoomEvent::Created { charter, rules })) => {
                    RoomState::new(charter.clone(), rules.clone())
                }
                (None, _) => panic!("a room begins with {event:?}"),
            };
            replay(&mut state, &event);
            assert!(state.players.is_sorted_by(|a, b| a.seat < b.seat), "two players share a seat");
            match &event.change {
                _ if !state.charter.policy().is_matchmade => {}
                Change::Room(RoomEvent::Joined { player }) => {
                    let other = self.searchers.insert(player.id, self.append.room);
                    assert_eq!(other, None, "{} is seated twice", player.name);
                }
                Change::Room(RoomEvent::Left { player, .. }) => drop(self.searchers.remove(player)),
                Change::Room(RoomEvent::Started { .. }) => check_quick_lineup(&state),
                _ => {}
            }
            history.push((event, state));
        }
    }
}

fn check_quick_lineup<G: Game>(state: &RoomState<G>) {
    let side_of = |seat| state.charter.seating.side_of(seat);
    for player in &state.players {
        for other in state.players.iter().filter(|other| other.id != player.id) {
            assert!(player.member.is_none() || player.member != other.member, "a member plays themselves");
            let are_partners = side_of(player.seat) == side_of(other.seat);
            assert!(
                player.pair.is_none() || are_partners == (player.pair == other.pair),
                "friends are parted"
            );
        }
    }
}

/// Applies an event that must follow with no gap, and come out the same when worked out again.
pub(super) fn replay<G: Game>(state: &mut RoomState<G>, event: &Event<G>) {
    assert_eq!(state.check(event), Check::Agrees, "event {} does not replay", event.seq);
    state.apply(event);
}

pub(super) fn decode<G: Game>(stored: &[bytes::Bytes]) -> Vec<Event<G>> {
    stored.iter().map(|bytes| Encoding::MessagePack.decode(bytes).unwrap()).collect()
}

/// Panics wherever `carom verify` would not exit with 0.
pub(super) fn verify<G: Game>(record: &[Event<G>]) -> RoomState<G> {
    let mut replay = Replay::default();
    for event in record {
        let other_physics = replay.step(event).expect("a record verifies");
        assert_eq!(other_physics, None, "event {} could not be replayed", event.seq);
    }
    replay.finish().expect("a record is whole")
}
