//! A released client knows nothing of tournaments, and can still list and watch their rooms.

use carom_tests::{BookedSeat, Carom, Finished, TestMember, TestServer, TestTournament};
use serde_json::{Value, json};

use crate::release::{Release, planted};
use crate::schemas::FILE;

async fn decode(release: &Release, values: &[(&str, Value)]) -> Finished {
    let lines: String = values.iter().map(|named| format!("{}\n", json!(named))).collect();
    Carom::python("check_decodes.py").arg(release.0.join(FILE)).feed(lines).await
}

#[tokio::test]
async fn a_released_spectator_decodes_the_lobby_and_a_booked_match() {
    let server = TestServer::with_admin(&[]).await;
    let entrants = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    entrants[0].promote(&server).await;
    let terms = json!({ "format": "knock-out" });
    let tournament = TestTournament::create(&server, &entrants[0], terms, &entrants).await;
    tournament.act(&server, "start").await;
    let pairing = tournament.await_match(&server, |pairing| pairing["room"].is_string()).await;
    let room = pairing["room"].as_str().unwrap();

    // It lists no feature.
    let (mut spectator, welcome) = server.greet(json!({ "type": "watch", "room": room }), &[]).await;
    assert_eq!(welcome["snapshot"]["charter"]["booking"]["tournament"], tournament.id, "{welcome}");
    let mina = BookedSeat::take(&entrants[0], &server.address, room).await.unwrap();
    // A program comes for Joon, so the room seats him again.
    let program = json!({ "type": "join", "room": room, "player": { "bot": true } });
    let _joon = entrants[1].sit(&server, program).await;
    tournament.await_match(&server, |pairing| pairing["status"] == "playing").await;
    let lobby = server.get("/api/rooms", &[]).await.succeeded();
    assert_eq!(lobby["items"][0]["code"], room);
    let mut heard = vec![("rooms list server", lobby.clone()), ("carom server", welcome)];
    mina.play(true).await.unwrap();
    while heard.last().unwrap().1["room"]["type"] != "ended" {
        let message = spectator.receive().await;
        // The release passes over a kind of message that it does not know, but it must follow every event.
        heard.extend((message["type"] == "event").then_some(("carom server", message)));
    }
    let events = Vec::from_iter(heard.iter().filter_map(|(_, message)| message["room"]["type"].as_str()));
    assert!(["left", "joined", "ready", "started"].iter().all(|event| events.contains(event)), "{events:?}");

    let matches = server.get("/api/matches", &[]).await.succeeded();
    let record =
        server.get(&format!("/api/matches/{}", matches["items"][0]["record"].as_str().unwrap()), &[]).await;
    let header: Value = record.body.lines().next().unwrap().parse().unwrap();
    assert_eq!(header["carom_record"], 1);
    heard.extend([("matches list server", matches), ("record header server", header)]);
    for release in Release::all() {
        decode(&release, &heard).await.succeeded();
    }
    let new_access = planted(&lobby, "/items/0/access", Some(json!("booked")));
    decode(&Release::first(), &[("rooms list server", new_access)]).await.failed(1, "booked");
}
