//! Every finished match counts exactly once, and the totals can be checked and mended.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use carom_shared::Dice;
use carom_tests::{
    Database, Encoding, RawSocket, Store, TestMember, TestServer, count_from, poll, token, try_request,
};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::reading::{fields, four_ball};

const NAMES: [&str; 4] = ["Mina", "Joon", "Sora", "Bo"];
const RETRY_TIME: Duration = Duration::from_millis(50);

/// A rated match that the first of two members wins with one shot. Each step can be taken again.
struct Duel<'a> {
    members: [&'a TestMember; 2],
    tokens: [String; 2],
}

impl Duel<'_> {
    /// Gives the id of the record, unless a server broke off.
    async fn try_to_finish(&self, addresses: [&str; 2]) -> Option<String> {
        let (mut socket, welcome) =
            self.enter(0, addresses[0], json!({ "type": "create", "rated": true })).await?;
        let (_second, welcome) =
            self.enter(1, addresses[1], json!({ "type": "join", "room": welcome["room"] })).await?;
        let mut record = welcome["snapshot"]["play"]["lineup"]["record"].as_str().map(str::to_owned);
        let mut has_ended = welcome["snapshot"]["phase"] == "finished";
        let mut is_to_shoot = record.is_some();
        while !has_ended {
            if std::mem::take(&mut is_to_shoot) {
                socket
                    .try_send(json!({ "type": "command", "n": 1, "game": TestMember::scoring_opening() }))
                    .await;
            }
            let message = socket.next().await.filter(|message| message["retry_after_ms"].is_null())?;
            if let Some(started) = message["room"]["lineup"]["record"].as_str() {
                is_to_shoot = record.replace(started.to_owned()).is_none();
            }
            has_ended = message["room"]["type"] == "ended";
        }
        record
    }

    async fn enter(&self, seat: usize, address: &str, mut hello: Value) -> Option<(RawSocket, Value)> {
        (hello["protocol"], hello["token"]) = (json!(1), json!(self.tokens[seat]));
        hello["player"] = json!({ "ready": true, "setup": { "target": 10 } });
        let mut socket = RawSocket::try_connect(address, Encoding::Json).await?;
        socket.try_send(self.members[seat].hello(hello)).await;
        let answer = socket.next().await?;
        assert!(answer["type"] == "welcome" || answer["retry_after_ms"].is_u64(), "{answer}");
        (answer["type"] == "welcome").then_some((socket, answer))
    }
}

/// Kills each node in turn, while every pair of members ends match after match and readers make each node count.
async fn count_through_kills(database: Database, mut nodes: Vec<TestServer>, kills: u64) {
    let members = TestMember::sign_up(&nodes[0], NAMES).await;
    let addresses = Vec::from_iter(nodes.iter().map(|node| node.address.clone()));
    let (finished, is_done) = (RefCell::new(Vec::new()), Cell::new(false));
    let play = async |(winner, loser): (usize, usize)| {
        let mut dice = Dice::new((4 * winner + loser) as u64);
        let mut any_node = || &*addresses[dice.below(addresses.len() as u32) as usize];
        while !is_done.get() {
            let duel = Duel { members: [&members[winner], &members[loser]], tokens: [token(), token()] };
            let record = loop {
                match duel.try_to_finish([any_node(), any_node()]).await {
                    Some(record) => break record,
                    None => tokio::time::sleep(RETRY_TIME).await,
                }
            };
            finished.borrow_mut().push((record, winner, loser));
            try_request(any_node(), "GET /api/ranking", &[], &Value::Null).await.ok();
        }
    };
    let killing = async {
        let mut dice = Dice::new(kills);
        for kill in 0..=kills as usize {
            let due = finished.borrow().len() + 10 + dice.below(20) as usize;
            poll("more matches", async || finished.borrow().len() >= due).await;
            if kill < kills as usize {
                nodes[kill % addresses.len()].restart("KILL").await;
            }
        }
        is_done.set(true);
    };
    let pairs = (0..4).flat_map(|winner| (0..4).map(move |loser| (winner, loser))).filter(|(a, b)| a != b);
    tokio::join!(killing, join_all(pairs.map(play)));

    let finished = finished.into_inner();
    for (index, member) in members.iter().enumerate() {
        let own = finished.iter().filter(|(_, winner, loser)| [winner, loser].contains(&&index));
        let mut records = Vec::from_iter(own.clone().map(|(record, ..)| record.as_str()));
        let wins = own.filter(|(_, winner, _)| *winner == index).count();
        let export = member.ask(&nodes[0], "GET /api/me/history.csv").await.body;
        let mut listed = Vec::from_iter(export.lines().skip(1).map(|line| line.rsplit(',').next().unwrap()));
        records.sort();
        listed.sort();
        assert_eq!(listed, records);
        let figures = four_ball(&nodes[index % nodes.len()], &member.name).await;
        assert_eq!(fields(&figures, "matches wins scoring_shots"), json!([records.len(), wins, wins]));
    }
    nodes[0].kill().await;
    let count = finished.len();
    assert_eq!(database.sql("SELECT count(*) FROM matches").await, count.to_string());
    assert_eq!(database.run_server(&["--rebuild-totals"]).await, no_difference(count, count));
    println!("{count} matches through {kills} kills");
}

