//! Whatever happens to the server or its disk, an announced shot stays played, and played once.

use std::cell::Cell;

use carom_shared::Dice;
use carom_tests::{Carom, Encoding, RawSeat, TestServer, count_from, poll, tempdir};
use futures_util::future::join_all;
use tempfile::TempDir;

use crate::shooter::Shooter;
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
        assert_eq!(shooter.check_against(&server).await, 0, "shots went unannounced");
    }
    println!("{} shots through {restarts} restarts", shots.get());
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
