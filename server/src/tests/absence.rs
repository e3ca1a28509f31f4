//! When someone is gone.

use carom_shared::protocol::Code;
use carom_shared::room::{GRACE_MS, Phase};
use serde_json::{Value, json};

use super::rig::{Rig, as_bot, clock_s, create, join, resume, wait_ms};
use crate::limits::AWAY_DELAY_MS;

const GONE_MS: u64 = AWAY_DELAY_MS + GRACE_MS;

fn choose(player: u32, choice: &str) -> Value {
    json!({"type": "absence", "player": player, "choice": choice})
}

#[tokio::test(start_paused = true)]
async fn a_reload_goes_unnoticed_and_a_longer_absence_stops_the_clock() {
    let rig = Rig::new();
    let [a, mut b] = rig.start(clock_s(30)).await;
    b.news().await;
    a.socket.close().await;
    wait_ms(AWAY_DELAY_MS - 1).await;
    rig.resume(&a, 0).await.socket.close().await;
    assert!(b.news().await.is_empty());
    wait_ms(50_000).await;
    let _a = rig.resume(&a, 0).await;
    wait_ms(30_000 - 2 * AWAY_DELAY_MS).await;
    assert_eq!(b.news().await, ["away", "back"]);
    wait_ms(2).await;
    assert_eq!(b.news().await, ["passed"]);
}

#[tokio::test(start_paused = true)]
async fn the_host_may_wait_and_then_forfeit() {
    let rig = Rig::new();
    let [mut a, b] = rig.start(json!({})).await;
    b.socket.close().await;
    wait_ms(GONE_MS - 1).await;
    assert_eq!(a.ask(choose(1, "forfeit")).await, Err(Code::NOT_ALLOWED));
    wait_ms(1).await;
    a.ask(choose(1, "wait")).await.unwrap();
    assert_eq!(a.ask(choose(1, "forfeit")).await, Err(Code::NOT_ALLOWED));
    wait_ms(GRACE_MS).await;
    a.ask(choose(1, "forfeit")).await.unwrap();
    assert_eq!((a.winner(), a.state.players.len()), (Some(0), 1));
}

#[tokio::test(start_paused = true)]
async fn the_role_of_host_passes_on_and_the_ai_stands_in_until_the_return() {
    let rig = Rig::new();
    let [a, mut b] = rig.start(json!({})).await;
    a.socket.close().await;
    wait_ms(GONE_MS - 1).await;
    assert_eq!(b.ask(choose(0, "ai")).await, Err(Code::NOT_HOST));
    wait_ms(2).await;
    b.news().await;
    b.ask(choose(0, "ai")).await.unwrap();
    wait_ms(1).await;
    assert_eq!(b.news().await, ["stand-in", "shot"]);
    let mut a = rig.resume(&a, 0).await;
    assert_eq!(a.sync().await.host, b.id);
    assert_eq!(a.me().unwrap().ai_level, None);
}

#[tokio::test(start_paused = true)]
async fn with_only_a_bot_waiting_an_absence_is_a_forfeit() {
    let rig = Rig::new();
    let mut bot = rig.enter(as_bot(create(0))).await;
    let mut person = rig.enter(join(bot.room(), 1)).await;
    assert_eq!(person.sync().await.host, Some(1), "a bot is never the host");
    for client in [&mut bot, &mut person] {
        client.ask(json!({"type": "ready"})).await.unwrap();
    }
    person.socket.close().await;
    wait_ms(GONE_MS + 1).await;
    assert_eq!(bot.sync().await.phase, Phase::Finished);
    assert_eq!(bot.winner(), Some(0));
}

#[tokio::test(start_paused = true)]
async fn between_matches_a_seat_lapses_and_no_match_starts_without_its_player() {
    let rig = Rig::new();
    let [mut a, mut b] = rig.gather(json!({})).await;
    a.ask(json!({"type": "ready"})).await.unwrap();
    a.socket.close().await;
    b.ask(json!({"type": "ready"})).await.unwrap();
    b.news().await;
    wait_ms(GONE_MS + 1).await;
    assert_eq!(b.news().await, ["away", "host", "left"]);
    assert_eq!(rig.try_enter(resume(a.room(), 0)).await.unwrap_err(), Code::WRONG_TOKEN);
}
