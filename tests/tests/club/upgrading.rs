//! A cluster in which an earlier node still serves. A row as such a node writes it stands for one.

use carom_shared::protocol::FEATURES;
use carom_tests::{Encoding, Postgres, RawSeat, TestMember, TestServer, TestTournament, poll};
use serde_json::json;

use crate::reading::{outcome, outcome_of_hello};

const FIRST_RELEASE_JOINS: &str =
    "INSERT INTO nodes VALUES (DEFAULT, 'http://127.0.0.1:1', 'knock', 'answer', now() + interval '1 hour')";
const FORMAT_2_JOINS: &str = "INSERT INTO nodes VALUES (DEFAULT, 'http://127.0.0.1:1', 'knock', 'answer', now() + interval '1 hour', 2)";

async fn can_join(postgres: &Postgres, joining: &str) -> bool {
    postgres.sql(&format!("DO $$ BEGIN {joining}; EXCEPTION WHEN raise_exception THEN END $$")).await;
    postgres.sql("DELETE FROM nodes WHERE format < 3 AND lease_until > now()").await == "DELETE 1"
}

#[tokio::test]
async fn members_and_later_rules_wait_for_the_last_earlier_node_which_then_cannot_rejoin() {
    let postgres = Postgres::start().await;
    let [running] = postgres.nodes().await;
    postgres.sql(FIRST_RELEASE_JOINS).await;
    let [node] = postgres.nodes().await;
    let is_upgrading = async |node: &TestServer| {
        node.ask("POST /api/links/check", json!({ "secret": "any" })).await.outcome() == "upgrading"
    };
    assert!(is_upgrading(&node).await, "a node that starts knows it at once");
    poll("the running node to notice", async || is_upgrading(&running).await).await;

    for line in ["POST /api/members", "POST /api/keys"] {
        let refused = node.ask(line, TestMember::credentials("Mina")).await;
        assert_eq!((refused.status, &*refused.outcome()), (503, "upgrading"));
    }
    let create =
        |rules| json!({ "type": "create", "features": FEATURES, "rules": rules, "player": { "name": "A" } });
    let later = [json!({ "cloth": "match" }), json!({ "masse": true }), json!({ "inning_limit": 9 })];
    let mut host = RawSeat::enter(&node, Encoding::Json, create(json!({}))).await;
    for rules in &later {
        assert_eq!(outcome_of_hello(&node, create(rules.clone())).await, "upgrading");
        assert_eq!(
            outcome(&host.command(json!({ "room": { "type": "rules", "rules": rules } })).await),
            "upgrading"
        );
    }
    assert_eq!(outcome_of_hello(&node, json!({ "type": "create", "rated": true })).await, "upgrading");
    assert_eq!(RawSeat::pair(&node, Encoding::Json).await[0].miss(1).await["game"]["type"], "shot");

    postgres.sql("UPDATE nodes SET lease_until = now() WHERE format = 1").await;
    poll("the node to notice", async || !is_upgrading(&node).await).await;
    assert_eq!(outcome_of_hello(&node, create(later[0].clone())).await, "ok");
    TestMember::sign_up(&node, ["Mina"]).await;
    assert!(!can_join(&postgres, FIRST_RELEASE_JOINS).await);
}

#[tokio::test]
async fn tournaments_and_resident_bots_wait_for_the_last_earlier_node_which_then_cannot_rejoin() {
    let postgres = Postgres::start().await;
    let [node] = postgres.nodes().await;
    let [mina] = TestMember::sign_up(&node, ["Mina"]).await;
    mina.promote(&node).await;
    let robo = mina.add_bot(&node, "Robo").await;
    // The gate is tried first, so these bad requests store nothing once it is open.
    let answers = async || {
        let tournament = mina.send(&node, "POST /api/tournaments", json!({ "name": "" })).await;
        [tournament, robo.send(&node, "PUT /api/me/residence", json!({ "most_scores": 0 })).await]
            .map(|answer| answer.outcome())
    };
    for format in [2, 1] {
        postgres.sql(&format!("{FORMAT_2_JOINS}; UPDATE nodes SET format = {format} WHERE format = 2")).await;
        poll("the node to notice", async || answers().await == ["upgrading"; 2]).await;
        assert_eq!(mina.send(&node, "POST /api/tournaments", json!({ "name": "Friday" })).await.status, 503);
        assert_eq!(robo.send(&node, "PUT /api/me/residence", json!({})).await.status, 503);
        let signing_in = node.ask("POST /api/keys", TestMember::credentials("Mina")).await;
        assert_eq!(signing_in.outcome(), if format == 2 { "ok" } else { "upgrading" });
        postgres.sql("DELETE FROM nodes WHERE format < 3").await;
        poll("the node to notice", async || answers().await == ["out-of-range"; 2]).await;
    }

    robo.reside(&node, json!({})).await;
    assert!(!can_join(&postgres, FORMAT_2_JOINS).await);
    robo.ask(&node, "DELETE /api/me/residence").await.succeeded();
    TestTournament::create(&node, &mina, json!({}), &[]).await;
    assert!(!can_join(&postgres, FORMAT_2_JOINS).await);
    postgres.sql("DELETE FROM members").await;
    assert!(!can_join(&postgres, FIRST_RELEASE_JOINS).await, "a tournament outlasts its members");
    postgres.sql("DELETE FROM tournaments").await;
    assert!(can_join(&postgres, FORMAT_2_JOINS).await);
}
