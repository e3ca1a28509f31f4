//! The audit of an evening: the tournaments' stored log, held against the journal of the rooms.

use std::collections::{BTreeMap, BTreeSet};

use carom_shared::carom::Match;
use carom_shared::club::{Pairing, PairingStatus, TournamentId};
use carom_shared::room::{Phase, RoomCode};
use serde_json::{Value, json};

use super::attendee::Venue;
use crate::store::sql;
use crate::tests::journal::{Journal, State};
use crate::tournament::{Event, Tournament};

pub(super) type Tournaments = BTreeMap<TournamentId, Tournament>;

/// `absentee` is the one member who never comes. Gives the tournaments as the log has them.
pub(super) async fn audit(venue: &Venue, absentee: &str) -> Tournaments {
    let disk = &venue.nodes[0].disk;
    let log = disk
        .store
        .tables
        .select(sql!("SELECT number, tournament, events FROM tournament_log ORDER BY number"));
    let log: Vec<(u64, TournamentId, String)> = serde_json::from_value(json!(log.await.unwrap())).unwrap();
    let counted = disk.store.tables.select(sql!("SELECT record FROM played")).await.unwrap().len();
    let journal = disk.journal.lock();
    assert_eq!(counted, journal.records.len(), "each match counts once for its members");

    let (mut tournaments, mut used) = (Tournaments::new(), BTreeSet::new());
    for (number, id, events) in log {
        let events: Vec<Event> = serde_json::from_str(&events).unwrap();
        let is_organisers = events.iter().any(|event| matches!(event, Event::Noted { .. }));
        let tournament = tournaments.entry(id).or_insert_with(|| Tournament::new(id));
        for event in events {
            match event {
                Event::Opened { call, room } => {
                    assert_eq!(last_state(&journal, room).charter.booking, Some(tournament.booking(call)));
                }
                Event::Voided { .. } => assert!(is_organisers, "a match lost its room"),
                Event::Settled { pairing, result } if !is_organisers => {
                    let mut matches = tournament.view(None).matches.into_iter();
                    let pairing = matches.find(|it| it.number as usize == pairing + 1).unwrap();
                    let room = pairing.room.unwrap_or_else(|| panic!("a second result for {pairing:?}"));
                    assert!(used.insert(room), "{room} gave two results");
                    check_result(venue, &pairing, &json!(result), last_state(&journal, room), absentee);
                }
                _ => {}
            }
            tournament.apply(number, &[event]);
        }
        check_nobody_is_called_twice(&tournaments);
    }

    let mut bookings = BTreeSet::new();
    for room in journal.rooms() {
        let state = last_state(&journal, room);
        let booking = state.charter.booking.unwrap();
        let was_withdrawn = tournaments[&booking.tournament.unwrap()].was_withdrawn(booking.call);
        assert!(was_withdrawn || used.contains(&room), "the result of {room} is lost");
        // A slow node may make a room for a call that has been withdrawn, but nobody is told of it.
        if !was_withdrawn || state.players.iter().any(|player| player.ready) {
            assert!(bookings.insert((booking.tournament, booking.call)), "{booking:?} had two rooms");
        }
    }
    venue.count("rooms", journal.rooms().count());
    tournaments
}

fn last_state(journal: &Journal, room: RoomCode) -> &State {
    &journal.history::<Match>(room).last().unwrap().1
}

fn check_result(venue: &Venue, pairing: &Pairing, result: &Value, room: &State, absentee: &str) {
    let absent_side = pairing.entrants.iter().position(|name| name.split(" + ").any(|it| it == absentee));
    if result["is_walkover"] == true {
        let absent_side = absent_side.unwrap_or_else(|| panic!("an outage gave a walkover in {pairing:?}"));
        assert_eq!(result["winner"], 1 - absent_side, "an outage cost a walkover in {pairing:?}");
        return venue.count("walkovers", 1);
    }
    let play = room.play.as_ref().filter(|_| room.phase == Phase::Finished).expect("its match has ended");
    let winner = play.outcome.as_ref().unwrap().winner.unwrap();
    assert_eq!((&result["winner"], &result["record"]), (&json!(winner), &json!(play.lineup.record)));
    let has_resigned = venue.resigned.lock().contains(&(room.charter.code, 1 - winner));
    assert!(has_resigned, "an outage forfeited {pairing:?}");
    venue.count("matches", 1);
}

fn check_nobody_is_called_twice(tournaments: &Tournaments) {
    let matches = tournaments.values().flat_map(|tournament| tournament.view(None).matches);
    let mut busy = BTreeSet::new();
    for pairing in matches.filter(|it| [PairingStatus::Called, PairingStatus::AtTable].contains(&it.status)) {
        for name in pairing.entrants.iter().flat_map(|entrant| entrant.split(" + ")) {
            assert!(busy.insert(name.to_owned()), "{name} is in two matches");
        }
    }
}
