//! `carom bot --stay` and `carom ladder`.

use std::collections::VecDeque;

use carom_tests::{Carom, Encoding, Fate, Proxy, RawSeat, TestMember, TestServer, Way, poll, tempdir};
use serde_json::{Value, json};

use crate::member_commands::says;

/// Prepares Robot, which is Mina's. `words` may end in `--engine`.
pub(crate) async fn robot(server: &TestServer) -> impl Fn(&str) -> Carom + use<> {
    let [owner] = TestMember::sign_up(server, ["Mina"]).await;
    let (key, url) = (owner.add_bot(server, "Robot").await.key, server.url());
    move |words| Carom::at(&url, &format!("bot --stay --json {words}")).env("CAROM_KEY", &key)
}

/// None if it is not online.
pub(crate) async fn has_free(server: &TestServer, places: Option<u64>) {
    let free = async || server.get("/api/bots", &[]).await.succeeded()["items"][0]["free"].as_u64();
    poll("the bot's places", async || free().await == places).await;
}

/// A guest's room of four-ball to one score, in which the guest opens.
async fn challenger(server: &TestServer, is_ready: bool) -> RawSeat {
    let player = json!({ "name": "Guest", "ready": is_ready, "setup": { "target": 10 } });
    let seat = RawSeat::enter(server, Encoding::Json, json!({ "type": "create", "player": player })).await;
    server.ask("POST /api/challenges", json!({ "member": "Robot", "room": seat.room() })).await.succeeded();
    seat
}

async fn hears(seat: &mut RawSeat, change: &str) -> Value {
    seat.socket.receive_where(|message| message["room"]["type"] == change).await["room"].take()
}

#[tokio::test]
async fn it_plays_two_at_once_outlasts_its_engine_and_finishes_on_a_signal() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let mark = folder.path().join("crashed").display().to_string();
    let engine = format!("[ -e {mark} ] && exec carom solve; read -r _; touch {mark}; exit 2");
    let mut bot = robot(&server).await("--at-once 2 --engine").arg(engine).spawn();
    has_free(&server, Some(2)).await;
    let mut first = challenger(&server, true).await;
    hears(&mut first, "started").await;
    first.miss(1).await;
    first.socket.receive_where(|message| message["game"]["type"] == "passed").await;
    let mut second = challenger(&server, true).await;
    hears(&mut second, "started").await;
    has_free(&server, Some(0)).await;

    second.miss(1).await;
    let end = bot.read_json().await;
    let wanted = json!({
        "type": "end", "for": "challenge", "room": second.room(), "record": end["record"],
        "players": ["Guest", "Robot"], "own_side": 1, "winner": 1, "scores": [0, 10], "mismatches": 0,
    });
    assert_eq!(end, wanted);
    second.command(json!({ "room": { "type": "rematch" } })).await;
    hears(&mut second, "started").await;
    second.command(json!({ "room": { "type": "leave" } })).await;
    assert_eq!(bot.read_json().await["room"], second.room());
    has_free(&server, Some(1)).await;

    bot.signal("TERM").await;
    has_free(&server, None).await;
    assert_eq!(server.snapshot(first.room()).await["phase"], "playing");
    first.miss(3).await;
    let finished = bot.finish().await.succeeded();
    assert_eq!(finished.json_lines()[0]["scores"], json!([0, 10]));
    assert!(finished.stderr.contains("Turn 2 is passed"), "{finished:?}");
}

#[tokio::test]
async fn an_engine_that_never_survives_a_turn_ends_it() {
    let server = TestServer::start().await;
    let bot = robot(&server).await("--engine").arg("read -r _; exit 1").spawn();
    has_free(&server, Some(4)).await;
    let mut guest = challenger(&server, true).await;
    hears(&mut guest, "started").await;
    for turn in [1, 3] {
        guest.miss(turn).await;
        guest.socket.receive_where(|message| message["game"]["type"] == "passed").await;
    }
    guest.miss(5).await;
    bot.finish().await.failed(1, "each of its first 3 turns: the engine crashed (exit status: 1)");
    has_free(&server, None).await;
}

/// Keeps back all from a match's start until the client next gives a command. A pong carries each message on.
fn start_heard_late() -> impl FnMut(Way, &mut Value) -> Fate {
    let (mut kept, mut is_released) = (VecDeque::new(), false);
    move |way, message| {
        if way == Way::ToServer || kept.is_empty() && message["room"]["type"] != "started" {
            is_released |= message["type"] == "command" && !kept.is_empty();
            return Fate::Pass;
        }
        if message["type"] != "pong" {
            kept.push_back(message.take());
        } else if is_released {
            *message = kept.pop_front().unwrap();
            return Fate::Pass;
        }
        Fate::Answer(json!({ "type": "ping" }))
    }
}

