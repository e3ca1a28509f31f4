//! The bots' ladder: each match moves its ratings once, and its rate and storage are bounded.

use std::time::Duration;

use carom_tests::{
    Answer, BookedSeat, Carom, Database, Encoding, RawSeat, Store, TestMember, TestServer, poll,
};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::reading::{each, fields, outcome_of_hello};

const OWNERS: [&str; 5] = ["Mina", "Joon", "Sora", "Bo", "Ada"];
const ONE_A_SECOND: &str = "--ladder-matches-per-hour=3600";
const ONE_AN_HOUR: &str = "--ladder-matches-per-hour=1";

async fn serve(database: &str, rate: &str) -> TestServer {
    TestServer::with_admin(&["--database", database, rate]).await
}

async fn bots_of<const COUNT: usize>(server: &TestServer, owners: [&str; COUNT]) -> Vec<TestMember> {
    let mut bots = Vec::new();
    for owner in TestMember::sign_up(server, owners).await {
        bots.push(owner.add_bot(server, &format!("{}Bot", owner.name)).await);
    }
    bots
}

async fn climb(server: &TestServer, bots: &[TestMember], free: u32) {
    join_all(bots.iter().map(|bot| bot.reside(server, json!({ "ladder": true, "free": free })))).await;
}

async fn matches(server: &TestServer, query: &str) -> Vec<Value> {
    let mut page = server.get(&format!("/api/ladder/matches{query}"), &[]).await.succeeded();
    serde_json::from_value(page["items"].take()).unwrap()
}

/// The bots answer their calls until the matches are enough, and then until none is on. Gives them, newest first.
async fn play_until(
    nodes: &[TestServer],
    bots: &[TestMember],
    is_enough: impl Fn(&[Value]) -> bool,
) -> Vec<Value> {
    let attend = async |(place, bot): (usize, &TestMember)| {
        let node = &nodes[place % nodes.len()];
        poll("the test to end", async || {
            for room in bot.calls(node).await {
                // An empty room may leave its node just as a hello is relayed to it. The call then still stands.
                if let Some(seat) = BookedSeat::take(bot, &node.address, &room).await {
                    seat.cut_short().await.unwrap();
                }
            }
            false
        })
        .await;
    };
    let mut played = Vec::new();
    let watching = async {
        poll("enough matches", async || {
            climb(&nodes[0], bots, 1).await;
            is_enough(&matches(&nodes[0], "").await)
        })
        .await;
        climb(&nodes[0], bots, 0).await;
        poll("the last result", async || {
            played = matches(&nodes[0], "").await;
            played.iter().all(|bout| bout["record"].is_string())
        })
        .await;
    };
    tokio::select! {
        () = watching => {}
        _ = join_all(bots.iter().enumerate().map(attend)) => {}
    }
    played
}

