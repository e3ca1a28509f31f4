//! A bad connection changes nothing about a match.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use carom_tests::{Fate, Proxy, TestServer, Way, tempdir};
use serde_json::{Value, json};

use crate::transcript::Transcript;

const MATCH: &str = "--targets 20+10,10+20 --level hard --seed 7";

/// Plays the match directly and then through `meddle`, which must interfere, and compares the two.
async fn plays_the_same(mut meddle: impl FnMut(Way, &mut Value) -> Fate + Send + 'static) -> String {
    let server = TestServer::start().await;
    let direct = Transcript::of_bots(&server, MATCH).await;
    let interferences = Arc::new(AtomicUsize::new(0));
    let counter = interferences.clone();
    let proxy = Proxy::start(&server, move |way, message| {
        let fate = meddle(way, message);
        counter.fetch_add(usize::from(fate != Fate::Pass), Ordering::Relaxed);
        fate
    })
    .await;
    let folder = tempdir().unwrap();
    let record = folder.path().join("match.jsonl");
    let finished = proxy.carom(&format!("bots --json {MATCH} --save")).arg(&record).run().await;
    let log = finished.stderr.clone();
    assert_eq!(Transcript::of(finished).shots, direct.shots);
    assert!(interferences.load(Ordering::Relaxed) > 0);
    let played = std::fs::read_to_string(record).unwrap().matches(r#""type":"shot""#).count();
    assert_eq!(played, direct.shots.len());
    log
}

/// Gives `fate` to the first few messages that are picked, every other one, so that retries get through.
fn now_and_then(
    fate: impl Fn(&Value) -> Fate + Send,
    is_picked: impl Fn(&Value) -> bool + Send,
) -> impl FnMut(Way, &mut Value) -> Fate + Send {
    let mut picked = 0;
    move |_, message| {
        picked += usize::from(is_picked(message));
        if is_picked(message) && picked % 2 == 1 && picked < 24 { fate(message) } else { Fate::Pass }
    }
}

fn is_shoot(message: &Value) -> bool {
    message["game"]["type"] == "shoot"
}

#[tokio::test]
async fn a_lost_command_is_sent_again() {
    let log = plays_the_same(now_and_then(|_| Fate::Cut, is_shoot)).await;
    assert!(log.contains("Ara is back"), "{log}");
}

#[tokio::test]
async fn a_lost_result_is_caught_up_with() {
    plays_the_same(now_and_then(|_| Fate::Cut, |message| message["game"]["type"] == "shot")).await;
}

#[tokio::test]
async fn a_lost_welcome_finds_the_same_seat() {
    plays_the_same(now_and_then(|_| Fate::Cut, |message| message["type"] == "welcome")).await;
}

#[tokio::test]
async fn a_refusal_that_may_pass_is_retried() {
    let busy = |command: &Value| {
        let n = &command["n"];
        Fate::Answer(
            json!({ "type": "refused", "n": n, "code": "unavailable", "message": "", "retry_after_ms": 1 }),
        )
    };
    plays_the_same(now_and_then(busy, is_shoot)).await;
}

#[tokio::test]
async fn a_restarting_server_is_returned_to() {
    let restarting = json!({ "type": "closed", "code": "restarting", "message": "", "retry_after_ms": 1 });
    plays_the_same(now_and_then(move |_| Fate::Answer(restarting.clone()), is_shoot)).await;
}

#[tokio::test]
async fn shots_that_a_snapshot_skips_are_still_printed() {
    let log = plays_the_same(|_, message| {
        if message["type"] == "resume" {
            message["after"] = Value::Null;
        }
        if message["game"]["type"] == "shot" && message["game"]["turn"] == 2 { Fate::Cut } else { Fate::Pass }
    })
    .await;
    assert!(log.contains("Ara is back, and has skipped"), "{log}");
}
