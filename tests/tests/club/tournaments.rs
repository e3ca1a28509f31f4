//! A whole tournament over real sockets, and what is said of it afterwards.

use carom_tests::{BookedSeat, Carom, TestMember, TestServer, TestTournament, poll};
use serde_json::{Value, json};

use crate::reading::{each, fields, four_ball, outcome_of_hello};

on_each_store!(the_sheets_agree_with_the_records);

/// The strongest first. A spreadsheet would run three of them.
const NAMES: [&str; 6] = ["=1+1", "소라", "@Joon", "Bo;-2", "Mina", "Ada"];
const AS_TEXT: [&str; 6] = ["'=1+1", "소라", "'@Joon", "Bo;'-2", "Mina", "Ada"];

fn as_text(name: &Value) -> &'static str {
    AS_TEXT[NAMES.iter().position(|known| name == known).unwrap()]
}

/// Each row maps the header's names to its cells, none of which is quoted here.
async fn sheet(server: &TestServer, tournament: &TestTournament, name: &str) -> Vec<Value> {
    let answer = server.get(&format!("{}/{name}.csv", tournament.path()), &[]).await;
    assert_eq!(answer.header("content-type"), Some("text/csv; charset=utf-8"));
    let mut rows = answer.body.strip_prefix('\u{feff}').unwrap().lines().map(|line| line.split(','));
    let header = rows.next().unwrap();
    rows.map(|cells| Value::from_iter(header.clone().zip(cells))).collect()
}

/// What a record's own events say of each side.
struct Played {
    names: [&'static str; 2],
    winner: usize,
    scoring_shots: [u32; 2],
}

async fn played(server: &TestServer, record: &str) -> Played {
    let text = server.get(&format!("/api/matches/{record}"), &[]).await.body;
    Carom::new("verify -").feed(&text).await.succeeded();
    let lines = Vec::from_iter(text.lines().map(|line| line.parse::<Value>().unwrap()));
    let players = lines.iter().find_map(|line| line["room"]["lineup"]["entrants"].as_array()).unwrap();
    let name = |seat: usize| as_text(&players[seat]["name"]);
    let scored = |seat: usize| {
        let shots = lines.iter().map(|line| &line["game"]);
        shots.filter(|shot| shot["seat"] == seat && shot["verdict"]["scored"] == true).count() as u32
    };
    let winner = lines.last().unwrap()["room"]["outcome"]["winner"].as_u64().unwrap() as usize;
    Played { names: [0, 1].map(name), winner, scoring_shots: [0, 1].map(scored) }
}

async fn the_sheets_agree_with_the_records(database: &str) {
    let server = TestServer::with_admin(&["--database", database]).await;
    let entrants = TestMember::sign_up(&server, NAMES).await;
    let organiser = &entrants[4];
    organiser.promote(&server).await;
    let terms = json!({ "format": "groups", "groups": 2, "third_place": true });
    let tournament = TestTournament::create(&server, organiser, terms, &entrants).await;
    tournament.act(&server, "start").await;
    let finished = tournament.play_out(&server, &entrants).await;
    assert_eq!(finished["winner"], NAMES[0]);

    let (matches, mut records) = (sheet(&server, &tournament, "matches").await, Vec::new());
    let stages = Vec::from_iter(matches.iter().map(|row| row["stage"].as_str().unwrap()));
    let count = |stage| stages.iter().filter(|it| **it == stage).count();
    assert_eq!(["group A", "group B", "last 4", "final", "third place"].map(count), [3, 3, 2, 1, 1]);
    for row in &matches {
        let record = played(&server, row["record"].as_str().unwrap()).await;
        let ([first, second], shots) = (record.names, record.scoring_shots);
        assert_eq!(
            fields(row, "entrant_1 entrant_2 result winner"),
            json!([first, second, "played", record.names[record.winner]])
        );
        let figures = [shots.map(|shots| 10 * shots), shots, shots].concat();
        assert_eq!(
            fields(row, "score_1 score_2 scoring_shots_1 scoring_shots_2 high_run_1 high_run_2"),
            Value::from_iter(figures.iter().map(u32::to_string))
        );
        records.push(record);
    }
    let public = each(&server.get("/api/matches", &[]).await.succeeded(), "record");
    assert_eq!(public.as_array().unwrap().len(), matches.len());

    let standings = sheet(&server, &tournament, "standings").await;
    assert_eq!(Vec::from_iter(standings.iter().map(|row| &row["entrant"]))[..4], AS_TEXT[..4]);
    for row in &standings {
        let name = row["entrant"].as_str().unwrap();
        let own = Vec::from_iter(records.iter().filter(|record| record.names.contains(&name)));
        let won = own.iter().filter(|record| record.names[record.winner] == name).count();
        let counts = [own.len(), won, own.len() - won, 2 * won].map(|count| count.to_string());
        assert_eq!(fields(row, "played won lost points"), json!(counts), "{name}");
    }
    assert_eq!(four_ball(&server, "Mina").await["matches"], 2, "they count for the member too");
    let listed = server.get("/api/tournaments", &[]).await.succeeded();
    assert_eq!(
        fields(&listed["items"][0], "tournament phase winner"),
        json!([tournament.id, "finished", NAMES[0]])
    );
}

#[tokio::test]
async fn whoever_came_gets_the_walkover_and_the_room_is_closed() {
    let server = TestServer::with_admin(&[]).await;
    let entrants = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    entrants[0].promote(&server).await;
    let terms = json!({ "format": "knock-out", "no_show_s": 2 });
    let tournament = TestTournament::create(&server, &entrants[0], terms, &entrants).await;
    tournament.act(&server, "start").await;
    let called = entrants[1].ask(&server, "GET /api/me?wait_ms=25000").await.succeeded();
    assert_eq!(
        fields(&called["calls"][0], "tournament name opponent"),
        json!([tournament.id, "Friday", "Mina"])
    );
    // His time runs only once he is there.
    tournament.act(&server, "pause").await;
    let room = called["calls"][0]["room"].as_str().unwrap();
    let _joon = BookedSeat::take(&entrants[1], &server.address, room).await.unwrap();
    let stranger = json!({ "type": "join", "room": room, "player": { "name": "Mina" } });
    assert_eq!(outcome_of_hello(&server, stranger).await, "room-full");

    tournament.act(&server, "resume").await;
    let over = tournament.await_match(&server, |pairing| pairing["status"] == "over").await;
    assert_eq!(fields(&over, "winner walkover record"), json!(["Joon", true, null]));
    let watch = json!({ "type": "watch", "room": room });
    poll("the room to close", async || outcome_of_hello(&server, watch.clone()).await == "no-such-room")
        .await;
    assert_eq!(entrants[0].calls(&server).await, [""; 0]);
}
