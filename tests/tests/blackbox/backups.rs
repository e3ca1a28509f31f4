//! Backups, on a schedule and by hand, and the manual's steps that restore one.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use carom_tests::{Encoding, RawSeat, Store, TestMember, TestServer, poll, tempdir};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::deployment::section;

const MADE: &str = "carom_backups_total";

/// Runs the commands under that heading of the manual, with `root` in place of `/var`, and says if they worked.
async fn follow(heading: &str, root: &Path, copy: &Path) -> bool {
    let steps = section(heading).split("```sh").nth(1).unwrap().split("```").next().unwrap();
    let steps = Vec::from_iter(steps.lines().filter(|line| !line.starts_with("copy="))).join("\n");
    let steps = steps.replace("/var/", &format!("{}/", root.display()));
    let script = format!("sudo() {{ \"$@\"; }}; systemctl() {{ :; }}; {steps}");
    Command::new("sh").args(["-ec", &script]).env("copy", copy).status().await.unwrap().success()
}

/// Oldest first.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

async fn await_more(server: &TestServer, metric: &str, more: f64) {
    let wanted = server.metric(metric).await.unwrap() + more;
    poll(metric, async || server.metric(metric).await >= Some(wanted)).await;
}

#[tokio::test]
async fn members_a_tournament_and_a_match_in_play_survive_the_loss_of_the_database() {
    let root = tempdir().unwrap();
    let (data, backups) = (root.path().join("lib/carom"), root.path().join("backups"));
    let database = data.join("carom.db");
    let flags = ["--database", database.to_str().unwrap(), "--backup-dir", backups.to_str().unwrap()];
    let mut server =
        TestServer::with_admin(&[&flags[..], &["--backup-every=1s", "--backup-keep=2"]].concat()).await;
    let [mina, joon] = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    mina.promote(&server).await;
    let record = mina.beat(&server, &joon, json!({})).await;
    let made = mina.send(&server, "POST /api/tournaments", json!({ "name": "Friday", "target": 10 })).await;
    let tournament = format!("/api/tournaments/{}", made.succeeded()["tournament"].as_str().unwrap());
    for act in [json!({ "type": "enter", "entrants": [["Mina"], ["Joon"]] }), json!({ "type": "start" })] {
        mina.send(&server, &format!("POST {tournament}/acts"), act).await.succeeded();
    }
    let called =
        async |server: &TestServer| server.get(&tournament, &[]).await.json()["matches"][0]["room"].take();
    poll("a call", async || called(&server).await.is_string()).await;
    let room = called(&server).await;
    let mut seats = RawSeat::pair(&server, Encoding::Json).await;
    seats[0].miss(1).await;
    let play = server.snapshot(seats[0].room()).await["play"]["game"].take();

    // The first of them may have been begun already.
    await_more(&server, MADE, 2.0).await;
    server.kill().await;
    let copies =
        Vec::from_iter(files_in(&backups).into_iter().filter(|file| file.extension().unwrap() == "db"));
    let newest = copies.last().unwrap();
    assert_eq!(
        [newest, &database, &data.join("carom.db-wal"), &backups].map(|it| it
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777),
        [0o600, 0o600, 0o600, 0o700]
    );
    files_in(&data).iter().for_each(|file| std::fs::remove_file(file).unwrap());
    assert!(follow("Restoring", root.path(), newest).await);

    let server = TestServer::with_admin(&flags).await;
    assert_eq!(server.snapshot(seats[0].room()).await["play"]["game"], play);
    let mut resumed = server.socket(Encoding::Json).await;
    let hello = json!({ "type": "resume", "room": seats[1].room(), "token": seats[1].token });
    assert_eq!(resumed.greet(hello).await["type"], "welcome");
    seats[1].socket = resumed;
    assert_eq!(seats[1].miss(2).await["type"], "event");
    TestMember::sign_in(&server, "Joon").await;
    assert_eq!(mina.ask(&server, "GET /api/members/Mina").await.json()["games"]["four-ball"]["wins"], 1);
    assert_eq!(mina.ask(&server, &format!("GET /api/matches/{record}")).await.status, 200);
    assert_eq!(called(&server).await, room);
    mina.sit(&server, json!({ "type": "join", "room": room })).await;
    // The newest copy is not a day old, so a start makes none.
    let dated = async || server.metric("carom_backup_timestamp_seconds").await > Some(1e9);
    poll("the newest copy's date", dated).await;
    assert_eq!(server.metric(MADE).await, Some(0.0));
}

