//! Databases with members in them, which began with format 2: today's server must go on with the club.

use std::fs;
use std::path::Path;

use carom_tests::{Database, NEVER_UNIX_S, Store, TestMember, TestServer};
use serde_json::{Value, json};

use super::{TABLES_OF_FORMAT_3, record, verify};
use crate::new_release::write_json;
use crate::release::{FIXTURES, Release, assert_none, losses};

/// Mina asks these. She is the organiser.
const QUESTIONS: [&str; 13] = [
    "me",
    "me/keys",
    "me/bots",
    "members",
    "members/Mina",
    "members/Joon",
    "members/Robo",
    "matches?member=Mina",
    "ranking",
    "ranking?by=rating",
    "ranking?bots=true",
    "handicaps?members=2&game=three-cushion",
    "club/acts",
];

fn fixture(store: Store) -> Release {
    Release(Path::new(FIXTURES).join("format-2").join(store.name()))
}

async fn loaded(store: Store) -> (Database, Value) {
    let database = store.create().await;
    database.load(&fixture(store).0.join("database.sql")).await;
    (database, fixture(store).json("expected.json"))
}

#[tokio::test]
async fn a_club_in_sqlite_goes_on() {
    let (database, expected) = loaded(Store::Sqlite).await;
    go_on(&database, &expected).await;
}

#[tokio::test]
async fn a_club_in_postgres_goes_on() {
    let (database, expected) = loaded(Store::Postgres).await;
    go_on(&database, &expected).await;
}

#[tokio::test]
async fn a_club_is_imported_with_every_row_of_every_table_and_goes_on() {
    let ((file, expected), postgres) = (loaded(Store::Sqlite).await, Store::Postgres.create().await);
    // A node that has been tried out leaves its link for the first organiser.
    postgres.serve().await.stop().await;
    postgres.run_server(&["--import-sqlite", &file.location()]).await;
    for table in file
        .sql("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        .await
        .lines()
    {
        let count = format!("SELECT count(*) FROM {table}");
        let rows = file.sql(&count).await;
        assert_eq!(postgres.sql(&count).await, rows, "{table}");
        let is_later = TABLES_OF_FORMAT_3.contains(&table);
        assert!(rows != "0" || table == "snapshots" || is_later, "the fixture has no {table}");
    }
    go_on(&postgres, &expected).await;
}

async fn go_on(database: &Database, expected: &Value) {
    let server = database.serve().await;
    let text = |name: &str| expected[name].as_str().unwrap().to_owned();
    let [mina, joon] = ["Mina", "Joon"].map(|name| TestMember { name: name.to_owned(), key: text(name) });
    assert_none(&losses(&expected["answers"], &answers(&server, &mina).await));
    assert_eq!(server.ask("POST /api/keys", TestMember::credentials("Bo")).await.outcome(), "banned");
    let invited =
        |name| json!({ "name": name, "password": TestMember::PASSWORD, "invite": text("invitation") });
    assert_eq!(server.ask("POST /api/members", invited("M\u{456}na")).await.outcome(), "name-taken");
    let newcomer = TestMember::of(&server.ask("POST /api/members", invited("Ada")).await);
    assert_eq!(newcomer.ask(&server, "GET /api/me").await.json()["member"]["id"], 7, "6 was deleted");

    let join = json!({ "type": "join", "room": text("room") });
    let mut on_a_new_device = TestMember::sign_in(&server, "Joon").await.sit(&server, join).await;
    assert_eq!(on_a_new_device.miss(2).await["game"]["type"], "shot");
    on_a_new_device.resign(&server).await;
    assert_eq!(verify(&record(&server, &text("in play")).await).await, Ok(()));
    let changes = joon.ask(&server, &format!("GET /api/matches/{}/changes", text("in play"))).await.json();
    let (hers, stored) = (&changes["items"][0], &expected["answers"]["members/Mina"]["games"]["four-ball"]);
    assert_eq!([&hers["shots"]["misses"], &changes["items"][1]["shots"]["misses"]], [1, 1]);
    assert_eq!(hers["after"]["wins"], stored["wins"].as_u64().unwrap() + 1);
    assert!(hers["after"]["rating"].as_u64() > stored["rating"].as_u64());

    server.stop().await;
    let said = database.run_server(&["--rebuild-totals"]).await;
    // A later release may work a handicap out otherwise, but not what a record says.
    assert!(said.starts_with("Results counted: 7. Checked against their records: 6."), "{said}");
    assert!(said.contains("No difference") || said.contains("from their records: 0."), "{said}");
}

async fn answers(server: &TestServer, mina: &TestMember) -> Value {
    let mut answers = json!({ "history": mina.ask(server, "GET /api/me/history.csv").await.body });
    for question in QUESTIONS {
        answers[question] = mina.ask(server, &format!("GET /api/{question}")).await.succeeded();
    }
    answers
}

#[tokio::test]
#[ignore = "run once, by the commit that brings the format"]
async fn write_the_clubs_fixtures() {
    for store in [Store::Sqlite, Store::Postgres] {
        let folder = fixture(store).0;
        assert!(!folder.exists(), "a format's fixtures are never written again");
        let database = store.create().await;
        let mut expected = fill(&database).await;
        for column in
            ["member_keys SET used_unix_s", "links SET expires_unix_s", "challenges SET expires_unix_s"]
        {
            database.sql(&format!("UPDATE {column} = {NEVER_UNIX_S}")).await;
        }
        let dump = database.dump().await;
        assert_eq!(
            database.sql("SELECT count(*) FROM uncounted").await,
            "1",
            "it was counted too soon; run this again"
        );
        let mina = TestMember { name: "Mina".to_owned(), key: expected["Mina"].as_str().unwrap().to_owned() };
        expected["answers"] = answers(&database.serve().await, &mina).await;
        leave_out_what_may_change(&mut expected["answers"]);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("database.sql"), dump).unwrap();
        write_json(&folder.join("expected.json"), &expected, 2);
    }
}

