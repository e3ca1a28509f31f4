//! Messages that the server must refuse, without changing anything.

use carom_tests::{ENCODINGS, Encoding, RawSeat, TestServer, token};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

fn shoot(turn: u32, shot: Value) -> Value {
    json!({ "game": { "type": "shoot", "turn": turn, "shot": shot } })
}

#[tokio::test]
async fn a_bad_command_is_refused_by_code_and_changes_nothing() {
    let server = TestServer::start().await;
    let fine = json!({ "aim_mdeg": 0, "power_permille": 450 });
    for encoding in ENCODINGS {
        let mut seats = RawSeat::pair(&server, encoding).await;
        let before = server.snapshot(seats[0].room()).await;
        for (seat, command, code) in [
            (1, shoot(1, fine.clone()), "not-your-turn"),
            (0, shoot(2, fine.clone()), "stale-turn"),
            (0, shoot(1, json!({ "aim_mdeg": 360_000, "power_permille": 450 })), "out-of-range"),
            (0, shoot(1, json!({ "aim_mdeg": 0, "power_permille": 1001 })), "out-of-range"),
            (0, shoot(1, json!({ "aim_mdeg": 0, "power_permille": 0 })), "out-of-range"),
            (0, shoot(1, json!({ "aim_mdeg": -1, "power_permille": 450 })), "out-of-range"),
            (
                0,
                shoot(1, json!({ "aim_mdeg": 0, "power_permille": 9, "side_pct": 80, "top_pct": 80 })),
                "out-of-range",
            ),
            (0, shoot(1, json!({ "aim_mdeg": 0.5, "power_permille": 450 })), "malformed"),
            (0, shoot(1, json!({ "power_permille": 450 })), "malformed"),
            (0, json!({ "game": { "type": "win" } }), "malformed"),
            (0, json!({ "game": { "type": "take-back", "turn": 1 } }), "not-allowed"),
            (0, json!({ "room": { "type": "setup", "setup": { "target": 10 } } }), "wrong-phase"),
            (1, json!({ "room": { "type": "remove", "player": 0 } }), "not-host"),
        ] {
            let answer = seats[seat].command(command.clone()).await;
            assert_eq!((&answer["type"], &answer["code"]), (&json!("refused"), &json!(code)), "{command}");
            assert!(answer["message"].as_str().unwrap().contains(' '), "{answer}");
        }
        assert_eq!(server.snapshot(seats[0].room()).await, before);
        assert_eq!(seats[0].miss(1).await["game"]["type"], "shot");
    }
}

#[tokio::test]
async fn bytes_that_are_no_message_are_refused_and_the_socket_stays() {
    let server = TestServer::start().await;
    let deep = |open: &[u8]| open.repeat(2000);
    let ping = Encoding::MessagePack.encode(&json!({ "type": "ping" }));
    for (encoding, frames) in [
        (Encoding::Json, vec![vec![], b"{".to_vec(), b"[]".to_vec(), b"{\"type\":7}".to_vec(), deep(b"[")]),
        (
            Encoding::MessagePack,
            vec![
                vec![],
                vec![0xc1],
                [&ping[..], &[0]].concat(),
                deep(&[0x91]),
                vec![0xdd, 255, 255, 255, 255],
            ],
        ),
    ] {
        let [mut seat, _other] = RawSeat::pair(&server, encoding).await;
        for frame in frames {
            seat.socket.send_frame(Message::binary(frame)).await;
            assert_eq!(seat.socket.receive().await["code"], "malformed");
        }
        assert_eq!(seat.miss(1).await["game"]["turn"], 1);
    }
}

#[tokio::test]
async fn an_oversized_message_closes_the_socket_and_keeps_the_seat() {
    let server = TestServer::start().await;
    for (encoding, bytes) in ENCODINGS.into_iter().zip([4097, 100_000]) {
        let [mut seat, _other] = RawSeat::pair(&server, encoding).await;
        seat.socket.send_frame(Message::binary(vec![b' '; bytes])).await;
        let closed = seat.socket.receive().await;
        assert_eq!((&closed["type"], &closed["code"]), (&json!("closed"), &json!("too-large")));
        let resume = json!({ "protocol": 1, "type": "resume", "room": seat.room(), "token": seat.token });
        assert_eq!(server.socket(encoding).await.ask(resume).await["player"], 0);
    }
}

#[tokio::test]
async fn a_bad_hello_is_answered_by_cause() {
    let server = TestServer::start().await;
    for encoding in ENCODINGS {
        for (fields, code) in [
            (json!({ "protocol": 2 }), "protocol-version"),
            (json!({ "physics": 999 }), "physics-version"),
            (json!({ "kind": "darts" }), "wrong-game"),
            (json!({ "type": "dance" }), "malformed"),
            (json!({ "token": "short" }), "malformed"),
            (json!({ "seating": "5" }), "malformed"),
            (json!({ "rules": { "garak": 3 } }), "out-of-range"),
            (json!({ "player": { "name": "A", "setup": { "target": 35 } } }), "out-of-range"),
            (json!({ "player": { "name": "A".repeat(100) } }), "out-of-range"),
            (json!({ "player": { "name": "A", "side": 2 } }), "out-of-range"),
            (json!({ "type": "resume", "room": "7GQ2M4XD" }), "no-such-room"),
        ] {
            let mut hello = json!({ "protocol": 1, "type": "create", "token": token(), "public": true });
            hello.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            let mut socket = server.socket(encoding).await;
            let closed = socket.ask(hello).await;
            assert_eq!((&closed["type"], &closed["code"]), (&json!("closed"), &json!(code)), "{fields}");
            assert_eq!(socket.next().await, None);
        }
    }
    assert_eq!(server.get("/api/rooms", &[]).await.json()["items"], json!([]));
}

#[tokio::test]
async fn a_spectator_cannot_play() {
    let server = TestServer::start().await;
    let seats = RawSeat::pair(&server, Encoding::Json).await;
    let watch = json!({ "type": "watch", "room": seats[0].room() });
    assert_eq!(RawSeat::enter(&server, Encoding::Json, watch).await.miss(1).await["code"], "not-seated");
}