#[tokio::test]
async fn a_signal_that_crosses_the_start_of_a_match_resigns_nothing() {
    let server = TestServer::start().await;
    let proxy = Proxy::start(&server, start_heard_late()).await;
    let [owner] = TestMember::sign_up(&server, ["Mina"]).await;
    let key = owner.add_bot(&server, "Robot").await.key;
    let bot = proxy.carom("bot --stay --json --level max --seed 1").env("CAROM_KEY", key).spawn();
    has_free(&server, Some(4)).await;
    let mut guest = challenger(&server, true).await;
    hears(&mut guest, "started").await;
    bot.signal("TERM").await;
    has_free(&server, None).await;
    guest.miss(1).await;
    assert_eq!(bot.finish().await.succeeded().json_lines()[0]["scores"], json!([0, 10]));
}

#[tokio::test]
async fn it_returns_to_its_match_after_its_own_restart_and_the_servers() {
    let folder = tempdir().unwrap();
    let mut server =
        TestServer::with_flags(&["--database", folder.path().join("carom.db").to_str().unwrap()]).await;
    let robot = robot(&server).await;
    let bot = robot("--level max --seed 1").spawn();
    has_free(&server, Some(4)).await;
    let mut guest = challenger(&server, true).await;
    hears(&mut guest, "started").await;
    bot.signal("INT").await;
    has_free(&server, None).await;
    bot.signal("TERM").await;
    bot.finish().await.failed(130, "interrupted");

    let mut bot = robot("--level max --seed 1").spawn();
    has_free(&server, Some(3)).await;
    server.restart("KILL").await;
    let resume = json!({ "type": "resume", "room": guest.room(), "token": guest.token });
    (guest.socket, _) = server.greet(resume, &[]).await;
    guest.miss(1).await;
    assert_eq!(bot.read_json().await["scores"], json!([0, 10]));
    hears(&mut challenger(&server, true).await, "started").await;
}

#[tokio::test]
async fn it_follows_the_challengers_target_within_its_terms() {
    let server = TestServer::start().await;
    let _bot = robot(&server).await("--most-scores 2 --game four-ball --least-clock-s 20").spawn();
    has_free(&server, Some(4)).await;
    let online = server.carom("ladder --online").run().await;
    says(online, &["Robot Mina - 4 four-ball, to 2 scoring shots; no clock under 20 s"]);
    let mut guest = challenger(&server, false).await;
    assert_eq!(hears(&mut guest, "joined").await["player"]["setup"]["target"], 10);
    assert_eq!(hears(&mut guest, "ready").await["ready"], true);

    let target = |points: u32| json!({ "room": { "type": "setup", "setup": { "target": points } } });
    guest.command(target(30)).await;
    assert_eq!(hears(&mut guest, "ready").await["ready"], false);
    guest.command(target(20)).await;
    assert_eq!(hears(&mut guest, "setup").await["setup"]["target"], 20);
    assert_eq!(hears(&mut guest, "ready").await["ready"], true);
    guest.command(json!({ "room": { "type": "rules", "rules": { "clock_s": 10 } } })).await;
    let chat = guest.socket.receive_where(|message| message["type"] == "chat").await;
    assert!(chat["text"].as_str().unwrap().ends_with("at least 20 s."), "{chat}");
}

#[tokio::test]
async fn an_idle_challenger_does_not_keep_a_place() {
    let server = TestServer::start().await;
    let _bot = robot(&server).await("--at-once 2 --idle-s 1").spawn();
    has_free(&server, Some(2)).await;
    let mut guests = [challenger(&server, false).await, challenger(&server, true).await];
    for guest in &mut guests {
        hears(guest, "left").await;
    }
    has_free(&server, Some(2)).await;
}

#[tokio::test]
async fn it_gets_a_rating_on_the_ladder() {
    let server = TestServer::with_flags(&["--ladder-matches-per-hour", "3600"]).await;
    let robot = robot(&server).await;
    robot("--ladder --engine no-such-engine").run().await.failed(1, "cannot be started");
    let passing = "while read -r _; do echo null; done";
    let mut bot = robot("--ladder --no-challenges --at-once 1 --engine").arg(passing).spawn();
    let end = bot.read_json().await;
    assert_eq!(end["for"], "ladder");
    let ladder = async || server.carom("ladder").run().await;
    poll("a rating", async || ladder().await.stdout.contains("Robot")).await;
    says(ladder().await, &["Robot Mina", " ± ", "fixed mark", "3600 matches an hour: three-cushion to 15"]);
    let replay = format!("{}/m/{}", server.url(), end["record"].as_str().unwrap());
    says(server.carom("ladder --matches Robot").run().await, &["Robot (-", &replay]);
}
