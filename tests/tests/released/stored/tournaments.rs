//! Databases with tournaments and a ladder, which began with format 3. A tournament's log holds only what was
//! decided, so today's server must work the same draw and the same standings out of it.

use std::fs;
use std::path::Path;

use carom_tests::{BookedSeat, Database, NEVER_UNIX_S, Store, TestMember, TestServer, TestTournament, poll};
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{TABLES_OF_FORMAT_3, record, verify};
use crate::new_release::write_json;
use crate::release::{FIXTURES, Release, assert_none, losses};

/// The strongest first. The last enters the finished tournament late.
const NAMES: [&str; 7] = ["Mina", "Joon", "소라", "Bo", "Ada", "Eun", "Late"];
const FINISHED: &str = "F1N1SHED";
const UNFINISHED: &str = "G01NG0N0";
const LADDER_OFF: &str = "--ladder-matches-per-hour=0";

fn fixture(store: Store) -> Release {
    Release(Path::new(FIXTURES).join("format-3").join(store.name()))
}

async fn loaded(store: Store) -> (Database, Value) {
    let database = store.create().await;
    database.load(&fixture(store).0.join("database.sql")).await;
    (database, fixture(store).json("expected.json"))
}

#[tokio::test]
async fn tournaments_and_a_ladder_in_sqlite_go_on() {
    let (database, expected) = loaded(Store::Sqlite).await;
    go_on(&database, &expected).await;
}

#[tokio::test]
async fn tournaments_and_a_ladder_in_postgres_go_on() {
    let (database, expected) = loaded(Store::Postgres).await;
    go_on(&database, &expected).await;
}

#[tokio::test]
async fn tournaments_and_a_ladder_are_imported_with_every_row_and_go_on() {
    let ((file, expected), postgres) = (loaded(Store::Sqlite).await, Store::Postgres.create().await);
    postgres.run_server(&["--import-sqlite", &file.location()]).await;
    for table in TABLES_OF_FORMAT_3 {
        let count = format!("SELECT count(*) FROM {table}");
        let rows = file.sql(&count).await;
        assert_eq!(postgres.sql(&count).await, rows, "{table}");
        assert_ne!(rows, "0", "the fixture has no {table}");
    }
    go_on(&postgres, &expected).await;
}

async fn go_on(database: &Database, expected: &Value) {
    let server = TestServer::with_admin(&["--database", &database.location(), LADDER_OFF]).await;
    let member = |name: &str| TestMember {
        name: name.to_owned(),
        key: expected["keys"][name].as_str().unwrap().to_owned(),
    };
    let (entrants, robo) = (NAMES.map(member), member("Robo"));
    let unfinished = TestTournament { id: UNFINISHED.to_owned(), organiser: member("Mina") };
    assert_none(&losses(&expected["answers"], &answers(&server, &unfinished).await));

    let [room] = robo.calls(&server).await.try_into().unwrap();
    BookedSeat::take(&robo, &server.address, &room).await.unwrap().cut_short().await.unwrap();
    poll("the ladder's result", async || robo.calls(&server).await.is_empty()).await;
    let rung =
        |ladder: &Value| ladder["rungs"].as_array().unwrap().iter().find(|it| it["name"] == "Robo").cloned();
    let before = rung(&expected["answers"]["ladder"]).unwrap();
    let after = rung(&server.get("/api/ladder", &[]).await.succeeded()).unwrap();
    assert_eq!(after["lost"], before["lost"].as_u64().unwrap() + 1);
    assert!(after["rating"].as_u64() < before["rating"].as_u64(), "{before} {after}");

    // The match in play goes on, and so does the one whose players are still to come.
    unfinished.act(&server, "resume").await;
    let finished = unfinished.play_out(&server, &entrants).await;
    let places =
        Vec::from_iter(finished["standings"].as_array().unwrap().iter().map(|line| &line["entrant"]));
    assert_eq!(places[..4], NAMES[..4]);
    for pairing in finished["matches"].as_array().unwrap() {
        assert_eq!(verify(&record(&server, pairing["record"].as_str().unwrap()).await).await, Ok(()));
    }

    server.stop().await;
    let said = database.run_server(&["--rebuild-totals"]).await;
    assert!(said.contains("No difference") || said.contains("from their records: 0."), "{said}");
}