/// Kills its server just as a match has ended, so that one result is still to be counted.
async fn fill(database: &Database) -> Value {
    let mut server = database.serve().await;
    let [mina, joon, sora, _] = TestMember::sign_up(&server, ["Mina", "Joon", "소라", "Bo"]).await;
    mina.promote(&server).await;
    let (robo, [leaver]) =
        (mina.add_bot(&server, "Robo").await, TestMember::sign_up(&server, ["Leaver"]).await);
    let deleted = joon.beat(&server, &mina, json!({ "public": true })).await;
    mina.beat(&server, &joon, json!({ "rated": true })).await;
    mina.beat(&server, &sora, json!({ "player": { "bot": true } })).await;
    robo.beat(&server, &sora, json!({ "public": true })).await;
    leaver.beat(&server, &mina, json!({ "public": true })).await;
    server.admin(&format!("DELETE /matches/{deleted}"), &[]).await.succeeded();
    leaver.send(&server, "DELETE /api/me", json!({ "password": TestMember::PASSWORD })).await.succeeded();
    mina.ask(&server, "PUT /api/club/members/Bo/ban").await.succeeded();
    mina.ask(&server, "PUT /api/club/members/Joon/mute").await.succeeded();
    mina.send(&server, "PUT /api/club/members/Joon/handicaps/three-cushion", json!({ "target": 17 }))
        .await
        .succeeded();
    let invitation = mina.link_secret(&server, "POST /api/club/invitations").await;

    let waiting = mina.sit(&server, json!({ "type": "create" })).await;
    joon.ask(&server, "GET /api/me").await.succeeded();
    mina.send(&server, "POST /api/challenges", json!({ "member": "Joon", "room": waiting.room() }))
        .await
        .succeeded();
    let (mut seats, in_play) = mina.face(&server, &joon, json!({ "rated": true })).await;
    seats[0].miss(1).await;
    server.get("/api/ranking", &[]).await.succeeded();
    sora.beat(&server, &mina, json!({ "public": true })).await;
    server.kill().await;
    json!({ "Mina": mina.key, "Joon": joon.key, "invitation": invitation, "room": seats[0].room(), "in play": in_play })
}

/// Who is online, and the handicaps that follow from shots.
fn leave_out_what_may_change(answer: &mut Value) {
    if let Some(object) = answer.as_object_mut() {
        let has_handicap = object.contains_key("average") && object["fixed"] == false;
        object.retain(|key, _| key != "online" && !(has_handicap && key == "target"));
        object.values_mut().for_each(leave_out_what_may_change);
    }
    answer.as_array_mut().into_iter().flatten().for_each(leave_out_what_may_change);
}
