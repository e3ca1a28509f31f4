//! A match from its first turn to the rematch.

use carom_shared::carom::Match;
use carom_shared::game::Game;
use carom_shared::protocol::Code;
use carom_shared::room::Phase;
use serde_json::json;

use super::journal::{decode, verify};
use super::rig::{Rig, as_bot, clock_s, join, wait_ms};

#[tokio::test(start_paused = true)]
async fn the_clock_runs_from_when_the_balls_stop_and_three_passes_forfeit() {
    let [mut a, mut b] = Rig::new().start(clock_s(5)).await;
    assert_eq!(b.shoot().await, Err(Code::NOT_YOUR_TURN));
    a.shoot().await.unwrap();
    a.news().await;
    wait_ms(a.turn().opens_at_ms + 4_999).await;
    assert!(a.news().await.is_empty());
    wait_ms(2).await;
    assert_eq!(a.news().await, ["passed"]);
    wait_ms(60_000).await;
    assert_eq!(a.news().await, ["passed", "passed", "passed", "passed", "ended"]);
    assert_eq!(a.winner(), Some(0));
}

#[tokio::test(start_paused = true)]
async fn a_turn_opens_early_once_every_person_has_seen_the_shot() {
    let rig = Rig::new();
    let [mut a, mut b] = rig.gather(json!({"seating": "3"})).await;
    let mut bot = rig.enter(as_bot(join(a.room(), 2))).await;
    for client in [&mut a, &mut b, &mut bot] {
        client.ask(json!({"type": "ready"})).await.unwrap();
    }
    a.shoot().await.unwrap();
    b.shoot().await.expect("a person need not wait");
    let seen = |seq: u64| json!({"type": "seen", "seq": seq});
    let shot_seq = b.state.seq;
    b.say(seen(shot_seq)).await.unwrap();
    a.say(seen(shot_seq - 1)).await.unwrap();
    assert_eq!(bot.shoot().await, Err(Code::TOO_EARLY));
    bot.news().await;
    a.say(seen(shot_seq)).await.unwrap();
    assert_eq!(bot.news().await, ["opened"]);
    bot.shoot().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_rematch_keeps_the_tally_and_changes_the_opener() {
    let rig = Rig::new();
    let [mut a, mut b] = rig.start(json!({})).await;
    a.ask(json!({"type": "resign"})).await.unwrap();
    a.ask(json!({"type": "rematch"})).await.unwrap();
    assert_eq!(a.state.phase, Phase::Waiting);
    b.ask(json!({"type": "rematch"})).await.unwrap();
    assert_eq!((b.me().unwrap().wins, b.turn().seat), (1, 1));
    assert_eq!(b.ask(json!({"type": "leave"})).await, Err(Code::LEFT));
    assert_eq!(a.sync().await.players[0].wins, 1);
    assert_eq!(rig.disk.store.matches.matches(true, None).await.unwrap().len(), 2);
    assert_eq!(rig.disk.store.matches.matches(false, None).await.unwrap(), [], "the room is private");
}

#[tokio::test(start_paused = true)]
async fn a_match_ends_at_its_length_limit_with_a_whole_record() {
    let rig = Rig::new();
    let [mut a] = rig.start(json!({"seating": "1"})).await;
    while a.state.phase == Phase::Playing {
        let take_back = |turn| json!({"game": {"type": "take-back", "turn": turn}});
        let is_undone = a.turn().opening;
        a.say(if is_undone { a.soft_shot() } else { a.command(take_back(a.turn().number)) }).await.unwrap();
    }
    let (_, record) =
        rig.disk.store.matches.record(a.state.play.unwrap().lineup.record).await.unwrap().unwrap();
    assert_eq!(record.len() as u64, Match::MAX_EVENTS + 2);
    assert_eq!(verify::<Match>(&decode(&record)).play.unwrap().outcome.unwrap().winner, None);
}
