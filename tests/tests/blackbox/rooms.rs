//! `carom create` and `carom bot`.

use carom_tests::{Carom, TestServer};
use serde_json::{Value, json};
use tokio::net::TcpSocket;

use crate::transcript::Transcript;

async fn create(server: &TestServer, flags: &str) -> String {
    let created =
        server.carom(&format!("create --json {flags}")).run().await.succeeded().json_lines().remove(0);
    let room = created["room"].as_str().unwrap();
    assert_eq!(created["link"], format!("{}/r/{room}", server.url()));
    room.to_owned()
}

#[tokio::test]
async fn every_flag_reaches_the_room() {
    let server = TestServer::start().await;
    let flags = "--seats 2v2 --public --ai 1:easy --ai 3:hard:100 --table match --required-cushions 2 --garak 1 \
                 --no-opponent-foul --foul-penalty --finishing-shots 3 --clock-s 40 --cue-error --real-time \
                 --no-aim-line --hints";
    let state = server.snapshot(&create(&server, flags).await).await;
    let rules = json!({
        "game": "four-ball", "table": "match", "required_cushions": 2, "garak": 1, "opponent_foul": false,
        "foul_penalty": true, "finishing_shots": 3, "clock_s": 40, "cue_error": true, "real_time": true,
        "no_aim_line": true, "hints": true,
    });
    assert_eq!(state["rules"], rules);
    assert_eq!(
        (&state["charter"]["seating"], &state["charter"]["access"]),
        (&json!("2v2"), &json!("public"))
    );
    let players = state["players"].as_array().unwrap().iter();
    let seats: Vec<Value> =
        players.map(|ai| json!([ai["seat"], ai["ai_level"], ai["setup"]["target"]])).collect();
    assert_eq!(seats, [json!([1, "easy", 30]), json!([3, "hard", 100])]);

    let plain = server.snapshot(&create(&server, "").await).await;
    assert_eq!(plain["rules"], json!(carom_shared::carom::Rules::default()));
    assert_eq!((&plain["charter"]["access"], &plain["players"]), (&json!("private"), &json!([])));
}

#[tokio::test]
async fn two_bots_meet_in_a_created_room() {
    let server = TestServer::start().await;
    let room = create(&server, "--game three-cushion").await;
    let bot = |flags: &str| server.carom(&format!("bot --json --level hard --room {room} {flags}")).run();
    let (first, second) =
        tokio::join!(bot("--side 1 --target 3 --name 민수"), bot("--side 0 --target 2 --encoding json"));
    let (first, second) = (Transcript::of(first), Transcript::of(second));
    assert_eq!((&first.shots, &first.end), (&second.shots, &second.end));
    assert_eq!((&first.end["targets"], &first.end["room"]), (&json!([2, 3]), &json!(room)));
}

#[tokio::test]
async fn a_bot_plays_rematches_against_the_ai() {
    let server = TestServer::start().await;
    let room = create(&server, "--ai 1:max:10").await;
    let bot = server.carom("bot --json --level max --target 10 --matches 2 --room").arg(room);
    let lines = bot.run().await.succeeded().json_lines();
    let matches = lines.split_inclusive(|line| line["type"] == "end");
    let openers: Vec<&Value> = matches.map(|lines| &lines[0]["side"]).collect();
    assert_eq!(openers, [0, 1]);
}

#[tokio::test]
async fn a_password_is_passed_on() {
    let server = TestServer::with_flags(&["--password", "chalk"]).await;
    server.carom("create").run().await.failed(5, "(wrong-password); ask");
    server.carom("create --password cue").run().await.failed(5, "with --password or");
    server.carom("create").env("CAROM_PASSWORD", "chalk").run().await.succeeded();
    let folder = carom_tests::tempdir().unwrap();
    let bots = server.carom("bots --targets 10,10 --level max --password chalk --save");
    bots.arg(folder.path().join("match.jsonl")).run().await.succeeded();
}

#[tokio::test]
async fn a_seat_that_cannot_be_had_gets_one_sentence() {
    let server = TestServer::start().await;
    let room = create(&server, "--ai 1:easy").await;
    for (flags, cause) in [
        ("--room AAAAAAAA".to_owned(), "no-such-room"),
        (format!("--room {room} --side 1"), "seat-taken"),
        (format!("--room {room} --target 35"), "in tens"),
    ] {
        let finished = server.carom(&format!("bot {flags}")).run().await.failed(5, cause);
        assert_eq!(finished.stderr.lines().count(), 1, "{}", finished.stderr);
    }
}

#[tokio::test]
async fn a_wrong_address_is_not_tried_again() {
    // Bound and not listening: the port is ours, and refuses connections.
    let unused = TcpSocket::new_v4().unwrap();
    unused.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let server = TestServer::start().await;
    for url in [
        format!("http://{}", unused.local_addr().unwrap()),
        format!("{}/not/here", server.url()),
        format!("https://{}", server.address),
    ] {
        let finished = Carom::new("create --server").arg(&url).run().await;
        let finished = finished.failed(4, &format!("error: cannot reach a Carom server at {url}: "));
        assert!(!finished.stderr.contains("trying again"), "{}", finished.stderr);
    }
    Carom::new("create --server").arg(format!("ws://{}/ws", server.address)).run().await.succeeded();
}
