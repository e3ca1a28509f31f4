//! Joining, resuming and watching.

use std::sync::Arc;

use carom_shared::protocol::{Code, Encoding};
use carom_shared::room::{GRACE_MS, Phase, RoomCode};
use serde_json::json;
use tokio::task::JoinSet;

use super::client::Client;
use super::rig::{Rig, create, join, resume, sync, wait_ms, watch, with};
use crate::clock::now_unix_s;
use crate::limits::{CATCH_UP_EVENTS, KEEP_IDLE_ROOM_S, OUTBOX_MESSAGES, OUTBOX_SIGNALS, SPECTATORS};
use crate::store::RoomFilter;

async fn make_events(client: &mut Client, count: u64) {
    for _ in 0..count {
        client.ask(json!({"type": "unready"})).await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn of_fifty_who_join_at_once_four_are_seated() {
    let rig = Arc::new(Rig::new());
    let room = rig.enter(with(create(99), json!({"seating": "2v2", "player": null}))).await.room();
    *rig.disk.delay_ms.lock() = 200;
    let joining = |who| {
        let rig = rig.clone();
        async move { rig.try_enter(join(room, who)).await }
    };
    let answers = (0..50).map(joining).collect::<JoinSet<_>>().join_all().await;
    assert_eq!(answers.iter().filter(|answer| answer.as_ref().err() == Some(&Code::ROOM_FULL)).count(), 46);
    let mut seated: Vec<Client> = answers.into_iter().flatten().collect();
    sync(&mut seated).await;
    assert_eq!((seated.len(), seated[0].state.players.len()), (4, 4));
    assert!(seated.iter().all(|client| client.state == seated[0].state));
}

#[tokio::test(start_paused = true)]
async fn a_wrong_token_gets_nothing_and_the_right_one_resumes() {
    let rig = Rig::new();
    let [mut a, b] = rig.start(json!({})).await;
    assert_eq!(rig.try_enter(resume(a.room(), 7)).await.unwrap_err(), Code::WRONG_TOKEN);
    assert_eq!(a.sync().await.seq, b.state.seq);
    assert_eq!(rig.resume(&b, 1).await.id, b.id);
    assert_eq!(rig.try_enter(resume(a.room(), 7)).await.unwrap_err(), Code::WRONG_TOKEN);
}

#[tokio::test(start_paused = true)]
async fn a_token_serves_one_room_and_a_repeated_hello_finds_the_same_seat() {
    let rig = Rig::new();
    *rig.disk.delay_ms.lock() = 20;
    let (first, second) = tokio::join!(rig.enter(create(0)), rig.enter(create(0)));
    assert_eq!((first.room(), first.id), (second.room(), second.id));
    let other = rig.enter(create(1)).await;
    assert_eq!(rig.try_enter(join(other.room(), 0)).await.unwrap_err(), Code::TOKEN_IN_USE);
    assert_eq!(rig.enter(join(other.room(), 2)).await.id, rig.enter(join(other.room(), 2)).await.id);
}

#[tokio::test(start_paused = true)]
async fn an_old_socket_that_closes_late_leaves_the_seat_to_the_new() {
    let rig = Rig::new();
    let [mut old, _b] = rig.start(json!({})).await;
    let mut new = rig.resume(&old, 0).await;
    assert_eq!(old.say(old.soft_shot()).await, Err(Code::REPLACED));
    old.socket.close().await;
    wait_ms(2 * GRACE_MS).await;
    new.shoot().await.unwrap();
    assert_eq!(new.news().await, ["shot"]);
}

#[tokio::test(start_paused = true)]
async fn a_shot_sent_again_is_played_once_even_after_a_crash() {
    let rig = Rig::new();
    let [a, mut b] = rig.start(json!({})).await;
    a.socket.send(&a.soft_shot()).await;
    b.sync().await;
    rig.crash();
    let mut back = rig.resume(&a, 0).await;
    back.say(a.soft_shot()).await.unwrap();
    assert_eq!((back.news().await, back.turn().number), (vec!["repeat".to_owned()], 2));
}

#[tokio::test(start_paused = true)]
async fn resuming_a_missing_room_makes_none() {
    let rig = Rig::new();
    assert_eq!(rig.try_enter(resume(RoomCode::from_bits(5), 0)).await.unwrap_err(), Code::NO_SUCH_ROOM);
    assert_eq!(rig.node().registry.room_count(), 0);
    assert_eq!(rig.disk.store.directory.rooms(RoomFilter::All, None).await.unwrap(), []);
}

#[tokio::test(start_paused = true)]
async fn whoever_comes_in_mid_shot_or_later_sees_the_same_room() {
    let rig = Rig::new();
    let [mut a, b] = rig.start(json!({})).await;
    a.shoot().await.unwrap();
    let (watcher, mut b) = (rig.enter(watch(a.room())).await, rig.resume(&b, 1).await);
    assert!(watcher.now_ms < watcher.turn().opens_at_ms, "the balls are rolling");
    assert_eq!([&watcher.state, &b.state], [&a.state; 2]);
    wait_ms(10_000).await;
    assert_eq!(rig.enter(watch(a.room())).await.state, a.state);
    assert_eq!(rig.try_enter(join(a.room(), 2)).await.unwrap_err(), Code::ROOM_FULL);
    b.shoot().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_client_resumes_by_number_until_it_has_missed_too_much() {
    let rig = Rig::new();
    let [mut a, b] = rig.gather(json!({})).await;
    make_events(&mut a, 2 * CATCH_UP_EVENTS).await;
    let mut b = rig.resume(&b, 1).await;
    for (missed, got_snapshot) in [(0, false), (CATCH_UP_EVENTS, false), (CATCH_UP_EVENTS + 1, true)] {
        make_events(&mut a, missed).await;
        b = rig.resume(&b, 1).await;
        assert_eq!((b.got_snapshot, &b.state), (got_snapshot, &a.state), "{missed} missed");
    }
    rig.crash();
    let from_the_future = rig.enter(with(resume(a.room(), 0), json!({"after": u64::MAX}))).await;
    assert_eq!(from_the_future.state.seq, a.state.seq + 1);
}

#[tokio::test(start_paused = true)]
async fn a_spectator_that_stops_reading_loses_chat_and_is_then_dropped() {
    let rig = Rig::new();
    let [mut a] = rig.gather(json!({})).await;
    let mut watcher = rig.enter(watch(a.room())).await;
    make_events(&mut a, OUTBOX_SIGNALS as u64).await;
    a.say(json!({"type": "chat", "text": "hello"})).await.unwrap();
    assert_eq!(watcher.news().await, ["ready"; OUTBOX_SIGNALS]);
    make_events(&mut a, OUTBOX_MESSAGES as u64 + 1).await;
    assert!(watcher.news().await.is_empty(), "its queue is freed");
    assert_eq!((watcher.closed, a.now_ms), (Some(Code::TOO_SLOW), 0));
}

#[tokio::test(start_paused = true)]
async fn spectators_are_limited_and_can_send_nothing() {
    let rig = Rig::new();
    let [a] = rig.gather(json!({})).await;
    let mut watcher = rig.enter(watch(a.room())).await;
    assert_eq!(watcher.ask(json!({"type": "ready"})).await, Err(Code::NOT_SEATED));
    assert_eq!(watcher.say(json!({"type": "chat", "text": "hello"})).await, Err(Code::NOT_SEATED));
    for _ in 1..SPECTATORS {
        rig.open(watch(a.room()), Encoding::Json).await.unwrap();
    }
    assert_eq!(rig.try_enter(watch(a.room())).await.unwrap_err(), Code::TOO_MANY_SPECTATORS);
    rig.enter(join(a.room(), 1)).await;
    watcher.socket.close().await;
    rig.enter(watch(a.room())).await;
}

#[tokio::test(start_paused = true)]
async fn a_room_that_everyone_leaves_is_freed_and_its_match_is_kept() {
    let rig = Rig::new();
    let [a, b] = rig.start(json!({})).await;
    let idle = rig.enter(create(2)).await;
    for client in [&a, &b, &idle] {
        client.socket.close().await;
    }
    wait_ms(GRACE_MS - 1).await;
    assert_eq!(rig.node().registry.room_count(), 2);
    wait_ms(2).await;
    assert_eq!(rig.node().registry.room_count(), 0);
    rig.disk.store.sweep(now_unix_s() + KEEP_IDLE_ROOM_S, 0).await.unwrap();
    assert_eq!(rig.try_enter(watch(idle.room())).await.unwrap_err(), Code::NO_SUCH_ROOM);
    assert_eq!(rig.resume(&a, 0).await.state.phase, Phase::Playing);
}
