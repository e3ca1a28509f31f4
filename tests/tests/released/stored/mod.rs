//! Databases that a release wrote: today's server must serve their records and finish their matches.

mod club;
mod migration;
mod tournaments;
pub(crate) mod writing;

use carom_cli::{Ai, Client, Runner, Server, Update};
use carom_shared::arena::Fight;
use carom_shared::building::Building;
use carom_shared::carom::Match;
use carom_shared::game::{Check, Game};
use carom_shared::protocol::Entry;
use carom_shared::room::{Event, Level, Phase, RoomState, Token};
use carom_tests::{Carom, Database, Store, TestServer, expect};
use futures_util::future::join_all;
use serde_json::{Value, from_value, json};

use crate::release::{Release, assert_none, losses};

/// Each is the name of a stored room, whose first match is finished and whose second is in play.
const ROOMS: [&str; 4] = ["four-ball", "three-cushion", "building", "arena"];
const TABLES_OF_FORMAT_3: [&str; 7] = [
    "tournament_log",
    "tournaments",
    "booked_results",
    "residents",
    "bot_calls",
    "ladder_matches",
    "ladder_standings",
];

#[tokio::test]
async fn a_released_sqlite_database_is_served_and_played_on() {
    serve_and_play_on(Store::Sqlite).await;
}

#[tokio::test]
async fn a_released_postgres_database_is_served_and_played_on() {
    serve_and_play_on(Store::Postgres).await;
}

#[tokio::test]
async fn a_record_of_another_physics_fails_the_check() {
    for name in ROOMS {
        let record = Release::first().text(&format!("sqlite/{name}.jsonl"));
        assert_eq!(verify(&record).await, Ok(()));
        let (code, log) = verify(&record.replace(r#""physics":1,"#, r#""physics":999,"#)).await.unwrap_err();
        assert!(code == Some(3) && log.contains("physics 999"), "{name}: {code:?}, {log}");
    }
}

async fn loaded(release: &Release, store: Store) -> Database {
    let database = store.create().await;
    database.load(&release.0.join(store.name()).join("database.sql")).await;
    database
}

/// Checks the lists and the records, and gives all that is expected.
async fn check_is_served(server: &TestServer, release: &Release, store: Store) -> Value {
    let file = |name: &str| format!("{}/{name}", store.name());
    let expected = release.json(&file("expected.json"));
    assert_none(&losses(&expected["lists"], &lists(server).await));
    for name in ROOMS {
        let served = record(server, expected[name]["record"].as_str().unwrap()).await;
        assert_eq!(json_lines(&served), json_lines(&release.text(&file(&format!("{name}.jsonl")))), "{name}");
    }
    expected
}

async fn serve_and_play_on(store: Store) {
    for release in Release::all() {
        let database = loaded(&release, store).await;
        let server = database.serve().await;
        let expected = check_is_served(&server, &release, store).await;
        for name in ROOMS {
            let served = record(&server, expected[name]["record"].as_str().unwrap()).await;
            assert_eq!(verify(&served).await, Ok(()), "{name}");
        }
        tokio::join!(
            play_on::<Match>(&server, &expected["four-ball"]),
            play_on::<Match>(&server, &expected["three-cushion"]),
            play_on::<Building>(&server, &expected["building"]),
            play_on::<Fight>(&server, &expected["arena"]),
        );
    }
}

/// Resumes every seat by its token, and finishes the match.
async fn play_on<G: Game>(server: &TestServer, expected: &Value) {
    let mut state: RoomState<G> = from_value(expected["state"].clone()).unwrap();
    assert_none(&losses(&expected["state"], &json!(state)));
    let (room, address): (_, Server) = (state.charter.code, server.url().parse().unwrap());
    let mut clients = Vec::new();
    for (seat, token) in (0..).zip(from_value::<Vec<Token>>(expected["tokens"].clone()).unwrap()) {
        let client = Client::<G>::enter(&address, Entry::Resume { room, token }).await.unwrap();
        assert_eq!(client.player().unwrap().seat, seat);
        clients.push(client);
    }

    // Loading a room adds events, so the release's state is brought up to the same one.
    let resumed = clients[0].state();
    let (_, mut welcome) =
        server.greet(json!({ "type": "watch", "room": room, "after": state.seq }), &[]).await;
    let missed: Vec<Event<G>> = from_value(welcome["missed"].take()).unwrap();
    missed.iter().filter(|event| event.seq <= resumed.seq).for_each(|event| state.apply(event));
    assert_eq!((resumed, resumed.phase), (&state, Phase::Playing));

    let clients = play_until(clients, |_| false).await;
    let record = record(server, &state.play.unwrap().lineup.record.to_string()).await;
    assert_eq!(verify(&record).await, Ok(()), "{}", G::KIND);
    let lines = json_lines(&record);
    assert!(lines.iter().any(|line| line["seq"].as_u64() > Some(state.seq) && line["game"].is_object()));
    assert_eq!(
        lines.last().unwrap()["room"]["outcome"],
        json!(clients[0].state().play.as_ref().unwrap().outcome)
    );
}

/// Plays every client's seat until the match ends or `is_enough`. Each event must equal its replay.
async fn play_until<G: Game>(
    clients: Vec<Client<G>>,
    is_enough: impl Fn(&RoomState<G>) -> bool,
) -> Vec<Client<G>> {
    let seats = clients.into_iter().zip(0..).map(async |(client, seed)| {
        let mut runner = Runner::new(client, Ai::new(Level::Max, seed));
        while !is_enough(runner.client().state()) {
            let Some(update) = runner.next().await.unwrap() else { break };
            if let Update::Event { event, check, .. } = update {
                assert_eq!(check, Check::Agrees, "{event:?}");
                runner.client().seen(event.seq);
            }
        }
        runner.into_client()
    });
    expect("the seats to play", join_all(seats)).await
}

async fn lists(server: &TestServer) -> Value {
    json!({
        "public matches": server.get("/api/matches", &[]).await.json(),
        "all matches": server.admin("GET /matches", &[]).await.json(),
        "all rooms": server.admin("GET /rooms", &[]).await.json(),
    })
}

async fn record(server: &TestServer, id: &str) -> String {
    let answer = server.get(&format!("/api/matches/{id}"), &[]).await;
    assert_eq!(answer.status, 200, "{answer:?}");
    answer.body
}

/// Any exit status but 0 is a failure, including the 3 of a shot that cannot be replayed.
async fn verify(record: &str) -> Result<(), (Option<i32>, String)> {
    let finished = Carom::new("verify -").feed(record).await;
    if finished.code == Some(0) { Ok(()) } else { Err((finished.code, finished.stderr)) }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
