//! Live aim, by way of the room and past it.

use carom_shared::Dice;
use carom_shared::carom::{Match, Signal};
use serde_json::{Value, json};

use super::client::{Client, Message};
use super::rig::{Rig, clock_s, watch};

fn aim(aim_mdeg: i64) -> Value {
    json!({"type": "signal", "signal": {"type": "aim", "shot": {"aim_mdeg": aim_mdeg, "power_permille": 300}}})
}

/// What waits for the client, taken without letting the room run.
fn queued_aims(client: &Client) -> Vec<i64> {
    let outbox = &client.socket.outbox;
    std::iter::from_fn(|| outbox.try_next())
        .filter_map(|frame| match outbox.encoding().decode::<Message>(&frame.unwrap()).unwrap() {
            Message::Signal { signal: Signal::Aim { shot }, .. } => Some(shot.aim_mdeg()),
            _ => None,
        })
        .collect()
}

async fn let_the_room_run() {
    tokio::time::sleep(std::time::Duration::from_millis(1)).await;
}

async fn hold(shooter: &Client, aim_mdeg: i64) {
    shooter.socket.send(&aim(aim_mdeg)).await;
    let_the_room_run().await;
}

#[tokio::test(start_paused = true)]
async fn only_the_shooters_aim_is_passed_on_and_none_is_stored() {
    let rig = Rig::new();
    let [mut a, mut b] = rig.start(json!({})).await;
    let mut watcher = rig.enter(watch(a.room())).await;
    a.news().await;
    b.news().await;
    a.say(aim(9)).await.unwrap();
    b.say(aim(9)).await.unwrap();
    assert!(a.news().await.is_empty());
    assert_eq!([b.news().await, watcher.news().await], [["signal"]; 2]);
    assert_eq!(rig.disk.journal.lock().history::<Match>(a.room()).len() as u64, a.state.seq);
}

#[tokio::test(start_paused = true)]
async fn after_the_first_aim_the_rest_do_not_wait_for_the_room() {
    let rig = Rig::new();
    let [a, b] = rig.start(json!({})).await;
    a.socket.send(&aim(1)).await;
    assert!(queued_aims(&b).is_empty());
    let_the_room_run().await;
    assert_eq!(queued_aims(&b), [1]);
    a.socket.send(&aim(2)).await;
    assert_eq!((queued_aims(&a), queued_aims(&b)), (vec![], vec![2]));
}

#[tokio::test(start_paused = true)]
async fn aim_reaches_a_newcomer_and_ends_with_the_turn() {
    let rig = Rig::new();
    let [a, b] = rig.start(json!({})).await;
    hold(&a, 1).await;
    let watcher = rig.enter(watch(a.room())).await;
    hold(&a, 2).await;
    assert_eq!(queued_aims(&watcher), [2]);
    queued_aims(&b);
    a.socket.send(&a.soft_shot()).await;
    hold(&a, 3).await;
    hold(&a, 4).await;
    assert_eq!([queued_aims(&b), queued_aims(&watcher)], [[0; 0]; 2]);
}

#[tokio::test(start_paused = true)]
async fn aim_ends_when_the_shot_clock_runs_out() {
    let rig = Rig::new();
    let [a, b] = rig.start(clock_s(30)).await;
    hold(&a, 1).await;
    tokio::time::sleep(std::time::Duration::from_secs(40)).await;
    assert_eq!(queued_aims(&b), [1]);
    hold(&a, 2).await;
    assert!(queued_aims(&b).is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_reader_who_is_behind_gets_only_the_newest_aim_and_all_the_chat() {
    let rig = Rig::new();
    let [a, mut b] = rig.start(json!({})).await;
    b.news().await;
    for aim_mdeg in 1..100 {
        hold(&a, aim_mdeg).await;
    }
    assert_eq!(queued_aims(&b), [99]);
    for message in [aim(1), json!({"type": "chat", "text": "hi"}), aim(2), aim(3)] {
        a.socket.send(&message).await;
    }
    assert_eq!(b.news().await, ["signal", "chat", "signal"]);
}

#[tokio::test(start_paused = true)]
async fn no_aim_overtakes_an_earlier_one() {
    let rig = Rig::new();
    let [a, b] = rig.start(json!({})).await;
    let (mut dice, mut seen) = (Dice::new(1), Vec::new());
    for aim_mdeg in 0..1000 {
        a.socket.send(&aim(aim_mdeg)).await;
        seen.extend(queued_aims(&b));
        match dice.below(4) {
            0 => let_the_room_run().await,
            1 => a.socket.send(&json!({"type": "seen", "seq": 1})).await,
            _ => {}
        }
    }
    let_the_room_run().await;
    seen.extend(queued_aims(&b));
    assert!(seen.len() > 250 && seen.is_sorted(), "{seen:?}");
    assert_eq!(seen.last(), Some(&999));
}