#[tokio::test]
async fn a_copy_by_hand_is_restored_and_the_later_database_is_set_aside() {
    let root = tempdir().unwrap();
    let (database, backups) = (root.path().join("lib/carom/carom.db"), root.path().join("backups"));
    std::fs::create_dir(&backups).unwrap();
    let flags = ["--database", database.to_str().unwrap()];
    let mut server = TestServer::with_flags(&flags).await;
    let mut seats = RawSeat::pair(&server, Encoding::Json).await;
    let kept = seats[0].miss(1).await;
    assert!(follow("Backup", root.path(), Path::new("")).await);
    let later = seats[1].miss(2).await;
    server.kill().await;
    let check_holds = async |database: &Path, last: &Value| {
        let server = TestServer::with_flags(&["--database", database.to_str().unwrap()]).await;
        let room = server.snapshot(seats[0].room()).await;
        assert_eq!(room["play"]["game"]["position"]["turn"]["number"], last["game"]["next"]["number"]);
    };
    // A folder cannot be copied.
    assert!(!follow("Restoring", root.path(), &backups).await);
    assert!(follow("Restoring", root.path(), &files_in(&backups)[0]).await);
    check_holds(&database, &kept).await;
    let set_aside = Vec::from_iter(files_in(database.parent().unwrap()).into_iter().filter(|it| it.is_dir()));
    assert_eq!(set_aside.len(), 1, "the restore that failed moved nothing");
    check_holds(&set_aside[0].join("carom.db"), &later).await;
}

#[tokio::test]
async fn a_copy_that_cannot_be_written_is_counted_and_harms_nothing() {
    let (database, backups) = (Store::Sqlite.create().await, tempdir().unwrap());
    database.serve().await.stop().await;
    // Larger than the limit below, which the write-ahead log stays under.
    database.sql("CREATE TABLE padding AS SELECT zeroblob(3000000)").await;
    let (location, folder) = (database.location(), backups.path().to_str().unwrap());
    let flags = ["--database", &location, "--backup-dir", folder, "--backup-every=1s", "--backup-keep=1"];
    let server = TestServer::with_admin(&flags).await;
    let limit_files = async |bytes: &str| {
        let flags = [format!("--pid={}", server.pid()), format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(flags).status().await.unwrap().success());
    };
    poll("a first copy", async || server.metric(MADE).await >= Some(1.0)).await;
    limit_files("2000000").await;
    await_more(&server, "carom_backup_errors_total", 1.0).await;
    poll("only the good copy", async || files_in(backups.path()).len() == 1).await;
    let good = files_in(backups.path()).remove(0);
    assert!(good.metadata().unwrap().len() > 3_000_000);
    let mut seats = RawSeat::pair(&server, Encoding::Json).await;
    assert_eq!(seats[0].miss(1).await["type"], "event");
    assert_eq!(server.get("/healthz", &[]).await.status, 200);

    limit_files("unlimited").await;
    await_more(&server, MADE, 1.0).await;
    assert!(!good.exists() && server.stop().await.contains("no backup could be written"));
}

#[tokio::test]
async fn backups_that_cannot_be_made_are_refused_at_the_start() {
    for (flags, cause) in [
        ("--backup-dir a", ":memory: keeps nothing"),
        ("--backup-dir a --database postgres://127.0.0.1:1/carom", "pg_dump"),
        ("--backup-every 1h", "need --backup-dir"),
        ("--backup-dir a --backup-every 24", "with its unit"),
        ("--backup-dir a --backup-every 30M", "from 1s to 28d"),
        ("--backup-dir a --backup-keep 0", "--backup-keep"),
    ] {
        let log = TestServer::launch(&Vec::from_iter(flags.split(' ')), "info").await.unwrap_err();
        assert!(log.contains(cause), "{flags}: {log}");
    }
}
