//! A client that comes back to a room whose history, or whose seat, is no longer the one it knew.

use carom_shared::protocol::{Code, Encoding};
use serde_json::{Value, json};

use super::client::Client;
use super::rig::{Rig, quick, resume, wait_ms, watch, with};
use crate::limits::AWAY_DELAY_MS;

/// Plays the same match on two servers, and parts their histories as restoring a backup does. Gives the
/// restored server, on which the other player has played past the number that the first player knows.
async fn restored(wait_before_ms: u64) -> (Rig, Client, Client) {
    let lost = Rig::new();
    let [mut a, mut b] = lost.start(json!({})).await;
    wait_ms(700).await;
    a.shoot().await.unwrap();
    b.shoot().await.unwrap();
    a.sync().await;

    let rig = Rig::new();
    let [_a, b] = rig.start(json!({})).await;
    assert_eq!(b.room(), a.room(), "one seed gives one code");
    rig.crash();
    let mut b = rig.resume(&b, 1).await;
    wait_ms(wait_before_ms).await;
    b.ask(json!({"type": "resign"})).await.unwrap();
    assert!(b.sync().await.seq > a.state.seq);
    (rig, a, b)
}

async fn gets_a_snapshot(rig: &Rig, hello: Value) -> bool {
    let socket = rig.open(hello, Encoding::Json).await.unwrap();
    let welcome: Value = serde_json::from_slice(&socket.outbox.next().await.unwrap()).unwrap();
    !welcome["snapshot"].is_null()
}

#[tokio::test(start_paused = true)]
async fn a_client_whose_history_was_lost_with_a_restore_gets_a_snapshot() {
    for restarts_again in [false, true] {
        let (rig, a, _b) = restored(0).await;
        if restarts_again {
            rig.crash();
        }
        let known = json!({"after": a.state.seq, "after_ms": a.state.at_ms});
        assert!(gets_a_snapshot(&rig, with(watch(a.room()), known.clone())).await);
        assert!(gets_a_snapshot(&rig, with(resume(a.room(), 0), known)).await);
    }
}

#[tokio::test(start_paused = true)]
async fn so_does_a_player_of_the_first_release_which_gives_only_a_number() {
    for (wait_before_ms, restarts_again) in
        [(0, false), (AWAY_DELAY_MS + 1, false), (AWAY_DELAY_MS + 1, true)]
    {
        let (rig, a, _b) = restored(wait_before_ms).await;
        if restarts_again {
            rig.crash();
        }
        assert!(gets_a_snapshot(&rig, with(resume(a.room(), 0), json!({"after": a.state.seq}))).await);
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_whose_history_is_the_servers_gets_only_what_it_missed() {
    let rig = Rig::new();
    let [mut a, b] = rig.start(json!({})).await;
    b.socket.close().await;
    a.shoot().await.unwrap();
    wait_ms(AWAY_DELAY_MS + 1).await;
    for after_ms in [None, Some(b.state.at_ms)] {
        rig.crash();
        let known = json!({"after": b.state.seq, "after_ms": after_ms});
        assert!(!gets_a_snapshot(&rig, with(resume(b.room(), 1), known)).await);
    }
}

#[tokio::test(start_paused = true)]
async fn a_device_that_reconnects_by_itself_never_displaces_a_newer_one() {
    let rig = Rig::new();
    let [old, _b] = rig.start(json!({})).await;
    let by_itself = |client: &Client| with(resume(client.room(), 0), json!({"device": client.device}));
    let old = rig.enter(by_itself(&old)).await;
    let mut new = rig.enter(resume(old.room(), 0)).await;
    assert_eq!(rig.try_enter(by_itself(&old)).await.unwrap_err(), Code::REPLACED);
    new.shoot().await.unwrap();

    rig.crash();
    let mut old_again = rig.enter(by_itself(&old)).await;
    let mut new = rig.enter(by_itself(&new)).await;
    assert_eq!(old_again.say(json!({"type": "seen", "seq": 1})).await, Err(Code::REPLACED));
    assert_eq!(rig.try_enter(by_itself(&old)).await.unwrap_err(), Code::REPLACED);

    let _on_purpose = rig.enter(resume(old.room(), 0)).await;
    assert_eq!(new.say(json!({"type": "seen", "seq": 1})).await, Err(Code::REPLACED));
}

#[tokio::test(start_paused = true)]
async fn a_bare_number_is_trusted_in_a_quick_room_only_if_no_search_has_left_it() {
    for has_left in [false, true] {
        let rig = Rig::new();
        let mut a = rig.enter(quick(0, "2")).await;
        if has_left {
            a.socket.close().await;
            a = rig.resume(&a, 0).await;
        }
        let _b = rig.enter(quick(1, "2")).await;
        let known = json!({"after": a.sync().await.seq});
        for hello in [watch(a.room()), resume(a.room(), 0)] {
            assert_eq!(gets_a_snapshot(&rig, with(hello, known.clone())).await, has_left);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_search_that_returns_while_a_copy_of_it_sits_down_elsewhere_is_told_to_try_again() {
    let mut refusals = Vec::new();
    for late_ms in (0..800).step_by(25) {
        let rig = Rig::new();
        let first = rig.enter(quick(0, "2")).await;
        first.socket.close().await;
        wait_ms(100).await;
        *rig.disk.delay_ms.lock() = 100;
        let returning = async {
            wait_ms(late_ms).await;
            rig.open(resume(first.room(), 0), Encoding::Json).await
        };
        let (copy, returned) = tokio::join!(rig.open(quick(0, "2v2"), Encoding::Json), returning);
        refusals.extend([copy.err(), returned.err()].into_iter().flatten().map(|refusal| refusal.code));
    }
    assert!(!refusals.is_empty() && refusals.iter().all(|code| *code == Code::RESTARTING), "{refusals:?}");
}
