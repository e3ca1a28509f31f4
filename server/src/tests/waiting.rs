//! The waiting room, and chat.

use carom_shared::protocol::Code;
use carom_shared::room::{Level, Phase};
use serde_json::json;

use super::rig::{Rig, join, resume, wait_ms, with};
use crate::limits::{CHAT_LINES, REFUSALS};
use crate::mailbox::Request;
use crate::room::Order;

#[tokio::test(start_paused = true)]
async fn players_choose_seats_and_targets() {
    let rig = Rig::new();
    let [mut a, _b] = rig.gather(json!({"seating": "2v2"})).await;
    a.ask(json!({"type": "sit", "seat": 3})).await.unwrap();
    a.ask(json!({"type": "setup", "setup": {"target": 80}})).await.unwrap();
    assert_eq!(a.me().map(|me| (me.seat, me.setup.target)), Some((3, 80)));
    let of_side_one = |who| with(join(a.room(), who), json!({"player": {"name": "Sora", "side": 1}}));
    assert_eq!(rig.enter(of_side_one(2)).await.me().unwrap().seat, 2);
    assert_eq!(rig.try_enter(of_side_one(3)).await.unwrap_err(), Code::SEAT_TAKEN);
}

#[tokio::test(start_paused = true)]
async fn a_refused_command_changes_nothing() {
    let rig = Rig::new();
    let mut clients = rig.gather::<2>(json!({"seating": "3"})).await;
    for (who, command, code) in [
        (0, json!({"type": "sit", "seat": 1}), Code::SEAT_TAKEN),
        (0, json!({"type": "sit", "seat": 3}), Code::OUT_OF_RANGE),
        (0, json!({"type": "setup", "setup": {"target": 15}}), Code::OUT_OF_RANGE),
        (0, json!({"type": "rules", "rules": {"clock_s": 1}}), Code::OUT_OF_RANGE),
        (0, json!({"type": "add-ai", "seat": 1}), Code::SEAT_TAKEN),
        (0, json!({"type": "remove", "player": 9}), Code::NO_SUCH_PLAYER),
        (0, json!({"type": "resign"}), Code::WRONG_PHASE),
        (0, json!({"type": "juggle"}), Code::MALFORMED),
        (1, json!({"type": "rules", "rules": {}}), Code::NOT_HOST),
        (1, json!({"type": "add-ai", "seat": 2}), Code::NOT_HOST),
        (1, json!({"type": "remove", "player": 0}), Code::NOT_HOST),
    ] {
        let before = clients[who].state.clone();
        assert_eq!(clients[who].ask(command.clone()).await, Err(code), "{command}");
        assert_eq!(clients[who].state, before);
    }
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_refusals_closes_the_socket() {
    let [mut a] = Rig::new().gather(json!({})).await;
    for _ in 0..REFUSALS.count {
        assert_eq!(a.say(json!("nonsense")).await, Err(Code::MALFORMED));
    }
    assert_eq!(a.say(json!("nonsense")).await, Err(Code::TOO_MANY_REFUSALS));
}

#[tokio::test(start_paused = true)]
async fn new_rules_carry_targets_over_and_need_a_new_ready() {
    let [mut a, mut b] = Rig::new().gather(json!({})).await;
    b.ask(json!({"type": "ready"})).await.unwrap();
    a.ask(json!({"type": "rules", "rules": {"game": "three-cushion"}})).await.unwrap();
    a.ask(json!({"type": "ready"})).await.unwrap();
    assert_eq!((a.state.phase, a.me().unwrap().setup.target), (Phase::Waiting, 3));
    b.ask(json!({"type": "ready"})).await.unwrap();
    assert_eq!(b.state.phase, Phase::Playing);
    for command in [json!({"type": "unready"}), json!({"type": "remove", "player": 1})] {
        assert_eq!(a.ask(command).await, Err(Code::WRONG_PHASE));
    }
}

#[tokio::test(start_paused = true)]
async fn the_host_removes_a_player_and_seats_the_ai_which_plays() {
    let rig = Rig::new();
    let [mut a, mut b] = rig.gather(json!({})).await;
    a.ask(json!({"type": "remove", "player": 1})).await.unwrap();
    assert_eq!(b.ask(json!({"type": "ready"})).await, Err(Code::REMOVED));
    assert_eq!(rig.try_enter(resume(a.room(), 1)).await.unwrap_err(), Code::WRONG_TOKEN);
    for level in ["hard", "easy"] {
        a.ask(json!({"type": "add-ai", "seat": 1, "level": level})).await.unwrap();
    }
    assert_eq!(a.state.player_in(1).unwrap().ai_level, Some(Level::Easy));
    a.ask(json!({"type": "ready"})).await.unwrap();
    a.shoot().await.unwrap();
    a.news().await;
    wait_ms(a.turn().opens_at_ms).await;
    assert!(a.news().await.is_empty(), "it lets a person see the table first");
    wait_ms(2_000).await;
    assert_eq!(a.news().await, ["shot"]);
}

#[tokio::test(start_paused = true)]
async fn a_host_who_leaves_hands_over_to_the_earliest_person() {
    let [mut a, mut b, _c] = Rig::new().gather(json!({"seating": "3"})).await;
    assert_eq!(a.ask(json!({"type": "leave"})).await, Err(Code::LEFT));
    assert_eq!(b.sync().await.host, Some(1));
}

#[tokio::test(start_paused = true)]
async fn chat_is_rationed_across_sockets_and_a_mute_outlasts_a_crash() {
    let rig = Rig::new();
    let [mut a, mut b] = rig.gather(json!({})).await;
    let line = || json!({"type": "chat", "text": "nice shot"});
    for _ in 0..CHAT_LINES.count {
        a.say(line()).await.unwrap();
    }
    let mut a = rig.resume(&a, 0).await;
    assert_eq!(a.say(line()).await, Err(Code::TOO_FAST));
    assert_eq!(b.news().await, ["chat"; CHAT_LINES.count as usize]);
    wait_ms(5_000).await;
    a.say(line()).await.unwrap();
    for (muted, answer) in [(true, Err(Code::MUTED)), (false, Ok(()))] {
        rig.node().registry.send(a.room(), &Request::Order(Order::Mute(0, muted))).await.unwrap();
        rig.crash();
        assert_eq!(rig.resume(&a, 0).await.say(line()).await, answer);
    }
}

#[tokio::test(start_paused = true)]
async fn joining_a_finished_room_ready_reopens_it() {
    let rig = Rig::new();
    let [mut a] = rig.start(json!({"seating": "1"})).await;
    assert_eq!(a.ask(json!({"type": "leave"})).await, Err(Code::LEFT));
    let hello = with(join(a.room(), 1), json!({"player": {"name": "Sora", "ready": true}}));
    assert_eq!(rig.enter(hello).await.sync().await.phase, Phase::Playing);
}