fn no_difference(results: usize, records: usize) -> String {
    format!(
        "Results counted: {results}. Checked against their records: {records}.\nNo difference was found.\n"
    )
}

#[tokio::test]
async fn each_match_counts_once_through_kills_of_a_server() {
    let database = Store::Sqlite.create().await;
    let server = database.serve().await;
    count_through_kills(database, vec![server], count_from("CAROM_TEST_KILLS", 4)).await;
}

#[tokio::test]
async fn each_match_counts_once_through_kills_of_either_node() {
    let database = Store::Postgres.create().await;
    let nodes = vec![database.serve().await, database.serve().await];
    count_through_kills(database, nodes, count_from("CAROM_TEST_KILLS", 2)).await;
}

const FAULTS: [&str; 13] = [
    r#"UPDATE played SET result = replace(result, '"scoring_shots":1', '"scoring_shots":7') WHERE number = 2"#,
    r#"UPDATE standings SET standing = replace(standing, '"wins":2', '"wins":3')"#,
    "UPDATE standings SET standing = 'torn' WHERE member = 1",
    "UPDATE standings SET by_average = 0",
    "UPDATE standings SET by_rating = 9, is_bot = 1 WHERE member = 2",
    "DELETE FROM standings WHERE member = 2",
    "UPDATE rivals SET wins = wins + 1",
    "INSERT INTO rivals VALUES (1, 3, 'four-ball', 1, 5, 0, 0)",
    "DELETE FROM member_matches WHERE number = 1",
    r#"UPDATE member_matches SET change = replace(change, '"high_run":1', '"high_run":9')"#,
    "UPDATE member_matches SET is_public = 1",
    "INSERT INTO member_matches SELECT 3, number, is_public, change FROM member_matches WHERE member = 1",
    "UPDATE club_shots SET misses = misses + 40",
];

async fn all_totals(database: &Database) -> String {
    let mut rows = String::new();
    for table in ["played", "member_matches", "standings", "rivals", "club_shots"] {
        rows += &database
            .sql(&format!(
                "SELECT * FROM {table} ORDER BY 1, 2, 3, {}",
                if table == "rivals" { 4 } else { 1 }
            ))
            .await;
    }
    rows
}

async fn mend_planted_faults(store: Store) {
    let database = store.create().await;
    let server = database.serve().await;
    let [mina, joon, _] = TestMember::sign_up(&server, ["Mina", "Joon", "Sora"]).await;
    let deleted = joon.beat(&server, &mina, json!({ "public": true })).await;
    for options in [json!({ "rated": true }), json!({ "public": true })] {
        mina.beat(&server, &joon, options).await;
    }
    server.admin(&format!("DELETE /matches/{deleted}"), &[]).await.succeeded();
    server.stop().await;
    let rebuild = async || database.run_server(&["--rebuild-totals"]).await;
    assert_eq!(rebuild().await, no_difference(3, 2));
    let right = all_totals(&database).await;
    for fault in FAULTS {
        database.sql(fault).await;
        let said = rebuild().await;
        assert!(said.ends_with("All are mended.\n"), "{fault}: {said}");
        assert_eq!(all_totals(&database).await, right, "{fault}");
    }
    assert_eq!(rebuild().await, no_difference(3, 2));
}

#[tokio::test]
async fn a_rebuild_finds_and_mends_each_planted_fault_in_sqlite() {
    mend_planted_faults(Store::Sqlite).await;
}

#[tokio::test]
async fn a_rebuild_finds_and_mends_each_planted_fault_in_postgres() {
    mend_planted_faults(Store::Postgres).await;
}

async fn count_what_was_set_aside(store: Store) {
    let database = store.create().await;
    let server = database.serve().await;
    let [mina, joon] = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    let record = mina.beat(&server, &joon, json!({ "rated": true })).await;
    server.stop().await;
    let rebuild = async || database.run_server(&["--rebuild-totals"]).await;
    assert_eq!(rebuild().await, no_difference(1, 1));
    let right = all_totals(&database).await;

    // Back to before it was counted, with a stray letter in it.
    database.sql(&format!("INSERT INTO uncounted SELECT '{record}', 1, 'x' || result FROM played")).await;
    database.sql("UPDATE counters SET value = 0 WHERE name = 'played'").await;
    for table in ["member_matches", "played", "standings", "rivals", "club_shots"] {
        database.sql(&format!("DELETE FROM {table}")).await;
    }
    let named = format!(
        "Results counted: 0. Checked against their records: 0.\n\
         The result of the match {record} cannot be read, and counts for nobody.\n\
         No other difference was found.\n"
    );
    assert_eq!([rebuild().await, rebuild().await], [named.as_str(); 2]);

    database.sql("UPDATE uncounted SET result = substr(result, 2)").await;
    let said = rebuild().await;
    assert!(said.contains("set aside, and now count: 1.") && !said.contains("cannot be read"), "{said}");
    assert_eq!(all_totals(&database).await, right);
    assert_eq!(rebuild().await, no_difference(1, 1));
}

#[tokio::test]
async fn a_rebuild_names_an_unreadable_result_and_counts_it_once_repaired_in_sqlite() {
    count_what_was_set_aside(Store::Sqlite).await;
}

#[tokio::test]
async fn a_rebuild_names_an_unreadable_result_and_counts_it_once_repaired_in_postgres() {
    count_what_was_set_aside(Store::Postgres).await;
}
