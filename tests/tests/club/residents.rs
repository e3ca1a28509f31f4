//! Bots that stay online, and challenges to them.

use carom_shared::protocol::FEATURES;
use carom_tests::{Encoding, RawSeat, TestMember, TestServer};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::reading::{each, fields};

on_each_store!(a_challenge_takes_one_place_however_often_it_is_sent);

async fn club(database: &str) -> (TestServer, TestMember, TestMember) {
    let server = TestServer::with_admin(&["--database", database]).await;
    let [mina] = TestMember::sign_up(&server, ["Mina"]).await;
    let robo = mina.add_bot(&server, "Robo").await;
    (server, mina, robo)
}

fn create(mut options: Value) -> Value {
    (options["type"], options["features"], options["player"]["name"]) =
        (json!("create"), json!(FEATURES), json!("A"));
    options
}

async fn guests_room(server: &TestServer, options: Value) -> RawSeat {
    RawSeat::enter(server, Encoding::Json, create(options)).await
}

fn to(room: &str) -> Value {
    json!({ "member": "robo", "room": room })
}

async fn online(server: &TestServer) -> Value {
    server.get("/api/bots", &[]).await.succeeded()
}

async fn a_challenge_takes_one_place_however_often_it_is_sent(database: &str) {
    let (server, mina, robo) = club(database).await;
    robo.reside(&server, json!({ "free": 2 })).await;
    let listed = fields(&online(&server).await["items"][0], "name owner free rating");
    assert_eq!(listed, json!(["Robo", "Mina", 2, null]));

    let (mut guest, member) =
        (guests_room(&server, json!({})).await, mina.sit(&server, create(json!({}))).await);
    let code = guest.room().to_owned();
    let taps = join_all([(); 4].map(|()| server.ask("POST /api/challenges", to(&code)))).await;
    assert!(taps.iter().all(|tap| tap.status == 204), "{taps:?}");
    assert_eq!(each(&online(&server).await, "free"), json!([1]));
    let taps =
        join_all([(); 4].map(|()| mina.send(&server, "POST /api/challenges", to(member.room())))).await;
    assert!(
        taps.iter().all(|tap| tap.status == 204),
        "the last place is not refused to its own taker: {taps:?}"
    );
    let (mut calls, mut rooms) = (robo.calls(&server).await, [&code, member.room()]);
    calls.sort();
    rooms.sort();
    assert_eq!(calls, rooms);
    assert_eq!(mina.ask(&server, "GET /api/me").await.json()["challenges"], json!([]));

    let third = guests_room(&server, json!({})).await;
    let busy = server.ask("POST /api/challenges", to(third.room())).await.json();
    assert_eq!(fields(&busy, "code message"), json!(["declined", "that bot is busy; try again soon"]));

    let _seat = robo.sit(&server, json!({ "type": "join", "room": code, "player": { "ready": true } })).await;
    guest.command(json!({ "room": { "type": "ready" } })).await;
    guest.socket.receive_where(|message| message["room"]["type"] == "started").await;
    server.ask("POST /api/challenges", to(&code)).await.succeeded();

    robo.ask(&server, "DELETE /api/me/residence").await.succeeded();
    assert_eq!(online(&server).await["items"], json!([]));
    assert_eq!(server.ask("POST /api/challenges", to(third.room())).await.outcome(), "members-only");
}

