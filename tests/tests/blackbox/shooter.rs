//! A player who shoots flat out and remembers everything, for tests that break the server meanwhile.

use std::cell::Cell;

use carom_client::{Client, Update, new_token};
use carom_shared::Dice;
use carom_shared::carom::{Match, MatchCommand, MatchEvent, Shot, Stroke};
use carom_shared::protocol::{Create, Entry, Guest};
use carom_shared::record::Replay;
use carom_shared::room::{Change, Command, Event, Phase, RecordId, RoomCommand, Seating};
use carom_tests::{Carom, TestServer, expect};

fn shot_of(event: &Event<Match>) -> Option<Shot> {
    if let Change::Game(MatchEvent::Shot(played)) = &event.change { Some(played.shot) } else { None }
}

/// Practises alone, so that a command sent twice would find its own turn again.
pub(crate) struct Shooter {
    client: Client<Match>,
    dice: Dice,
    sent: Vec<Shot>,
    announced: Vec<Event<Match>>,
    /// The numbers of the events that a snapshot stood in for, as it does if the store fails during a return.
    skipped: Vec<u64>,
    records: Vec<RecordId>,
}

impl Shooter {
    pub(crate) async fn enter(url: String, seed: u64) -> Self {
        let (mut create, mut guest) =
            (Create::new(new_token(), Seating::One), Guest::new("A".parse().unwrap()));
        (guest.bot, guest.ready) = (true, true);
        create.player = Some(guest);
        let client = Client::enter(&url.parse().unwrap(), Entry::Create(create)).await.unwrap();
        let (sent, announced, skipped, records) = Default::default();
        Self { client, dice: Dice::new(seed), sent, announced, skipped, records }
    }

    /// Shoots as soon as each answer comes, and resigns when the test is done.
    pub(crate) async fn play(&mut self, shots: &Cell<u32>, is_done: &Cell<bool>) {
        while !is_done.get() || self.client.state().phase != Phase::Finished || self.client.awaits_answer() {
            if let Some(command) = self.choose(is_done.get()) {
                self.client.send(command).unwrap();
            }
            match expect("an update", self.client.next()).await.unwrap() {
                Update::Event { event, .. } if shot_of(&event).is_some() => {
                    shots.set(shots.get() + 1);
                    self.announced.push(event);
                }
                Update::Resumed { skipped, .. } => {
                    let seq = self.client.state().seq;
                    self.skipped.extend(seq - skipped + 1..=seq);
                }
                Update::Refused { refusal, .. } => panic!("{refusal}"),
                _ => {}
            }
            self.records.extend(self.client.state().play.as_ref().map(|play| play.lineup.record));
            self.records.dedup();
        }
    }

    /// What it sent, what it was told and what is stored must be the same shots. Gives how many of them a
    /// snapshot stood in for.
    pub(crate) async fn check_against(self, server: &TestServer) -> usize {
        let mut stored = Vec::new();
        for record in self.records {
            let lines = server.get(&format!("/api/matches/{record}"), &[]).await.body;
            Carom::new("verify -").feed(&lines).await.succeeded();
            stored.extend(lines.lines().skip(1).map(|line| Replay::<Match>::read(line).unwrap()));
        }
        stored.retain(|event| shot_of(event).is_some());
        assert_eq!(stored.iter().filter_map(shot_of).collect::<Vec<_>>(), self.sent);
        stored.retain(|event| !self.skipped.contains(&event.seq));
        assert_eq!(stored, self.announced);
        assert_eq!(self.client.mismatches(), 0);
        self.sent.len() - self.announced.len()
    }

    fn choose(&mut self, is_done: bool) -> Option<Command<Match>> {
        let state = Some(self.client.state()).filter(|_| !self.client.awaits_answer())?;
        if state.phase == Phase::Finished {
            return Some(Command::Room(RoomCommand::Rematch));
        }
        let turn = state.game()?.position.turn?.number;
        if is_done {
            return Some(Command::Room(RoomCommand::Resign));
        }
        let shot = Shot::nearest(self.dice.below(360_000).into(), 200, 0, 0, Stroke::Normal);
        self.sent.push(shot);
        Some(Command::Game(MatchCommand::Shoot { turn, shot }))
    }
}