/// It first waits for the server to take the result that is stored, and to look at the match in play.
async fn answers(server: &TestServer, unfinished: &TestTournament) -> Value {
    unfinished.await_match(server, |pairing| pairing["status"] == "over").await;
    unfinished.await_match(server, |pairing| pairing["status"] == "playing").await;
    let finished = format!("tournaments/{FINISHED}");
    let mut answers = json!({ "unfinished": unfinished.show(server).await });
    for question in ["tournaments", &finished, "bots", "ladder", "ladder/matches"] {
        answers[question] = server.get(&format!("/api/{question}"), &[]).await.succeeded();
    }
    for sheet in ["matches.csv", "standings.csv"] {
        answers[sheet] = json!(server.get(&format!("/api/{finished}/{sheet}"), &[]).await.body);
    }
    answers
}

#[tokio::test]
#[ignore = "run once, by the commit that brings the format"]
async fn write_the_tournaments_fixtures() {
    for store in [Store::Sqlite, Store::Postgres] {
        let folder = fixture(store).0;
        assert!(!folder.exists(), "a format's fixtures are never written again");
        let database = store.create().await;
        let (keys, unfinished) = fill(&database).await;
        for column in
            ["member_keys SET used_unix_s", "residents SET expires_unix_s", "bot_calls SET expires_unix_s"]
        {
            database.sql(&format!("UPDATE {column} = {NEVER_UNIX_S}")).await;
        }
        let dump = database.dump().await;
        let server = TestServer::with_admin(&["--database", &database.location(), LADDER_OFF]).await;
        let mut expected = json!({ "keys": keys, "answers": answers(&server, &unfinished).await });
        leave_out_what_may_change(&mut expected["answers"]);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("database.sql"), dump).unwrap();
        write_json(&folder.join("expected.json"), &expected, 2);
    }
}

/// Gives everyone's keys, and the tournament that is unfinished.
async fn fill(database: &Database) -> (Value, TestTournament) {
    let flags = ["--database", &database.location(), "--ladder-matches-per-hour=3600"];
    let server = TestServer::with_admin(&flags).await;
    let entrants = TestMember::sign_up(&server, NAMES).await;
    entrants[0].promote(&server).await;
    play_an_evening_that_goes_wrong(&server, &entrants).await;

    // Two matches of the ladder are over, and a third is called.
    let (robo, mut played) = (entrants[0].add_bot(&server, "Robo").await, String::new());
    for is_answered in [true, true, false] {
        robo.reside(&server, json!({ "ladder": true })).await;
        poll("a call", async || robo.calls(&server).await.iter().any(|room| *room != played)).await;
        played = robo.calls(&server).await.remove(0);
        if is_answered {
            BookedSeat::take(&robo, &server.address, &played).await.unwrap().cut_short().await.unwrap();
        }
    }

    // Of a knock-out's three first matches, one is called, one is in play, and one's result is still to be taken.
    let terms = json!({ "format": "knock-out", "third_place": true });
    let unfinished = start(&server, UNFINISHED, terms, &entrants).await;
    let called = join_all([2, 3].map(|number| {
        unfinished
            .await_match(&server, move |pairing| pairing["number"] == number && pairing["room"].is_string())
    }))
    .await;
    unfinished.act(&server, "pause").await;
    let mut seats = Vec::new();
    for pairing in &called {
        for player in
            entrants.iter().filter(|it| pairing["entrants"].as_array().unwrap().contains(&json!(it.name)))
        {
            seats.push(
                BookedSeat::take(player, &server.address, pairing["room"].as_str().unwrap()).await.unwrap(),
            );
        }
    }
    refuse_to_log(database, true).await;
    join_all(seats.drain(..2).zip([true, false]).map(|(seat, is_to_win)| seat.play(is_to_win))).await;
    poll("the result", async || database.sql("SELECT count(*) FROM booked_results").await == "1").await;
    server.stop().await;
    refuse_to_log(database, false).await;
    (entrants.iter().chain([&robo]).map(|member| (&member.name, member.key.as_str())).collect(), unfinished)
}