/// Gives the bots, and the matches that they have played.
async fn check_ratings_move_once(nodes: &[TestServer]) -> (Vec<TestMember>, Vec<Value>) {
    let (server, bots) = (&nodes[nodes.len() - 1], bots_of(&nodes[0], OWNERS).await);
    let marks = server.get("/api/ladder", &[]).await.succeeded()["rungs"].take();
    let is_between_bots = |bout: &Value| (0..2).all(|side| bout["players"][side].to_string().contains("Bot"));
    let played =
        play_until(nodes, &bots, |bouts| bouts.len() >= 2 && bouts.iter().any(is_between_bots)).await;
    let called = Vec::from_iter(played.iter().map(|bout| bout["called_unix_s"].as_u64().unwrap()));
    assert!(called.is_sorted_by(|later, earlier| later > earlier), "one a second at most: {called:?}");

    let ladder = server.get("/api/ladder", &[]).await.succeeded();
    let rungs = ladder["rungs"].as_array().unwrap();
    assert_eq!(Value::from_iter(rungs.iter().filter(|rung| rung["level"].is_string()).cloned()), marks);
    for bot in &bots {
        let own = matches(server, &format!("?player={}", bot.name.to_uppercase())).await;
        let side = |bout: &Value| (0..2).find(|side| bout["players"][side] == bot.name);
        assert_eq!(own, Vec::from_iter(played.iter().filter(|bout| side(bout).is_some()).cloned()));
        let gain = |bout: &Value| bout["gains"][side(bout).unwrap()].as_i64().unwrap();
        for bout in &own {
            // A loss to a far higher mark costs under half a point.
            let may_be_none = bout["winner"] == "AI (max)" || bout["winner"] == "AI (hard)";
            assert!(
                (gain(bout) != 0 || may_be_none) && (gain(bout) > 0) == (bout["winner"] == bot.name),
                "{bout}"
            );
        }
        let won = own.iter().filter(|bout| bout["winner"] == bot.name).count();
        let totals = json!([1500 + own.iter().map(gain).sum::<i64>(), won, own.len() - won]);
        let rung = rungs.iter().find(|rung| rung["name"] == bot.name);
        assert_eq!(rung.map(|rung| fields(rung, "rating won lost")), (!own.is_empty()).then_some(totals));

        let history = bot.ask(server, &format!("GET /api/matches?member={}", bot.name)).await.succeeded();
        assert_eq!(history["items"], json!([]));
        assert_eq!(bot.ask(server, "GET /api/me/history.csv").await.body.lines().count(), 1);
    }
    assert_eq!(server.get("/api/matches", &[]).await.succeeded()["items"], json!([]));
    assert_eq!(server.get("/api/ranking?bots=true", &[]).await.succeeded()["items"], json!([]));
    Carom::new("verify -").feed(record(server, &played[0]).await.body).await.succeeded();
    (bots, played)
}

async fn record(server: &TestServer, bout: &Value) -> Answer {
    server.get(&format!("/api/matches/{}", bout["record"].as_str().unwrap()), &[]).await
}

#[tokio::test]
async fn ratings_move_once_in_memory_and_a_banned_owners_bot_is_not_shown() {
    let nodes = [serve(":memory:", ONE_A_SECOND).await];
    check_ratings_move_once(&nodes).await;
    let is_shown = async || nodes[0].get("/api/ladder", &[]).await.body.contains("MinaBot");
    assert!(is_shown().await);
    nodes[0].admin("PUT /members/Mina/ban", &[]).await.succeeded();
    assert!(!is_shown().await);
}

/// A planted match stands for the hundreds between.
async fn check_the_oldest_is_forgotten(database: &Database, nodes: &[TestServer]) {
    let (bots, played) = check_ratings_move_once(nodes).await;
    database.sql("INSERT INTO ladder_matches SELECT 1000, 'void', '', '', bout FROM ladder_matches WHERE number = 1").await;
    let [.., second, first] = &played[..] else { unreachable!() };
    assert_eq!(record(&nodes[0], first).await.status, 200);
    // One bot with one place, so that there is only one more match.
    climb(&nodes[0], &bots[..1], 1).await;
    poll("the oldest to go", async || !matches(&nodes[0], "").await.contains(first)).await;
    let kept = matches(&nodes[0], "").await;
    assert_eq!((&kept[0]["number"], &kept[1..]), (&json!(1001), &played[..played.len() - 1]));
    assert_eq!([record(&nodes[0], first).await.status, record(&nodes[0], second).await.status], [404, 200]);
    assert_eq!(database.sql("SELECT count(*) FROM matches").await, (played.len() - 1).to_string());
    for table in ["played", "member_matches", "uncounted", "booked_results"] {
        assert_eq!(database.sql(&format!("SELECT count(*) FROM {table}")).await, "0", "{table}");
    }
}

#[tokio::test]
async fn ratings_move_once_and_the_oldest_match_is_forgotten_in_sqlite() {
    let database = Store::Sqlite.create().await;
    check_the_oldest_is_forgotten(&database, &[serve(&database.location(), ONE_A_SECOND).await]).await;
}

#[tokio::test]
async fn ratings_move_once_and_the_oldest_match_is_forgotten_on_two_nodes() {
    let database = Store::Postgres.create().await;
    let url = database.location();
    check_the_oldest_is_forgotten(&database, &join_all([(); 2].map(|()| serve(&url, ONE_A_SECOND))).await)
        .await;
}

