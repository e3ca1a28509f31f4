//! A match outlives its node, and the cluster outlives an outage of its database.

use std::cell::Cell;
use std::time::Duration;

use carom_tests::{
    Carom, Encoding, Nginx, Postgres, RawSeat, RawSocket, TestServer, count_from, poll, signal,
};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::cluster::pair_across;
use crate::shooter::Shooter;
use crate::transcript::Transcript;

async fn resume(node: &TestServer, seat: &RawSeat) -> (RawSocket, Value) {
    let (hello, mut entered) = (json!({ "type": "resume", "room": seat.room(), "token": seat.token }), None);
    poll("a welcome", async || {
        let (_, answer) = entered.insert(node.greet(hello.clone(), &[]).await);
        assert!(answer["type"] == "welcome" || answer["retry_after_ms"].is_u64(), "{answer}");
        answer["type"] == "welcome"
    })
    .await;
    entered.unwrap()
}

fn first_shot() -> Value {
    let shot = json!({ "aim_mdeg": 180_000, "power_permille": 10 });
    json!({ "type": "command", "n": 1, "game": { "type": "shoot", "turn": 1, "shot": shot } })
}

/// Sends the first shot again, as a client would, and sees that it has then been played once.
async fn finish_first_shot(node: &TestServer, seat: &RawSeat) -> Value {
    let (mut socket, _) = resume(node, seat).await;
    socket.send(first_shot()).await;
    let answer = socket.receive_where(|message| message["n"] == 1 || message["by"]["n"] == 1).await;
    assert_eq!(node.snapshot(seat.room()).await["play"]["game"]["position"]["turn"]["number"], 2, "{answer}");
    answer
}

#[tokio::test]
async fn a_2v2_through_the_balancer_outlives_its_nodes() {
    const MATCH: &str = "--targets 30+50,40+60 --level hard --seed 7";
    let postgres = Postgres::start().await;
    let mut nodes: [_; 2] = postgres.nodes().await;
    let balancer = Nginx::start(&nodes, 60).await;
    let mut bots =
        Carom::at(&format!("http://{}", balancer.address), &format!("bots --json {MATCH} --pace-ms 50"))
            .spawn();
    let mut early = String::new();
    early += &bots.read_line().await;
    for (kills, signal) in ["KILL", "TERM"].into_iter().enumerate() {
        // The bots stand still whenever the test looks, so that the match cannot end first.
        let mut url = String::new();
        poll("an owner", async || {
            bots.signal("CONT").await;
            tokio::time::sleep(Duration::from_millis(50)).await;
            bots.signal("STOP").await;
            url = postgres
                .sql(&format!("SELECT url FROM rooms JOIN live_nodes ON id = owner WHERE epoch > {kills}"))
                .await;
            !url.is_empty()
        })
        .await;
        let owner = nodes.iter_mut().find(|node| node.url() == url).unwrap();
        assert_eq!(owner.restart(signal).await.success(), signal == "TERM");
    }
    bots.signal("CONT").await;
    let mut finished = bots.finish().await;
    finished.stdout.insert_str(0, &early);
    assert_eq!(postgres.sql("SELECT epoch >= 3 FROM rooms").await, "t");
    assert_eq!(Transcript::of(finished).shots, Transcript::of_bots(&nodes[0], MATCH).await.shots);
}

#[tokio::test]
async fn a_stopped_node_hands_its_rooms_over_without_waiting_for_its_lease() {
    let postgres = Postgres::start().await;
    let [owner, other] = postgres.nodes().await;
    let seats = pair_across(&owner, &other, Encoding::Json).await;
    owner.stop().await;
    assert_eq!(postgres.sql("SELECT url FROM nodes").await, other.url());
    assert_eq!(finish_first_shot(&other, &seats[0]).await["game"]["type"], "shot");
}

#[tokio::test]
async fn a_node_that_is_paused_past_its_lease_writes_nothing() {
    let postgres = Postgres::start().await;
    let [owner, other] = postgres.nodes().await;
    let [mut near, mut far] = pair_across(&owner, &other, Encoding::Json).await;
    owner.signal("STOP").await;
    near.socket.send(first_shot()).await;
    assert_eq!(far.socket.receive().await["code"], "restarting", "its relay ends with the lease");
    let _far = resume(&other, &far).await;
    owner.signal("CONT").await;
    while let Some(message) = near.socket.next().await {
        assert!(message["type"] != "event" && message["retry_after_ms"].is_u64(), "{message}");
    }
    assert_eq!(finish_first_shot(&owner, &near).await["game"]["type"], "shot");
    assert_eq!(
        [owner.metric("carom_rooms").await, other.metric("carom_rooms").await],
        [Some(0.0), Some(1.0)]
    );
}