/// The bot's terms, the options of a member's room, and what she is told.
#[rustfmt::skip]
const CHALLENGES: &[(&str, &str, &str, &str)] = &[
    (r#"{"games": ["three-cushion"]}"#, "{}", "declined", "does not play four-ball"),
    (r#"{"games": ["three-cushion"]}"#, r#"{"rules": {"game": "three-cushion"}}"#, "ok", ""),
    (r#"{"games": []}"#, r#"{"rules": {"game": "three-cushion"}}"#, "declined", "does not play three-cushion"),
    (r#"{"most_scores": 5}"#, r#"{"player": {"setup": {"target": 60}}}"#, "declined", "at most 50"),
    (r#"{"most_scores": 5}"#, r#"{"player": {"setup": {"target": 50}}}"#, "ok", ""),
    (r#"{"least_clock_s": 30}"#, r#"{"rules": {"clock_s": 20}}"#, "declined", "at least 30 s"),
    (r#"{"least_clock_s": 30}"#, r#"{"rules": {"clock_s": 30}}"#, "ok", ""),
    (r#"{"least_clock_s": 30}"#, "{}", "ok", ""),
    (r#"{"members_only": true}"#, "{}", "ok", ""),
    (r#"{"free": 0}"#, "{}", "declined", "busy"),
    ("{}", r#"{"rated": true}"#, "declined", "no rated"),
    ("{}", r#"{"seating": "2v2"}"#, "not-allowed", "a room of two"),
    ("{}", r#"{"ai": [{"seat": 1, "level": "easy"}]}"#, "not-allowed", "a room of two"),
    ("{}", r#"{"kind": "building"}"#, "no-such-room", "no room of billiards"),
];

#[tokio::test]
async fn a_challenge_outside_the_bots_terms_is_told_why() {
    let (server, mina, robo) = club(":memory:").await;
    for (terms, options, code, cause) in CHALLENGES {
        robo.reside(&server, terms.parse().unwrap()).await;
        let seat = mina.sit(&server, create(options.parse().unwrap())).await;
        let answer = mina.send(&server, "POST /api/challenges", to(seat.room())).await;
        assert!(answer.outcome() == *code && answer.body.contains(cause), "{terms} {options}: {answer:?}");
        assert!(*code == "ok" || answer.json()["message_ko"].is_string(), "{answer:?}");
        let is_called = robo.calls(&server).await.iter().any(|room| room == seat.room());
        assert_eq!(is_called, *code == "ok", "{terms} {options}");
        server.admin(&format!("DELETE /rooms/{}", seat.room()), &[]).await.succeeded();
    }

    robo.reside(&server, json!({ "members_only": true })).await;
    let mut guest = guests_room(&server, json!({})).await;
    let refused = mina.send(&server, "POST /api/challenges", to(guest.room())).await;
    assert!(refused.body.contains("members only"), "it is who plays that counts: {refused:?}");
    robo.reside(&server, json!({})).await;
    guest.command(json!({ "room": { "type": "lock", "locked": true } })).await;
    assert_eq!(server.ask("POST /api/challenges", to(guest.room())).await.outcome(), "not-allowed");
    assert_eq!(server.ask("POST /api/challenges", to("7GQ2M4XD")).await.outcome(), "no-such-room");
}

#[tokio::test]
async fn bad_terms_are_refused_and_a_ban_or_a_deletion_takes_a_bot_off_the_list() {
    let (server, mina, robo) = club(":memory:").await;
    for (terms, code) in [
        (json!({ "games": ["snooker"] }), "out-of-range"),
        (json!({ "games": ["four-ball", "four-ball", "four-ball"] }), "out-of-range"),
        (json!({ "most_scores": 51 }), "out-of-range"),
        (json!({ "least_clock_s": 601 }), "out-of-range"),
        (json!({ "free": -1 }), "malformed"),
    ] {
        assert_eq!(
            robo.send(&server, "PUT /api/me/residence", terms.clone()).await.outcome(),
            code,
            "{terms}"
        );
    }
    assert_eq!(online(&server).await["items"], json!([]));

    let others = [mina.add_bot(&server, "Second").await, mina.add_bot(&server, "Third").await];
    join_all(others.iter().chain([&robo]).map(|bot| bot.reside(&server, json!({})))).await;
    server.admin("PUT /members/Second/ban", &[]).await.succeeded();
    mina.ask(&server, "DELETE /api/me/bots/Third").await.succeeded();
    assert_eq!(each(&online(&server).await, "name"), json!(["Robo"]));
    server.admin("PUT /members/Mina/ban", &[]).await.succeeded();
    assert_eq!(online(&server).await["items"], json!([]));
}