/// These three share one wait, of the half minute that a bot has to come.
#[tokio::test]
async fn bots_that_never_come_leave_nothing_behind_and_the_bounds_hold_meanwhile() {
    tokio::join!(two_nodes_pair_at_once(), four_matches_are_on_at_most(), an_unanswered_challenge_lapses());
}

async fn two_nodes_pair_at_once() {
    let database = Store::Postgres.create().await;
    let (Database::Postgres(postgres), url) = (&database, database.location()) else { unreachable!() };
    let nodes = join_all([(); 2].map(|()| serve(&url, ONE_AN_HOUR))).await;
    let bots = bots_of(&nodes[0], ["Mina"]).await;
    let racing = async {
        climb(&nodes[0], &bots, 5).await;
        let waiting =
            "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'ladder_matches'::regclass";
        poll("both nodes to pair", async || postgres.sql(waiting).await == "2").await;
    };
    postgres.while_locked("LOCK ladder_matches IN EXCLUSIVE MODE", racing).await;
    poll("the call", async || !bots[0].calls(&nodes[1]).await.is_empty()).await;
    let [room] = bots[0].calls(&nodes[0]).await.try_into().unwrap();
    assert_eq!(each(&nodes[0].get("/api/bots", &[]).await.json(), "free"), json!([4]));
    assert_eq!(database.sql("SELECT code FROM rooms").await, room);

    let latecomers = bots_of(&nodes[0], ["Joon"]).await;
    climb(&nodes[0], &latecomers, 5).await;
    slowly("the match to be void", async || matches(&nodes[0], "").await.is_empty()).await;
    assert_eq!(database.sql("SELECT number, status FROM ladder_matches").await, "1|void", "one an hour");
    assert_eq!(bots[0].calls(&nodes[0]).await, [""; 0]);
    assert_eq!(outcome_of_hello(&nodes[1], json!({ "type": "watch", "room": room })).await, "no-such-room");
    assert_eq!(database.sql("SELECT count(*) FROM ladder_standings").await, "0");
}

async fn four_matches_are_on_at_most() {
    let server = serve(":memory:", ONE_A_SECOND).await;
    let [mina] = TestMember::sign_up(&server, ["Mina"]).await;
    let mut bots = Vec::new();
    for place in 0..6 {
        bots.push(mina.add_bot(&server, &format!("bot-{place}")).await);
    }
    let mut on = Vec::new();
    slowly("a fifth match", async || {
        // A stall starts the half minute again, and one residence would not outlast that.
        climb(&server, &bots, 5).await;
        on = matches(&server, "").await;
        assert!(on.len() <= 4, "{on:?}");
        on.first().is_some_and(|bout| bout["number"].as_u64() >= Some(5))
    })
    .await;
    assert!(on.iter().all(|bout| bout["number"] != 1), "it takes the place of the first: {on:?}");
}

async fn an_unanswered_challenge_lapses() {
    let server = serve(":memory:", "--ladder-matches-per-hour=0").await;
    let bots = bots_of(&server, ["Mina"]).await;
    climb(&server, &bots, 2).await;
    let seat =
        RawSeat::enter(&server, Encoding::Json, json!({ "type": "create", "player": { "name": "A" } })).await;
    let challenge = json!({ "member": bots[0].name, "room": seat.room() });
    server.ask("POST /api/challenges", challenge.clone()).await.succeeded();
    slowly("the call to lapse", async || bots[0].calls(&server).await.is_empty()).await;
    assert_eq!(matches(&server, "").await, [Value::Null; 0], "the ladder is off");
    climb(&server, &bots, 1).await;
    server.ask("POST /api/challenges", challenge).await.succeeded();
    assert_eq!(bots[0].calls(&server).await, [seat.room()]);
}

/// For a long wait, which should leave the cores to other tests.
async fn slowly(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    poll(what, async || {
        tokio::time::sleep(Duration::from_millis(250)).await;
        has_happened().await
    })
    .await;
}
