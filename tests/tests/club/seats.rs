//! What being a member changes in a room.

use carom_tests::{Encoding, RawSeat, TestMember, TestServer};
use serde_json::json;

use crate::reading::{closing_code, each, fields, four_ball, outcome, outcome_of_hello, outcome_of_message};

on_each_store! {
    a_member_finds_their_seat_from_another_device
    a_mute_follows_a_member_and_their_bots_and_a_ban_costs_the_match
}

async fn a_member_finds_their_seat_from_another_device(database: &str) {
    let server = TestServer::with_admin(&["--database", database]).await;
    let [mina, joon] = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    let ([mut on_phone, mut rival], _) = mina.face(&server, &joon, json!({})).await;
    let laptop = TestMember::sign_in(&server, "Mina").await;
    let rooms = async || laptop.ask(&server, "GET /api/me").await.json()["rooms"].take();
    let room = rooms().await[0].take();
    assert_eq!(fields(&room, "code phase"), json!([on_phone.room(), "playing"]));

    let mut on_laptop = laptop.sit(&server, json!({ "type": "join", "room": room["code"] })).await;
    assert_eq!(fields(&on_laptop.welcome, "player member"), json!([0, "Mina"]));
    assert_eq!(closing_code(&mut on_phone).await, "replaced");
    assert_eq!(on_laptop.miss(1).await["game"]["type"], "shot");
    on_laptop.command(json!({ "room": { "type": "leave" } })).await;
    rival.socket.receive_where(|message| message["room"]["type"] == "ended").await;
    assert_eq!(rooms().await, json!([]));
    assert_eq!(fields(&four_ball(&server, "Mina").await, "matches wins misses"), json!([1, 0, 1]));
}

#[tokio::test]
async fn a_guest_may_type_a_members_name_but_is_not_marked() {
    let server = TestServer::start().await;
    let [mina] = TestMember::sign_up(&server, ["Mina"]).await;
    let seat = mina.sit(&server, json!({ "type": "create" })).await;
    let join = json!({ "type": "join", "room": seat.room(), "member": 1, "player": { "name": "Mina", "member": 1 } });
    let guest = RawSeat::enter(&server, Encoding::Json, join).await;
    let players = guest.welcome["snapshot"]["players"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(players.iter().map(|it| fields(it, "name member"))),
        [json!(["Mina", 1]), json!(["Mina", null])]
    );
    assert!(guest.welcome["member"].is_null());
}

#[tokio::test]
async fn with_members_only_a_guest_can_watch_but_not_sit() {
    let server = TestServer::with_flags(&["--members-only"]).await;
    let [mina, joon] = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    let seat = mina.sit(&server, json!({ "type": "create" })).await;
    for (entry, for_a_guest) in
        [("create", "members-only"), ("quick", "members-only"), ("join", "members-only"), ("watch", "ok")]
    {
        let hello = json!({ "type": entry, "room": seat.room(), "player": { "name": "Guest" } });
        assert_eq!(outcome_of_hello(&server, hello.clone()).await, for_a_guest, "{entry}");
        assert_eq!(outcome_of_hello(&server, joon.hello(hello)).await, "ok", "{entry}");
    }
}

#[tokio::test]
async fn a_rated_room_refuses_whatever_would_keep_its_match_from_being_rated() {
    let server = TestServer::start().await;
    let [mina, joon] = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    let bot = joon.add_bot(&server, "Robo").await;
    let rated = json!({ "type": "create", "rated": true, "features": carom_shared::protocol::FEATURES });
    for (option, value) in [
        ("seating", json!("1")),
        ("ai", json!([{ "seat": 1 }])),
        ("rules", json!({ "take_back": true })),
        ("rules", json!({ "hints": true })),
    ] {
        let mut hello = mina.hello(rated.clone());
        hello[option] = value;
        assert_eq!(outcome_of_hello(&server, hello).await, "not-allowed", "{option}");
    }
    let mut host = mina.sit(&server, rated).await;
    let join = |player| json!({ "type": "join", "room": host.room(), "player": player });
    for (hello, code) in [
        (join(json!({ "name": "Guest" })), "members-only"),
        (joon.hello(join(json!({ "bot": true }))), "not-allowed"),
        (bot.hello(join(json!({}))), "not-allowed"),
    ] {
        assert_eq!(outcome_of_hello(&server, hello).await, code);
    }
    let to_ten = join(json!({ "setup": { "target": 10 } }));
    for command in [
        json!({ "type": "add-ai", "seat": 1 }),
        json!({ "type": "rules", "rules": { "take_back": true } }),
        json!({ "type": "rules", "rules": { "hints": true } }),
    ] {
        assert_eq!(outcome(&host.command(json!({ "room": command })).await), "not-allowed");
    }
    let mut second = joon.sit(&server, to_ten).await;
    assert_eq!(second.welcome["snapshot"]["players"][1]["setup"]["target"], 30);
    let to_fifty = json!({ "room": { "type": "setup", "setup": { "target": 50 } } });
    assert_eq!(outcome(&second.command(to_fifty.clone()).await), "not-allowed");
    assert_eq!(outcome(&host.command(to_fifty).await), "ok");
    assert_eq!(server.snapshot(host.room()).await["players"][1]["setup"]["target"], 50);
}

#[tokio::test]
async fn leaving_a_rated_match_loses_it_and_it_cannot_be_unrated_first() {
    let server = TestServer::start().await;
    let [mina, joon] = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    let ([mut leaver, mut stayer], _) = mina.face(&server, &joon, json!({ "rated": true })).await;
    assert_eq!(
        outcome(&leaver.command(json!({ "room": { "type": "rated", "rated": false } })).await),
        "wrong-phase"
    );
    leaver.command(json!({ "room": { "type": "leave" } })).await;
    stayer.socket.receive_where(|message| message["room"]["type"] == "ended").await;
    let ranking = server.get("/api/ranking?by=rating", &[]).await.json();
    assert_eq!(
        [each(&ranking, "name"), each(&ranking, "rating")],
        [json!(["Joon", "Mina"]), json!([1662, 1338])]
    );
}

async fn a_mute_follows_a_member_and_their_bots_and_a_ban_costs_the_match(database: &str) {
    let server = TestServer::with_admin(&["--database", database]).await;
    let [mina, joon] = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    let bot = mina.add_bot(&server, "Robo").await;
    let ([mut seat, mut rival], _) = mina.face(&server, &joon, json!({})).await;
    let chat =
        async |seat: &mut RawSeat| outcome_of_message(seat, json!({ "type": "chat", "text": "hello" })).await;
    for (method, outcome) in [("PUT", "muted"), ("DELETE", "ok")] {
        server.admin(&format!("{method} /members/Mina/mute"), &[]).await.succeeded();
        assert_eq!(chat(&mut seat).await, outcome);
        for member in [&mina, &bot] {
            assert_eq!(chat(&mut member.sit(&server, json!({ "type": "create" })).await).await, outcome);
        }
        assert_eq!(
            joon.ask(&server, "GET /api/members/Mina").await.json()["muted"],
            false,
            "nobody else is told"
        );
    }
    server.admin("PUT /members/Mina/ban", &[]).await.succeeded();
    assert_eq!(
        rival.socket.receive_where(|message| message["room"]["type"] == "ended").await["room"]["outcome"]["winner"],
        1
    );
}