#[tokio::test]
async fn a_commit_that_times_out_counts_once() {
    let postgres = Postgres::start().await;
    let [node] = postgres.nodes().await;
    let [mut seat, _partner] = RawSeat::pair(&node, Encoding::Json).await;
    // No time limit of PostgreSQL's covers a deferred trigger. So the commit waits behind this lock, and may go
    // through after the node has given up on it.
    let slow_commits = "
        CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
            AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER wait AFTER INSERT ON events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION wait()";
    postgres.sql(slow_commits).await;
    let shoot = async { assert_eq!(seat.socket.ask(first_shot()).await["code"], "restarting") };
    postgres.while_locked("PERFORM pg_advisory_xact_lock(1)", shoot).await;
    finish_first_shot(&node, &seat).await;
}

#[tokio::test]
async fn while_the_database_is_away_commands_may_be_retried_and_health_says_so() {
    let mut postgres = Postgres::start().await;
    let [node] = postgres.nodes().await;
    let [mut seat, _partner] = RawSeat::pair(&node, Encoding::Json).await;
    postgres.stop().await;
    let refused = seat.socket.ask(first_shot()).await;
    assert!(refused["retry_after_ms"].is_u64(), "{refused}");
    poll("ill health", async || node.get("/healthz", &[]).await.status == 503).await;
    let (_, turned_away) = node.greet(json!({ "type": "create" }), &[]).await;
    assert!(turned_away["code"] == "unavailable" && turned_away["retry_after_ms"].is_u64(), "{turned_away}");

    postgres.start_again(&[]).await;
    poll("good health", async || node.get("/healthz", &[]).await.status == 200).await;
    assert_eq!(finish_first_shot(&node, &seat).await["game"]["type"], "shot");
}

#[tokio::test]
async fn connections_to_the_database_that_fall_silent_are_replaced() {
    let postgres = Postgres::start().await;
    let [node] = postgres.nodes().await;
    let [mut seat, _partner] = RawSeat::pair(&node, Encoding::Json).await;
    assert_eq!(seat.miss(1).await["game"]["turn"], 1);
    // Stopped backends keep their sockets open and say nothing, as after a failover or a firewall's drop.
    let backends = postgres
        .sql("SELECT pid FROM pg_stat_activity WHERE application_name = 'carom-server' AND state = 'idle'")
        .await;
    for pid in backends.lines() {
        signal(pid, "STOP").await;
    }
    let resign = json!({ "type": "command", "n": 2, "room": { "type": "resign" } });
    poll("a commit", async || {
        let (mut socket, _) = resume(&node, &seat).await;
        socket.send(resign.clone()).await;
        socket
            .receive_where(|message| {
                message["code"].is_string() || message["n"] == 2 || message["game"]["type"] == "out"
            })
            .await;
        node.snapshot(seat.room()).await["phase"] == "finished"
    })
    .await;
    for pid in backends.lines() {
        signal(pid, "CONT").await;
    }
}

#[tokio::test]
async fn three_nodes_under_load_lose_nothing_to_kills_pauses_and_a_database_restart() {
    let mut postgres = Postgres::start().await;
    let mut nodes: [_; 3] = postgres.nodes().await;
    let (balancer, shots, is_done) = (Nginx::start(&nodes, 60).await, Cell::new(0), Cell::new(false));
    let mut shooters =
        join_all((0..12).map(|seed| Shooter::enter(format!("http://{}", balancer.address), seed))).await;
    let more_shots = async || {
        let due = shots.get() + 200;
        poll("more shots", async || shots.get() >= due).await;
    };
    let breaking = async {
        for round in 0..count_from("CAROM_TEST_CLUSTER_ROUNDS", 1) as usize {
            more_shots().await;
            nodes[round % 3].restart("KILL").await;
            more_shots().await;
            // The node that was killed may still hold a lease and rooms, under the URL that its successor has.
            let sql = "
                SELECT url, min(code) FROM rooms JOIN live_nodes ON id = owner
                WHERE id IN (SELECT max(id) FROM nodes GROUP BY url) GROUP BY url ORDER BY count(*) DESC LIMIT 1";
            let mut busiest = String::new();
            poll("an owner", async || {
                busiest = postgres.sql(sql).await;
                !busiest.is_empty()
            })
            .await;
            let (url, room) = busiest.split_once('|').unwrap();
            let paused = nodes.iter().find(|node| node.url() == url).unwrap();
            paused.signal("STOP").await;
            // A spectator elsewhere takes one of its rooms over while it sleeps.
            let other = nodes.iter().find(|node| node.url() != url).unwrap();
            poll("a takeover", async || other.snapshot(room).await.is_object()).await;
            paused.signal("CONT").await;
            more_shots().await;
            postgres.stop().await;
            postgres.start_again(&[]).await;
        }
        more_shots().await;
        is_done.set(true);
    };
    tokio::join!(breaking, join_all(shooters.iter_mut().map(|shooter| shooter.play(&shots, &is_done))));
    for shooter in shooters {
        shooter.check_against(&nodes[0]).await;
    }
    println!("{} shots", shots.get());
}
