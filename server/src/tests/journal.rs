//! The auditor's own copy of all that has become durable. It panics when an invariant is broken.

use std::collections::BTreeMap;

use carom_shared::carom::Match;
use carom_shared::game::Check;
use carom_shared::protocol::Encoding;
use carom_shared::record::Replay;
use carom_shared::room::{Change, Event, RecordId, RoomCode, RoomEvent, RoomState};

use crate::store::Append;

pub(super) type State = RoomState<Match>;
/// An event, and the state after it.
type Step = (Event<Match>, State);

#[derive(Debug, Default)]
pub(super) struct Journal {
    /// None for a room that was stored before the journal began.
    rooms: BTreeMap<RoomCode, Option<Vec<Step>>>,
    pub(super) records: Vec<RecordId>,
}

impl Journal {
    pub(super) fn note(&mut self, append: &Append) {
        self.records.extend(append.result.as_ref().map(|result| result.summary.record));
        let history = self.rooms.entry(append.room).or_insert_with(|| (append.first_seq == 1).then(Vec::new));
        let Some(history) = history else { return };
        let events = decode(&append.events);
        if let Some((by, (_, state))) = events[0].by.zip(history.last()) {
            let last_n = state.player(by.player).expect("a command comes from a player").last_n;
            assert!(by.n > last_n, "a command acted twice: {by:?}");
        }
        for event in events {
            let mut state = match (history.last(), &event.change) {
                (Some((_, state)), _) => state.clone(),
                (None, Change::Room(RoomEvent::Created { charter, rules })) => {
                    State::new(charter.clone(), *rules)
                }
                (None, _) => panic!("a room begins with {event:?}"),
            };
            replay(&mut state, &event);
            assert!(state.players.is_sorted_by(|a, b| a.seat < b.seat), "two players share a seat");
            history.push((event, state));
        }
    }

    pub(super) fn history(&self, room: RoomCode) -> &[Step] {
        self.rooms[&room].as_deref().expect("the room was made in this test")
    }

    /// Checks a client's state, and the event that led to it.
    pub(super) fn confirm(&self, state: &State, event: Option<&Event<Match>>) {
        let early = "announced before it was durable";
        let Some(history) = self.rooms.get(&state.charter.code).expect(early) else { return };
        let (stored_event, stored_state) = history.get(state.seq as usize - 1).expect(early);
        assert_eq!(event.unwrap_or(stored_event), stored_event, "a client's history is not the stored one");
        assert_eq!(state, stored_state, "a client's state is not the stored one");
    }
}

/// Applies an event that must follow with no gap, and come out the same when worked out again.
pub(super) fn replay(state: &mut State, event: &Event<Match>) {
    assert_eq!(state.check(event), Check::Agrees, "event {} does not replay", event.seq);
    state.apply(event);
}

pub(super) fn decode(stored: &[bytes::Bytes]) -> Vec<Event<Match>> {
    stored.iter().map(|bytes| Encoding::MessagePack.decode(bytes).unwrap()).collect()
}

/// Panics wherever `carom verify` would not exit with 0.
pub(super) fn verify(record: &[Event<Match>]) -> State {
    let mut replay = Replay::default();
    for event in record {
        let other_physics = replay.step(event).expect("a record verifies");
        assert_eq!(other_physics, None, "event {} could not be replayed", event.seq);
    }
    replay.finish().expect("a record is whole")
}
