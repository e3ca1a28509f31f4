//! The scoreboard, the hall options that change it, and taking back.

use carom_shared::carom::{Match, MatchCommand, MatchEvent, Shot, Stroke};
use carom_shared::game::{Game, Moment};

use crate::setup::{Hall, bot, only};

/// Players, options, the script, and each side's points.
const SCORES: &[(&str, &str, &str, &[u32])] = &[
    ("50,50", "", "score score miss score", &[20, 10]),
    ("5,5", "game=three-cushion", "score score miss score", &[2, 1]),
    ("50,50", "table=match garak=1 required_cushions=3", "score miss score", &[10, 10]),
    ("30+50,40+60", "", "score score miss score", &[20, 10]),
    ("50", "", "score foul nothing", &[10]),
    ("50", "foul_penalty", "score score foul", &[10]),
    ("50", "foul_penalty", "score score nothing", &[10]),
    ("50", "foul_penalty", "score miss pass", &[10]),
    ("50", "foul_penalty", "foul nothing score", &[10]),
    ("50+50,50+50", "foul_penalty", "score foul", &[0, 0]),
    ("40", "foul_penalty finishing_shots=2", "score score score score foul nothing score", &[40]),
    ("10,10", "finishing_shots=3", "score score score", &[10, 0]),
];

#[test]
fn points() {
    for (players, options, script, scores) in SCORES {
        let game = Hall::after(players, options, script).game;
        assert_eq!(game.position.scores(), *scores, "{players} {options}: {script}");
    }
}

/// The script, then seat 0's score, remaining, innings, run, high run, average and fouls.
const BOARDS: &[(&str, &str)] = &[
    ("", "0 100 0 0 0 0.000 0"),
    ("score", "10 90 1 1 1 1.000 0"),
    ("score score miss", "20 80 1 0 2 2.000 0"),
    ("score score miss miss score", "30 70 2 1 2 1.500 0"),
    ("foul miss pass miss score score foul", "20 80 3 0 2 0.667 2"),
    ("score pass miss nothing", "10 90 2 0 1 0.500 0"),
    ("miss score score foul", "0 100 1 0 0 0.000 0"),
];

#[test]
fn the_scoreboard() {
    for (script, expected) in BOARDS {
        let side = Hall::after("100,100", "", script).game.position.sides[0];
        let (remaining, average) = (side.remaining(), side.average());
        let board = format!(
            "{} {remaining} {} {} {} {average:.3} {}",
            side.score, side.innings, side.run, side.high_run, side.fouls
        );
        assert_eq!(board, *expected, "{script}");
    }
}

#[test]
fn a_team_plays_to_the_sum_of_its_targets() {
    let sides = Hall::new("30+50,500+400", "").game.position.sides;
    assert_eq!([sides[0].target, sides[1].target], [80, 900]);
}

#[test]
fn nobody_wins_by_a_last_score_without_cushions() {
    for players in ["10", "10,10", "10,10,10", "10,10,10,10", "10+10,10+10"] {
        let mut hall = Hall::new(players, "finishing_shots=1");
        let (seats, mut tried) = (hall.game.position.seating.seats(), Vec::new());
        while !seats.clone().all(|seat| tried.contains(&seat)) {
            // The balls go back to a layout that has such a shot.
            let json = r#"{"table":"medium","balls_mm":
                {"white":[600,400],"yellow":[600,900],"red1":[1200,610],"red2":[1200,690]}}"#;
            hall.game.position.layout = serde_json::from_str(json).unwrap();
            if hall.turn().finishing {
                tried.push(hall.turn().seat);
            }
            hall.play("direct");
            assert_eq!(hall.game.outcome().winner, None, "{players}");
        }
        hall.play("score");
        assert!(hall.game.outcome().winner.is_some(), "{players}");
    }
}

#[test]
fn a_take_back_restores_all_but_the_turn_number() {
    for (before, shot) in [("", "score"), ("", "foul"), ("score score", "foul"), ("score pass pass", "miss")]
    {
        let mut hall = Hall::after("50", "foul_penalty", before);
        let (mut position, number) = (hall.game.position.clone(), hall.turn().number);
        hall.play(shot);
        assert_ne!(hall.game.position.layout, position.layout);
        hall.play("back");
        position.turn.as_mut().unwrap().number = number + 2;
        assert_eq!(hall.game.position, position, "{before}, then {shot}");
    }
}

fn as_played(game: &Match, shot: Shot, random_bits: u128) -> Shot {
    let command = MatchCommand::Shoot { turn: 1, shot };
    match only(game.decide(Moment { now_ms: 0, random_bits }, bot(0), &command).unwrap()) {
        MatchEvent::Shot(played) => played.shot,
        other => panic!("{other:?}"),
    }
}

#[test]
fn cue_error_is_small_unbiased_and_only_where_asked_for() {
    let meant = Shot::new(90_000, 500, 20, -20, Stroke::Push).unwrap();
    assert_eq!(as_played(&Hall::new("30", "").game, meant, 7), meant);
    let game = Hall::new("30", "cue_error").game;
    let played: Vec<Shot> = (0..2000).map(|bits| as_played(&game, meant, bits)).collect();
    assert!(played.iter().all(|shot| shot.stroke() == Stroke::Push));
    let parts: [fn(Shot) -> i64; 4] = [Shot::aim_mdeg, Shot::power_permille, Shot::side_pct, Shot::top_pct];
    for (part, deviation) in parts.into_iter().zip([150.0, 8.0, 2.0, 2.0]) {
        let errors = || played.iter().map(|shot| (part(*shot) - part(meant)) as f64 / deviation);
        assert!(errors().all(|error| error.abs() <= 3.0));
        assert!((errors().sum::<f64>() / 2000.0).abs() < 0.1);
        assert!((0.85..1.15).contains(&(errors().map(|error| error * error).sum::<f64>() / 2000.0)));
    }
}

#[test]
fn cue_error_keeps_a_shot_at_the_limits_legal() {
    let game = Hall::new("30", "cue_error").game;
    for meant in [Shot::new(0, 1000, 100, 0, Stroke::Normal), Shot::new(359_999, 10, -60, -80, Stroke::Punch)]
    {
        for bits in 0..200 {
            let played = as_played(&game, meant.unwrap(), bits);
            assert_eq!(serde_json::from_value::<Shot>(serde_json::json!(played)).unwrap(), played);
        }
    }
}