/// It leaves a result where a kill can: counted, but not yet in its tournament.
async fn refuse_to_log(database: &Database, refuses: bool) {
    let statement = match (database, refuses) {
        (Database::Sqlite(_), true) => {
            "CREATE TRIGGER held BEFORE INSERT ON tournament_log BEGIN SELECT RAISE(IGNORE); END"
        }
        (Database::Sqlite(_), false) => "DROP TRIGGER held",
        (Database::Postgres(_), true) => {
            "ALTER TABLE tournament_log ADD CONSTRAINT held CHECK (false) NOT VALID"
        }
        (Database::Postgres(_), false) => "ALTER TABLE tournament_log DROP CONSTRAINT held",
    };
    database.sql(statement).await;
}

async fn start(server: &TestServer, id: &str, mut terms: Value, entrants: &[TestMember]) -> TestTournament {
    (terms["name"], terms["target"], terms["seeding"]) = (json!("금요 대회"), json!(10), json!("entry"));
    let tournament = TestTournament::with_id(server, &entrants[0], id, terms).await;
    let names = Vec::from_iter(entrants.iter().map(|entrant| [&entrant.name]));
    tournament.act(server, json!({ "type": "enter", "entrants": names })).await;
    tournament.act(server, "start").await;
    tournament
}

/// Two groups and a knock-out, with a no-show, a late entry, a correction, a real table and a withdrawal.
async fn play_an_evening_that_goes_wrong(server: &TestServer, entrants: &[TestMember]) {
    let terms = json!({ "format": "groups", "groups": 2, "third_place": true, "no_show_s": 5 });
    let tournament = start(server, FINISHED, terms, &entrants[..6]).await;
    let next = async |group: &str| {
        tournament
            .await_match(server, |pairing| pairing["group"] == group && pairing["room"].is_string())
            .await
    };
    let (missed, wrong) = (next("A").await, next("B").await);
    let came = entrants.iter().find(|entrant| missed["entrants"][1] == entrant.name).unwrap();
    let _seat = BookedSeat::take(came, &server.address, missed["room"].as_str().unwrap()).await;
    tournament.play(server, &wrong, entrants).await;
    tournament.act(server, json!({ "type": "table", "number": next("B").await["number"] })).await;
    tournament.await_match(server, |pairing| pairing["walkover"] == true).await;

    tournament.act(server, json!({ "type": "enter", "entrants": [["Late"]] })).await;
    let at_table = tournament.await_match(server, |pairing| pairing["status"] == "at-table").await;
    let sides = json!([{ "score": 0, "innings": 4 }, { "score": 10, "innings": 4, "high_run": 1 }]);
    let loser =
        entrants.iter().rfind(|it| wrong["entrants"].as_array().unwrap().contains(&json!(it.name))).unwrap();
    for act in [
        json!({ "type": "result", "number": wrong["number"], "winner": loser.name, "reason": "A foul was missed" }),
        json!({ "type": "result", "number": at_table["number"], "winner": at_table["entrants"][1], "sides": sides, "reason": "On table 2" }),
        json!({ "type": "withdraw", "entrant": "Eun", "reason": "The last train" }),
    ] {
        tournament.act(server, act).await;
    }
    tournament.play_out(server, entrants).await;
}

/// What follows from today's date, or from who is connected.
fn leave_out_what_may_change(answer: &mut Value) {
    if let Some(object) = answer.as_object_mut() {
        object.retain(|key, _| !["rating_deviation", "no_show_unix_s", "come"].contains(&key.as_str()));
        object.values_mut().for_each(leave_out_what_may_change);
    }
    answer.as_array_mut().into_iter().flatten().for_each(leave_out_what_may_change);
}
