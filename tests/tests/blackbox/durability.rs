//! Whatever happens to the server or its disk, an announced shot stays played, and played once.

use std::cell::Cell;

use carom_cli::{Client, Update, new_token};
use carom_shared::Dice;
use carom_shared::carom::{Match, MatchCommand, MatchEvent, Shot, Stroke};
use carom_shared::protocol::{Create, Entry, Guest};
use carom_shared::record::Replay;
use carom_shared::room::{Change, Command, Event, Phase, RecordId, RoomCommand, RoomEvent, Seating};
use carom_tests::{Carom, Encoding, RawSeat, TestServer, count_from, expect, poll, tempdir};
use futures_util::future::join_all;
use tempfile::TempDir;

use crate::transcript::Transcript;

const ROOMS: u64 = 32;

fn database_in(folder: &TempDir) -> String {
    folder.path().join("carom.db").display().to_string()
}

async fn server_in(folder: &TempDir) -> TestServer {
    TestServer::with_admin(&["--database", &database_in(folder)]).await
}

#[tokio::test]
async fn a_2v2_survives_three_kills() {
    const MATCH: &str = "--targets 30+50,40+60 --level hard --seed 7";
    let folder = tempdir().unwrap();
    let (mut server, record) = (server_in(&folder).await, folder.path().join("match.jsonl"));
    let mut bots = server.carom(&format!("bots --json {MATCH} --pace-ms 50 --save")).arg(&record).spawn();
    let mut early = String::new();
    for _ in 0..3 {
        early.extend([bots.read_line().await, bots.read_line().await]);
        server.restart("KILL").await;
    }
    let mut finished = bots.finish().await;
    finished.stdout.insert_str(0, &early);
    assert_eq!(Transcript::of(finished).shots, Transcript::of_bots(&server, MATCH).await.shots);
    Carom::new("verify").arg(&record).run().await.succeeded();
    assert!(std::fs::read_to_string(record).unwrap().contains("reloaded"));
}

#[tokio::test]
async fn kills_under_load_lose_no_announced_shot_and_play_none_twice() {
    restart_under_load("KILL", count_from("CAROM_TEST_KILLS", 4)).await;
}

#[tokio::test]
async fn sigterm_during_shots_is_a_clean_stop_that_clients_resume_from() {
    restart_under_load("TERM", 2).await;
}

async fn restart_under_load(signal: &str, restarts: u64) {
    let folder = tempdir().unwrap();
    let (mut server, shots, is_done) = (server_in(&folder).await, Cell::new(0), Cell::new(false));
    let mut shooters = join_all((0..ROOMS).map(|seed| Shooter::enter(server.url(), seed))).await;
    let restarting = async {
        let mut dice = Dice::new(restarts);
        for _ in 0..restarts {
            let due = shots.get() + 200 + dice.below(200);
            poll("more shots", async || shots.get() >= due).await;
            assert_eq!(server.restart(signal).await.success(), signal == "TERM");
        }
        is_done.set(true);
    };
    tokio::join!(restarting, join_all(shooters.iter_mut().map(|shooter| shooter.play(&shots, &is_done))));

    for shooter in shooters {
        let mut stored = Vec::new();
        for record in shooter.records {
            let lines = server.get(&format!("/api/matches/{record}"), &[]).await.body;
            stored.extend(lines.lines().skip(1).map(|line| Replay::<Match>::read(line).unwrap()));
        }
        stored.retain(|event| shot_of(event).is_some());
        assert_eq!(stored, shooter.announced);
        assert_eq!(stored.iter().filter_map(shot_of).collect::<Vec<_>>(), shooter.sent);
        assert_eq!(shooter.client.mismatches(), 0);
    }
    println!("{} shots through {restarts} restarts", shots.get());
}

fn shot_of(event: &Event<Match>) -> Option<Shot> {
    if let Change::Game(MatchEvent::Shot(played)) = &event.change { Some(played.shot) } else { None }
}

/// Practises alone, so that a command sent twice would find its own turn again.
struct Shooter {
    client: Client<Match>,
    dice: Dice,
    sent: Vec<Shot>,
    announced: Vec<Event<Match>>,
    records: Vec<RecordId>,
}

impl Shooter {
    async fn enter(url: String, seed: u64) -> Self {
        let (mut create, mut guest) =
            (Create::new(new_token(), Seating::One), Guest::new("A".parse().unwrap()));
        (guest.bot, guest.ready) = (true, true);
        create.player = Some(guest);
        let client = Client::enter(&url.parse().unwrap(), Entry::Create(create)).await.unwrap();
        Self { client, dice: Dice::new(seed), sent: Vec::new(), announced: Vec::new(), records: Vec::new() }
    }

    /// Shoots as soon as each answer comes, and resigns when the test is done.
    async fn play(&mut self, shots: &Cell<u32>, is_done: &Cell<bool>) {
        while !is_done.get() || self.client.state().phase != Phase::Finished || self.client.awaits_answer() {
            if let Some(command) = self.choose(is_done.get()) {
                self.client.send(command).unwrap();
            }
            match expect("an update", self.client.next()).await.unwrap() {
                Update::Event { event, .. } if shot_of(&event).is_some() => {
                    shots.set(shots.get() + 1);
                    self.announced.push(event);
                }
                Update::Event {
                    event: Event { change: Change::Room(RoomEvent::Ended { .. }), .. }, ..
                } => {
                    self.records.push(self.client.state().play.as_ref().unwrap().lineup.record);
                }
                Update::Refused { refusal, .. } => panic!("{refusal}"),
                _ => {}
            }
        }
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

/// A limit on the server's file size stands for the disk.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_refuses_a_shot_and_play_goes_on_after() {
    let folder = tempdir().unwrap();
    let mut server = server_in(&folder).await;
    let limit_files = |bytes: &str| {
        let flags = [format!("--pid={}", server.pid()), format!("--fsize={bytes}:")];
        assert!(std::process::Command::new("prlimit").args(flags).status().unwrap().success());
    };
    let mut seats = RawSeat::pair(&server, Encoding::Json).await;
    let before = server.snapshot(seats[0].room()).await;

    // Part of the commit still fits.
    limit_files(&(std::fs::metadata(database_in(&folder) + "-wal").unwrap().len() + 1000).to_string());
    let refused = seats[0].miss(1).await;
    assert!(refused["code"] == "unavailable" && refused["retry_after_ms"].is_u64(), "{refused}");
    assert_eq!(server.snapshot(seats[0].room()).await, before);
    let health = server.get("/healthz", &[]).await;
    assert!(health.status == 503 && health.body.contains("disk"), "{health:?}");
    assert!(
        server.metric("carom_store_errors_total").await >= Some(1.0),
        "the shot, and each retry of the room since"
    );

    limit_files("unlimited");
    let shot = seats[0].miss(1).await;
    assert_eq!(shot["game"]["turn"], 1, "the refused shot used no turn up");
    assert_eq!(server.get("/healthz", &[]).await.status, 200);
    server.restart("KILL").await;
    assert_eq!(
        server.snapshot(seats[0].room()).await["play"]["game"]["position"]["turn"],
        shot["game"]["next"]
    );
}

#[tokio::test]
async fn a_second_server_on_the_same_file_is_refused() {
    let folder = tempdir().unwrap();
    let first = server_in(&folder).await;
    let log = TestServer::launch(&["--database", &database_in(&folder)], "info").await.unwrap_err();
    assert!(log.contains("another carom-server is using it") && log.contains(&database_in(&folder)), "{log}");
    assert_eq!(RawSeat::pair(&first, Encoding::Json).await[0].miss(1).await["game"]["type"], "shot");
}
