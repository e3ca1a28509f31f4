//! Those who do not come or do not shoot, and the outages that must not count against them.

use carom_shared::club::{PairingStatus, TournamentId};
use serde_json::json;

use super::rooms::{calls_to, come, evening};
use crate::clock::now_unix_s;
use crate::tests::disk::Fault;
use crate::tests::hall::{act, show};
use crate::tests::rig::{Rig, wait_ms};

/// The first match is not over for `on_s`, and is within 3 s more. Gives its winner, and whether by a walkover.
async fn ending_after(rig: &Rig, id: TournamentId, on_s: u64) -> (Option<String>, bool) {
    wait_ms(1_000 * on_s).await;
    assert_ne!(show(rig, id).await.matches[0].status, PairingStatus::Over, "it ended early");
    wait_ms(3_000).await;
    let pairing = show(rig, id).await.matches.remove(0);
    assert_eq!(pairing.status, PairingStatus::Over);
    (pairing.winner, pairing.walkover)
}

#[tokio::test(start_paused = true)]
async fn a_walkover_goes_to_the_side_that_did_more_to_come() {
    // A format, who comes and goes, who comes and stays, and the winner.
    for (format, goes, stays, winner) in [
        ("round-robin", None, Some(2), Some("M2")),
        ("round-robin", Some(2), None, Some("M2")),
        ("knock-out", Some(1), Some(2), Some("M2")),
        ("round-robin", None, None, None),
        ("knock-out", None, None, Some("M1")),
    ] {
        let rig = Rig::new();
        let id = evening(&rig, json!({"format": format, "no_show_s": 10}), 2).await;
        for (member, does_go) in [(goes, true), (stays, false)] {
            let Some(member) = member else { continue };
            let [client] = come(&rig, [member]).await;
            if does_go {
                client.socket.close().await;
            }
        }
        assert_eq!(ending_after(&rig, id, 9).await, (winner.map(str::to_owned), true), "{goes:?} {stays:?}");
        assert_eq!(calls_to(&rig, 2), []);
    }
}

#[tokio::test(start_paused = true)]
async fn a_pair_has_come_only_when_both_have() {
    let rig = Rig::new();
    let id = evening(&rig, json!({"format": "knock-out", "pairs": true, "no_show_s": 10}), 4).await;
    let _there = come(&rig, [1, 3, 4]).await;
    assert_eq!(ending_after(&rig, id, 9).await, (Some("M3 + M4".into()), true));
}

#[tokio::test(start_paused = true)]
async fn a_shooter_who_does_nothing_forfeits_and_each_turn_has_its_own_time() {
    let rig = Rig::new();
    let id = evening(&rig, json!({"format": "knock-out", "no_show_s": 10}), 2).await;
    let [mut first, _second] = come(&rig, [1, 2]).await;
    wait_ms(100_000).await;
    first.shoot().await.unwrap();
    assert_eq!(ending_after(&rig, id, 119).await, (Some("M1".into()), false));
}

#[tokio::test(start_paused = true)]
async fn a_pause_or_an_outage_starts_the_time_to_come_again() {
    for trouble in ["pause", "crash", "store down", "store full", "a node dies"] {
        let nodes = if trouble == "a node dies" { Rig::cluster(2, 0) } else { vec![Rig::new()] };
        let rig = &nodes[0];
        *rig.disk.spoils_tables.lock() = true;
        let id = evening(rig, json!({"no_show_s": 10}), 2).await;
        let _there = come(rig, [2]).await;
        wait_ms(4_500).await;
        match trouble {
            "pause" => {
                act(rig, id, json!({"type": "pause"})).await.unwrap();
                wait_ms(20_000).await;
                assert_eq!(rig.node().director.calls_to(1)[0].no_show_in_s, None);
                act(rig, id, json!({"type": "resume"})).await.unwrap();
            }
            "crash" => rig.crash(),
            "a node dies" => {
                nodes[1].cable().cut.cancel();
                wait_ms(5_000).await;
            }
            _ => {
                // A full disk shows only when the walkover is to be stored.
                *rig.disk.outage.lock() =
                    Some(if trouble == "store down" { Fault::Down } else { Fault::Full });
                wait_ms(7_000).await;
                *rig.disk.outage.lock() = None;
            }
        }
        wait_ms(9_000).await;
        assert_eq!(calls_to(rig, 1).len(), 1, "{trouble}");
        // A node of a cluster first waits to hear whether another has died.
        let later_s = if nodes.len() > 1 { 2 } else { 0 };
        assert_eq!(ending_after(rig, id, later_s).await, (Some("M2".into()), true), "{trouble}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_empty_room_is_kept_for_the_longest_time_to_come() {
    let rig = Rig::new();
    evening(&rig, json!({"no_show_s": 86_400}), 2).await;
    let called = calls_to(&rig, 1);
    wait_ms(5_000).await;
    rig.disk.store.sweep(now_unix_s() + 86_400, 0).await.unwrap();
    wait_ms(7_000).await;
    assert_eq!((called.len(), calls_to(&rig, 1)), (1, called));
}
