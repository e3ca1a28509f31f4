//! The admin port, the log and the data folder.

use carom_tests::{Encoding, RawSeat, TestServer, poll, tempdir};
use serde_json::{Value, json};

async fn resume(server: &TestServer, seat: &RawSeat) -> Value {
    server.greet(json!({ "type": "resume", "room": seat.room(), "token": seat.token }), &[]).await.1
}

#[tokio::test]
async fn a_private_room_is_listed_and_closed_for_good() {
    let server = TestServer::with_admin(&[]).await;
    let mut seats = RawSeat::pair(&server, Encoding::Json).await;
    let listed = server.admin("GET /rooms", &[]).await.json()["items"][0].take();
    assert_eq!((&listed["code"], &listed["players"][1]["name"]), (&json!(seats[0].room()), &json!("B")));
    let close = format!("DELETE /rooms/{}", seats[0].room());
    assert_eq!(server.admin(&close, &[]).await.status, 204);
    for seat in &mut seats {
        assert_eq!(seat.socket.receive().await["code"], "room-closed");
        assert_eq!(resume(&server, seat).await["code"], "no-such-room");
    }
    assert_eq!(server.admin(&close, &[]).await.status, 404);
    assert_eq!(server.admin("GET /rooms", &[]).await.json()["items"], json!([]));
}

#[tokio::test]
async fn a_removed_player_forfeits_and_cannot_resume() {
    let server = TestServer::with_admin(&[]).await;
    let [mut stays, mut goes] = RawSeat::pair(&server, Encoding::Json).await;
    let remove = format!("DELETE /rooms/{}/players/1", stays.room());
    assert_eq!(server.admin(&remove, &[]).await.status, 204);
    assert_eq!(goes.socket.receive_where(|message| message["type"] == "closed").await["code"], "removed");
    let ended = stays.socket.receive_where(|message| message["room"]["type"] == "ended").await;
    assert_eq!(ended["room"]["outcome"]["winner"], 0);
    assert_eq!(resume(&server, &goes).await["code"], "wrong-token");
    assert_eq!(server.admin(&remove, &[]).await.json()["code"], "no-such-player");
}

#[tokio::test]
async fn a_muted_player_is_unheard_until_unmuted() {
    let server = TestServer::with_admin(&[]).await;
    let [mut loud, mut other] = RawSeat::pair(&server, Encoding::Json).await;
    for (method, code) in [("PUT", json!("muted")), ("DELETE", Value::Null)] {
        assert_eq!(
            server.admin(&format!("{method} /rooms/{}/players/0/mute", loud.room()), &[]).await.status,
            204
        );
        assert_eq!(loud.socket.receive().await["room"]["type"], "muted");
        assert_eq!(loud.socket.ask(json!({ "type": "chat", "text": method })).await["code"], code);
    }
    assert_eq!(other.socket.receive_where(|message| message["type"] == "chat").await["text"], "DELETE");
}

#[tokio::test]
async fn a_deleted_match_is_gone() {
    let server = TestServer::with_admin(&[]).await;
    let record = RawSeat::pair(&server, Encoding::Json).await[0].resign(&server).await;
    for (method, status) in [("GET", 200), ("DELETE", 204), ("GET", 404), ("DELETE", 404)] {
        assert_eq!(server.admin(&format!("{method} {record}"), &[]).await.status, status);
    }
    assert_eq!(server.get(&format!("/api{record}"), &[]).await.status, 404);
    assert_eq!(server.admin("GET /matches", &[]).await.json()["items"], json!([]));
}

#[tokio::test]
async fn the_controls_answer_neither_players_nor_web_pages() {
    let server = TestServer::with_admin(&[]).await;
    for path in ["/metrics", "/rooms", "/matches"] {
        assert_eq!(server.get(path, &[]).await.status, 404);
    }
    for (header, status) in [
        ("Origin: https://example.org", 403),
        ("Host: example.org:9090", 403),
        ("Host: localhost:9090", 200),
        ("Host: [::1]:9090", 200),
    ] {
        assert_eq!(server.admin("GET /rooms", &[header]).await.status, status, "{header}");
    }
    assert_eq!(server.admin("GET /metrics", &["Host: carom:9090"]).await.status, 200);
}

#[tokio::test]
async fn metrics_count_what_happened() {
    let server = TestServer::with_admin(&[]).await;
    assert_eq!(server.metric("carom_store_errors_total").await, Some(0.0));
    let mut seats = RawSeat::pair(&server, Encoding::Json).await;
    seats[1].miss(1).await;
    seats[0].resign(&server).await;
    let events = server.snapshot(seats[0].room()).await["seq"].as_f64().unwrap();
    for (series, value) in [
        ("carom_rooms", 1.0),
        ("carom_matches_total", 1.0),
        ("carom_events_total", events),
        (r#"carom_refusals_total{code="not-your-turn"}"#, 1.0),
    ] {
        assert_eq!(server.metric(series).await, Some(value), "{series}");
    }
    assert!(server.metric(r#"carom_commit_seconds_bucket{le="+Inf"}"#).await > Some(2.0));
    poll("the spectators to go", async || server.metric("carom_sockets").await == Some(2.0)).await;
}

#[tokio::test]
async fn a_json_log_is_json_from_first_to_last() {
    let server = TestServer::with_flags(&["--log-json"]).await;
    let room = RawSeat::pair(&server, Encoding::Json).await[0].room().to_owned();
    let failure = TestServer::launch(&["--log-json", "--listen", &server.address], "info").await.unwrap_err();
    let log = server.stop().await + &failure;
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines.iter().any(|line| line["message"] == "match started" && line["span"]["code"] == room),
        "{log}"
    );
    assert!(lines.last().unwrap()["message"].as_str().unwrap().contains("--listen"), "{log}");
}

#[tokio::test]
async fn a_backup_of_a_running_server_resumes_its_matches_and_retention_applies() {
    let folder = tempdir().unwrap();
    let [live, copy] = ["carom.db", "backup.db"].map(|name| folder.path().join(name).display().to_string());
    let sqlite = |file: &str, sql: &str| {
        let status = std::process::Command::new("sqlite3").args([file, sql]).status();
        assert!(status.expect("sqlite3 is on PATH; scripts/test installs it").success());
    };
    let server = TestServer::with_flags(&["--database", &live]).await;
    let old = RawSeat::pair(&server, Encoding::Json).await[0].resign(&server).await;
    let recent = RawSeat::pair(&server, Encoding::Json).await[0].resign(&server).await;
    let mut seats = RawSeat::pair(&server, Encoding::Json).await;
    let shot = seats[0].miss(1).await;
    sqlite(&live, &format!("VACUUM INTO '{copy}'"));
    sqlite(&copy, "UPDATE matches SET ended_unix_s = ended_unix_s - 86400 * iif(number = 1, 31, 29)");

    let restored = TestServer::with_flags(&["--database", &copy, "--keep-days", "30"]).await;
    let position = resume(&restored, &seats[1]).await["snapshot"]["play"]["game"]["position"].take();
    assert_eq!(position["turn"], shot["game"]["next"]);
    poll("the old match to go", async || restored.get(&format!("/api{old}"), &[]).await.status == 404).await;
    assert_eq!(restored.get(&format!("/api{recent}"), &[]).await.status, 200);
}
