//! Quick match.

use carom_shared::protocol::Code;
use carom_shared::room::{GRACE_MS, Phase};
use serde_json::json;

use super::rig::{Rig, as_bot, join, quick, wait_ms, with};
use crate::limits::AWAY_DELAY_MS;

#[tokio::test(start_paused = true)]
async fn two_who_ask_at_once_play_each_other_with_a_clock_and_no_host() {
    let rig = Rig::new();
    *rig.disk.delay_ms.lock() = 50;
    let (mut a, b) = tokio::join!(rig.enter(quick(0, "2")), rig.enter(quick(1, "2")));
    let state = a.sync().await;
    assert_eq!((state.charter.code, state.phase), (b.room(), Phase::Playing));
    assert_eq!((state.rules.clock_s, state.host), (Some(40), None));
    assert_eq!(rig.enter(quick(1, "2")).await.room(), b.room());
    assert_ne!(rig.enter(quick(2, "2")).await.room(), b.room());
}

#[tokio::test(start_paused = true)]
async fn bots_games_and_seatings_each_queue_apart() {
    let rig = Rig::new();
    let mut first = rig.enter(quick(0, "2v2")).await;
    let three_cushion = with(quick(12, "2v2"), json!({"rules": {"game": "three-cushion"}}));
    for other in [as_bot(quick(10, "2v2")), quick(11, "2"), three_cushion] {
        assert_eq!(rig.enter(other).await.state.players.len(), 1);
    }
    assert_eq!(rig.enter(as_bot(quick(13, "2v2"))).await.state.players.len(), 2);
    assert_eq!(rig.try_enter(as_bot(join(first.room(), 14))).await.unwrap_err(), Code::NOT_ALLOWED);
    assert_eq!(rig.try_enter(quick(15, "3")).await.unwrap_err(), Code::OUT_OF_RANGE);
    for who in 1..4 {
        assert_eq!(first.sync().await.phase, Phase::Waiting);
        rig.enter(quick(who, "2v2")).await;
    }
    assert_eq!(first.sync().await.phase, Phase::Playing);
}

#[tokio::test(start_paused = true)]
async fn nobody_is_matched_with_someone_who_left_the_queue() {
    let rig = Rig::new();
    rig.enter(quick(0, "2")).await.socket.close().await;
    let mut b = rig.enter(quick(1, "2")).await;
    wait_ms(AWAY_DELAY_MS + 1).await;
    assert_eq!(b.news().await, ["away", "left"]);
    rig.enter(quick(2, "2")).await;
    assert_eq!(b.news().await, ["joined", "started"]);
}

#[tokio::test(start_paused = true)]
async fn an_absence_does_not_stop_the_clock_and_ends_in_a_forfeit() {
    let rig = Rig::new();
    let (a, mut b) = (rig.enter(quick(0, "2")).await, rig.enter(quick(1, "2")).await);
    a.socket.close().await;
    wait_ms(AWAY_DELAY_MS + GRACE_MS + 1).await;
    assert_eq!(b.news().await, ["started", "away", "passed", "out", "ended", "left"]);
    assert_eq!(b.winner(), Some(1));
}
