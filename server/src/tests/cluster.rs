//! Several nodes in one process.

use carom_shared::protocol::Code;
use carom_shared::room::Phase;
use futures_util::future::join_all;
use serde_json::json;
use tokio::time::Instant;

use super::rig::{Rig, create, join, quick, resume, wait_ms, with};
use crate::store::membership::LEASE;

#[tokio::test(start_paused = true)]
async fn a_room_is_reached_through_either_node_and_outlives_its_owners_lease() {
    let [old, new] = &Rig::cluster(2, 0)[..] else { panic!() };
    let counts = || [old, new].map(|rig| rig.node().registry.room_count());
    let mut a = old.enter(create(0)).await;
    let mut b = new.enter(join(a.room(), 1)).await;
    for client in [&mut a, &mut b] {
        client.ask(json!({"type": "ready"})).await.unwrap();
    }
    a.shoot().await.unwrap();
    assert_eq!(counts(), [1, 0]);

    old.node().stores.cluster.as_ref().unwrap().leave().await.unwrap();
    while b.hear().await.is_ok() {}
    assert_eq!(b.closed, Some(Code::RESTARTING));
    let mut b = new.resume(&b, 1).await;
    b.shoot().await.unwrap();
    assert_eq!((b.turn().number, counts()), (3, [0, 1]));
    assert_eq!(old.enter(resume(a.room(), 0)).await.id, Some(0), "it is relayed the other way");
}

#[tokio::test(start_paused = true)]
async fn those_who_ask_different_nodes_at_once_need_no_move() {
    let nodes = Rig::cluster(3, 0);
    *nodes[0].disk.delay_ms.lock() = 10;
    let clients =
        join_all((0..8).zip(nodes.iter().cycle()).map(|(who, node)| node.enter(quick(who, "2v2")))).await;
    for client in &clients {
        assert_eq!(clients.iter().filter(|other| other.room() == client.room()).count(), 4);
    }
}

#[tokio::test(start_paused = true)]
async fn only_a_dead_nodes_own_searches_wait_for_its_lease() {
    let [dead, b, c] = &Rig::cluster(3, 0)[..] else { panic!() };
    let stranded = dead.enter(quick(0, "2")).await;
    dead.crash();
    let began = Instant::now();
    let (mut first, _) = tokio::join!(b.enter(quick(1, "2")), async {
        for who in 10..14 {
            b.enter(quick(who, "2v2")).await;
        }
        assert_eq!(began.elapsed().as_millis(), 0, "another queue does not wait at all");
        c.enter(quick(2, "2")).await
    });
    wait_ms(300).await;
    assert_eq!(first.sync().await.phase, Phase::Playing);
    assert!(began.elapsed() < LEASE / 2, "{:?}", began.elapsed());

    let mut back = b.resume(&stranded, 0).await;
    let _opponent = c.enter(quick(3, "2")).await;
    wait_ms(2_000).await;
    assert_eq!((back.id, back.sync().await.phase), (stranded.id, Phase::Playing));
}

#[tokio::test(start_paused = true)]
async fn a_search_that_keeps_moving_between_nodes_connects_again_rather_than_chain_relays() {
    let [one, other] = &Rig::cluster(2, 0)[..] else { panic!() };
    let to = |target: u32, who| {
        with(quick(who, "2v2"), json!({"player": {"name": "A", "setup": {"target": target}}}))
    };
    let _waiting = [
        one.enter(to(10, 0)).await,
        one.enter(to(10, 1)).await,
        other.enter(to(20, 2)).await,
        other.enter(to(20, 3)).await,
    ];
    let mut restless = one.enter(to(10, 4)).await;
    for target in [20, 10, 20] {
        assert_eq!(restless.closed, None);
        restless.ask(json!({"type": "setup", "setup": {"target": target}})).await.ok();
        wait_ms(500).await;
        restless.sync().await;
    }
    assert_eq!(restless.closed, Some(Code::RESTARTING));
    assert_eq!(one.resume(&restless, 4).await.state.players.len(), 3);
}
