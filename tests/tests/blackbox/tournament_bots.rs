//! `carom bot --tournament`.

use carom_tests::{Running, TestMember, TestServer, expect, poll, tempdir};
use serde_json::{Value, json};

use crate::tournament_commands::Evening;

fn play(evening: &Evening, member: &TestMember, flags: &str) -> Running {
    let words = format!("bot --tournament {} --level max --seed 1 --json {flags}", evening.id);
    evening.server.carom(&words).env("CAROM_KEY", &member.key).spawn()
}

async fn served(evening: &Evening) -> Value {
    evening.server.get(&format!("/api/tournaments/{}", evening.id), &[]).await.succeeded()
}

async fn start_with(evening: &Evening, entrants: usize) {
    poll("the bots to enter", async || served(evening).await["entrants"] == entrants).await;
    evening.organise("start").await.succeeded();
}

#[tokio::test]
async fn bots_play_a_round_robin_through_a_crash_under_the_default_limits() {
    let folder = tempdir().unwrap();
    let database = folder.path().join("carom.db");
    let flags = ["--admin-listen", "127.0.0.1:0", "--database", database.to_str().unwrap()];
    let mut evening = Evening::on(TestServer::with_flags(&flags).await, "--bots --target 20").await;
    let mut members = evening.bots(&["Ara", "Bom", "Chan"]).await;
    members.push(evening.organiser.clone());
    let mut bots = Vec::from_iter(members.iter().map(|member| play(&evening, member, "--pace-ms 50")));
    start_with(&evening, 4).await;
    assert_eq!(bots[0].read_json().await["type"], "shot");
    evening.server.restart("KILL").await;

    let mut ends = Vec::new();
    for bot in bots {
        let lines = bot.finish().await.succeeded().json_lines();
        ends.push(Vec::from_iter(lines.into_iter().filter(|line| line["type"] == "end")));
    }
    assert!(ends.iter().all(|ends| ends.len() == 3), "{ends:?}");
    let shown = evening.shown().await;
    assert_eq!((&shown["phase"], shown["matches"].as_array().unwrap().len()), (&json!("finished"), 6));
    for played in shown["matches"].as_array().unwrap() {
        assert!(played["walkover"] == false && played["record"].is_string(), "{played}");
    }
    let late = play(&evening, &members[0], "").finish().await.succeeded();
    assert!(late.stdout.is_empty() && late.stderr.contains("is over"), "{late:?}");
}

#[tokio::test]
async fn pairs_follow_a_call_that_is_made_again() {
    let flags = "--bots --pairs --format knock-out --target 10";
    let evening = Evening::on(TestServer::with_admin(&[]).await, flags).await;
    let members = evening.bots(&["Ara", "Bom", "Chan", "Duri"]).await;
    play(&evening, &members[0], "").finish().await.failed(5, "two names");
    evening.organise("add Chan+Duri").await.succeeded();
    let mut bots =
        vec![play(&evening, &members[0], "--partner Bom"), play(&evening, &members[1], "--partner Ara")];
    start_with(&evening, 2).await;
    let room_with_a_pair = async || {
        let called = served(&evening).await["matches"][0].take();
        Some(called["room"].clone()).filter(|_| called["come"].as_array().unwrap().contains(&json!(true)))
    };
    poll("a pair to come", async || room_with_a_pair().await.is_some()).await;
    let first_room = room_with_a_pair().await;
    evening.organise("replay 1 --reason wrong-table").await.succeeded();
    poll("it to come again", async || ![None, first_room.clone()].contains(&room_with_a_pair().await)).await;

    bots.extend(members[2..].iter().map(|member| play(&evening, member, "")));
    for bot in bots {
        assert_eq!(bot.finish().await.succeeded().json_lines().pop().unwrap()["targets"], json!([20, 20]));
    }
    assert!(evening.shown().await["matches"][0]["record"].is_string());
}

#[cfg(unix)]
#[tokio::test]
async fn an_interrupted_bot_keeps_its_seat_and_a_cancellation_ends_the_others() {
    let evening = Evening::on(TestServer::with_admin(&[]).await, "--bots --target 30 --twice").await;
    let members = evening.bots(&["Ara", "Bom"]).await;
    let slow = |index: usize| play(&evening, &members[index], "--pace-ms 600000");
    let (first, second) = (slow(0), slow(1));
    start_with(&evening, 2).await;
    poll("the match to start", async || served(&evening).await["matches"][0]["status"] == "playing").await;
    let room = served(&evening).await["matches"][0]["room"].take();
    first.signal("INT").await;
    first.finish().await.failed(130, "interrupted");
    assert_eq!(evening.server.snapshot(room.as_str().unwrap()).await["phase"], "playing");

    let first = slow(0);
    evening.organise("cancel").await.succeeded();
    for bot in [first, second] {
        assert!(bot.finish().await.succeeded().stderr.contains("was cancelled"));
    }
}

#[tokio::test]
async fn an_address_that_has_used_up_its_hellos_can_still_answer_a_call() {
    let server =
        TestServer::with_flags(&["--admin-listen", "127.0.0.1:0", "--max-hellos-per-address", "1"]).await;
    let evening = Evening::on(server, "--bots --target 10").await;
    evening.bots(&["Ara"]).await;
    evening.organise("add Mina Ara").await.succeeded();
    start_with(&evening, 2).await;
    poll("the call", async || served(&evening).await["matches"][0]["room"].is_string()).await;
    let room = served(&evening).await["matches"][0]["room"].take();
    let answer = async |room: &Value| {
        let hello = evening.organiser.hello(json!({ "type": "join", "room": room }));
        evening.server.greet(hello, &[]).await.1
    };
    let guessing = async { while answer(&json!("7GQ2M4XD")).await["code"] != "too-fast" {} };
    expect("the limit on hellos", guessing).await;
    for _ in 0..5 {
        assert_eq!(answer(&room).await["type"], "welcome");
    }
}
