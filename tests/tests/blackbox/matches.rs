//! Whole matches between bots.

use carom_tests::{Carom, TestServer};
use serde_json::{Value, json};

use crate::transcript::Transcript;

/// `shapes` are the flag, and the sides' targets that it should give.
async fn play_every_shape(game: &str, step: u64, shapes: [(&str, &[u64]); 5]) {
    let server = TestServer::start().await;
    for (seed, (targets, side_targets)) in shapes.into_iter().enumerate() {
        let flags = format!("--game {game} --targets {targets} --level hard --seed {seed}");
        let packed = Transcript::of_bots(&server, &format!("{flags} --encoding msgpack")).await;
        let text = Transcript::of_bots(&server, &format!("{flags} --encoding json")).await;
        assert_eq!(packed.shots, text.shots, "{flags}");
        assert_eq!(packed.end["targets"], json!(side_targets));
        follow_the_rules(&packed, step, side_targets, if targets.contains('+') { 2 } else { 1 });
    }
}

/// Keeps its own score and order of play.
fn follow_the_rules(transcript: &Transcript, step: u64, targets: &[u64], partners: usize) {
    let (mut scores, mut shot_counts, mut side) = (vec![0; targets.len()], vec![0; targets.len()], 0);
    for shot in &transcript.shots {
        assert!(scores.iter().zip(targets).all(|(score, target)| score < target), "play went on: {shot}");
        assert_eq!((&shot["side"], &shot["player"]), (&json!(side), &json!(shot_counts[side] % partners)));
        shot_counts[side] += 1;
        if shot["scored"] == true {
            scores[side] += step;
        } else {
            side = (side + 1) % targets.len();
        }
        assert_eq!(shot["scores"], json!(scores));
    }
    assert_eq!((&transcript.end["winner"], scores[side]), (&json!(side), targets[side]));
}

#[tokio::test]
async fn four_ball_in_every_shape_and_encoding() {
    let shapes: [(_, &[u64]); 5] = [
        ("30", &[30]),
        ("30,50", &[30, 50]),
        ("30,20,40", &[30, 20, 40]),
        ("20,20,30,40", &[20, 20, 30, 40]),
        ("30+50,40+60", &[80, 100]),
    ];
    play_every_shape("four-ball", 10, shapes).await;
}

#[tokio::test]
async fn three_cushion_in_every_shape_and_encoding() {
    let shapes: [(_, &[u64]); 5] = [
        ("3", &[3]),
        ("2,3", &[2, 3]),
        ("2,2,3", &[2, 2, 3]),
        ("2,2,2,3", &[2, 2, 2, 3]),
        ("1+2,2+2", &[3, 4]),
    ];
    play_every_shape("three-cushion", 1, shapes).await;
}

#[tokio::test]
async fn the_hall_options_replay_too() {
    let server = TestServer::start().await;
    let flags = "--targets 10,10 --level max --cue-error --foul-penalty --finishing-shots 1 --table match";
    let Transcript { shots, end } = Transcript::of_bots(&server, flags).await;
    let scoring_shots = shots.iter().filter(|shot| shot["side"] == end["winner"] && shot["scored"] == true);
    assert!(scoring_shots.count() >= 2, "the target and a finishing shot: {shots:?}");
}

#[tokio::test]
async fn another_seed_plays_another_match() {
    let server = TestServer::start().await;
    let first = Transcript::of_bots(&server, "--targets 20 --level hard --seed 1").await;
    let second = Transcript::of_bots(&server, "--targets 20 --level hard --seed 2").await;
    assert_ne!(first.shots, second.shots);
}

#[tokio::test]
async fn simulate_replays_what_bots_print() {
    let server = TestServer::start().await;
    let transcript = Transcript::of_bots(&server, "--targets 30,30 --level hard --seed 3").await;
    let (mut simulate, mut balls) = (Carom::new("simulate").spawn(), Value::Null);
    for shot in transcript.shots {
        let request = json!({ "balls": balls, "cue_ball": shot["cue_ball"], "shot": shot["shot"] });
        simulate.write(&format!("{request}\n")).await;
        let answer = simulate.read_json().await;
        assert_eq!((&answer["digest"], &answer["scored"]), (&shot["digest"], &shot["scored"]));
        balls = answer["rest_mm"].clone();
    }
}

#[tokio::test]
async fn people_get_each_shot_and_the_scoreboard() {
    let server = TestServer::start().await;
    let flags = "--targets 30 --level hard --seed 4";
    let shots = Transcript::of_bots(&server, flags).await.shots;
    let text = server.carom(&format!("bots {flags}")).run().await.succeeded().stdout;
    assert_eq!(text.lines().filter(|line| line.contains('°')).count(), shots.len(), "{text}");

    let mut board = text.lines().skip_while(|line| !line.contains("Remaining"));
    assert_eq!(board.next().unwrap().trim(), "Score  Remaining  Innings  Run  High run  Average  Fouls");
    let innings = 1 + shots.iter().filter(|shot| shot["scored"] == false).count();
    let row: Vec<&str> = board.next().unwrap().split_whitespace().collect();
    assert_eq!(row[..4], ["Ara", "30", "0", &innings.to_string()]);
    assert_eq!(row[6], format!("{:.3}", 3.0 / innings as f64));
}

#[tokio::test]
async fn bad_flags_are_refused_by_cause() {
    let server = TestServer::start().await;
    for (flags, code, cause) in [
        ("--targets 30+40,50", 2, "two pairs"),
        ("--targets 10,10,10,10,10", 2, "one to four players"),
        ("--targets 30,lots", 2, "\"lots\" is not a number"),
        ("--targets 35", 1, "in tens"),
        ("--targets 30 --garak 3", 1, "garak must be from 0 to 2"),
        ("--targets 3 --game three-cushion --foul-penalty", 1, "four-ball only"),
        ("--targets 30 --save no/such/folder/m.jsonl", 1, "its folder does not exist"),
    ] {
        let finished = server.carom(&format!("bots {flags}")).run().await.failed(code, cause);
        assert_eq!(finished.stdout, "");
    }
}
