//! The pure machine, driven as the director drives it, with no store and no rooms.

use std::collections::BTreeSet;

use carom_shared::club::{self, Acted, MemberId, Pairing, ScoreLine, TournamentPhase};
use carom_shared::protocol::Refusal;
use carom_shared::room::{RecordId, RoomCode};
use serde_json::{Value, from_value, json};

use crate::booking::{Finding, Sitter};
use crate::club::BookedResult;
use crate::tests::rig::with;
use crate::tournament::{Applicant, Application, Event, Facts, Player, Tournament, checked_terms};

pub(super) struct Evening {
    pub(super) tournament: Tournament,
    /// As the store has it.
    log: Vec<String>,
}

/// A name of up to four letters is its own id.
pub(super) fn id_of(name: &str) -> MemberId {
    name.bytes().fold(0, |id, byte| id << 8 | MemberId::from(byte))
}

/// The later a name is in the alphabet, the better its lot.
fn lot_of(name: &str) -> u32 {
    u32::MAX - id_of(name) as u32
}

fn player(name: &str) -> Player {
    Player {
        member: id_of(name),
        name: name.parse().unwrap(),
        is_bot_account: false,
        strength: 0.5,
        target: 0,
    }
}

pub(super) fn line(scoring_shots: u32, innings: u32, high_run: u32) -> ScoreLine {
    filled!(ScoreLine { score: 10 * scoring_shots, scoring_shots, innings, high_run })
}

impl Evening {
    /// Started, with entrants who are named for their seeds.
    pub(super) fn of(count: usize, terms: Value) -> Self {
        let mut evening = Self::entered(terms, (1..=count).map(|seed| seed.to_string()));
        evening.act(&json!({"type": "start"})).unwrap();
        evening
    }

    pub(super) fn entered(terms: Value, names: impl Iterator<Item = String>) -> Self {
        let terms = from_value(with(json!({"name": "Friday", "seeding": "entry", "target": 100}), terms));
        let mut evening = Self { tournament: Tournament::new(RoomCode::from_bits(0)), log: Vec::new() };
        evening
            .store(&[Event::Made { terms: Box::new(checked_terms(terms.unwrap()).unwrap()), at_unix_s: 0 }]);
        let entry =
            |name: String| Event::Entered { players: vec![player(&name)], lot: lot_of(&name), by: None };
        evening.store(&Vec::from_iter(names.map(entry)));
        evening
    }

    pub(super) fn store(&mut self, events: &[Event]) {
        if !events.is_empty() {
            self.log.push(json!(events).to_string());
            self.tournament.apply(self.log.len() as u64, events);
        }
    }

    pub(super) fn view(&self) -> club::Tournament {
        self.tournament.view(None)
    }

    pub(super) fn decide(&self, act: &Value, undoing: Vec<u32>) -> Result<(Vec<Event>, Acted), Refusal> {
        let application = |names: &Value| {
            let name = names[0].as_str().unwrap();
            Application { row: None, applicants: vec![Applicant::Member(player(name))], lot: lot_of(name) }
        };
        let applications = act["entrants"].as_array().into_iter().flatten().map(application).collect();
        let facts = Facts { handicap_innings: 30, applications, undoing, ..Facts::default() };
        self.tournament.decide(&from_value(act.clone()).unwrap(), &facts)
    }

    /// Asks first, as a client does, and then agrees. Gives the matches that the act undid.
    pub(super) fn act(&mut self, act: &Value) -> Result<Vec<Pairing>, Refusal> {
        let (mut events, asked) = self.decide(act, Vec::new())?;
        assert_eq!(asked.done, asked.undoes.is_empty());
        if !asked.done {
            assert_eq!(events, [], "{act} did not wait for consent");
            let agreed;
            (events, agreed) = self.decide(act, asked.undoes.iter().map(|it| it.number).collect())?;
            assert!(agreed.done && agreed.undoes == asked.undoes);
        }
        self.store(&events);
        Ok(asked.undoes)
    }

    /// Closes the rooms that are unwanted, and opens those that are due.
    pub(super) fn call(&mut self) {
        self.store(&Vec::from_iter(self.tournament.stale_calls().map(|call| Event::Cleared { call })));
        self.store(&self.tournament.due_calls(BTreeSet::new()));
        let unopened = self.tournament.open_calls().filter(|open| open.room.is_none());
        let opened = unopened
            .map(|open| Event::Opened { call: open.call, room: RoomCode::from_bits(open.call.into()) });
        self.store(&Vec::from_iter(opened));
    }

    fn call_of(&self, pairing: &Pairing) -> u64 {
        let mut calls = self.tournament.open_calls();
        calls
            .find(|open| open.room == pairing.room)
            .unwrap_or_else(|| panic!("{pairing:?} is not called"))
            .call
    }

    fn result(&self, call: u64, winner: Option<u8>, sides: [ScoreLine; 2]) -> Option<Event> {
        let (booking, record) = (self.tournament.booking(call), RecordId::from_bits(call.into()));
        self.tournament.on_result(&BookedResult { booking, record, winner, sides })
    }

    pub(super) fn play(&mut self, pairing: &Pairing, winner: Option<u8>, sides: [ScoreLine; 2]) {
        let call = self.call_of(pairing);
        self.store(&[self.result(call, winner, sides).unwrap()]);
        assert_eq!(self.result(call, winner, sides), None, "a result counts twice");
    }

    pub(super) fn find(&mut self, pairing: &Pairing, finding: Finding) {
        self.store(self.tournament.on_finding(self.call_of(pairing), finding).as_slice());
    }

    /// Plays all that is left, and gives who sat in each room. `winner` picks a side by those names.
    pub(super) fn play_out(&mut self, mut winner: impl FnMut(&[String; 2]) -> u8) -> Vec<[String; 2]> {
        let mut meetings = Vec::new();
        while self.tournament.phase() != TournamentPhase::Finished {
            self.call();
            let (mut results, mut seated) = (Vec::new(), BTreeSet::new());
            for open in self.tournament.open_calls() {
                let seats = self.tournament.bill(open).seats;
                let names = [0, 1].map(|seat| match &seats[seat].0 {
                    Sitter::Member { name, .. } => name.to_string(),
                    Sitter::Ai(_) => panic!("a tournament seats the AI"),
                });
                assert!(names.iter().all(|name| seated.insert(name.clone())), "{names:?} are in two matches");
                results.extend(self.result(open.call, Some(winner(&names)), [line(5, 10, 2); 2]));
                meetings.push(names);
            }
            assert!(!results.is_empty(), "it is stuck: {:?}", self.view());
            self.store(&results);
        }
        meetings
    }

    pub(super) fn assert_replays(&self) {
        let mut replayed = Tournament::new(self.tournament.id);
        for (events, version) in self.log.iter().zip(1..) {
            replayed.apply(version, &serde_json::from_str::<Vec<Event>>(events).unwrap());
        }
        assert!(replayed == self.tournament, "the stored events give another state");
    }
}
