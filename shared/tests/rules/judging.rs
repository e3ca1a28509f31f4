//! From a contact log to a verdict.

use carom_shared::Dice;
use carom_shared::carom::{Ball, Cushion, Judge, Layout, Shot, Stroke, Table, Terms, Touch, physics};

use crate::setup::{any_shot, rules};

const THREE: &str = "game=three-cushion";
const OPENING_FOUL: &str = "foul: the opening must hit the far red first";
const OPPONENT_FOUL: &str = "foul: touched the other cue ball";

/// Options, the shooter's target, the log and the verdict. `C` is a cushion and `Y` the other cue ball.
type Case = (&'static str, u32, &'static str, &'static str);

const IN_PLAY: &[Case] = &[
    ("", 30, "r2 r1", "score"),
    ("", 30, "r1 C r1 r2", "score"),
    ("", 30, "C C C C r1 C C C C r2 r1", "score"),
    ("", 30, "r1 C r1", "miss: the same ball twice"),
    ("", 30, "C r2 C", "miss: one ball only"),
    ("", 30, "", "miss: nothing hit"),
    ("", 30, "C C C", "miss: nothing hit"),
    ("", 30, "Y", "miss: nothing hit"),
    ("", 30, "Y r1 Y", "miss: one ball only"),
    ("", 30, "r1 r2 Y", "score"),
    ("", 30, "r1 Y r2", "score"),
    ("", 40, "r1 r2 Y", OPPONENT_FOUL),
    ("", 40, "Y r1 r2", OPPONENT_FOUL),
    ("", 40, "Y", OPPONENT_FOUL),
    ("", 40, "r1 r2 C", "score"),
    ("opponent_foul=false", 500, "r1 Y r2", "score"),
    ("required_cushions=1", 30, "r1 r2 C r2", "miss: 0 of 1 cushions"),
    ("required_cushions=2", 30, "C r1 C r2", "score"),
    ("required_cushions=2", 30, "r1 C r2 C", "miss: 1 of 2 cushions"),
    ("required_cushions=2", 30, "r1 C r1 C r2", "score"),
    ("required_cushions=3", 30, "C C C r2 r1", "score"),
    ("required_cushions=3", 30, "C C C r2", "miss: one ball only"),
    ("required_cushions=3", 40, "r1 r2 Y", OPPONENT_FOUL),
    ("garak=1", 30, "r1 C C r2", "miss: 0 of 1 cushions first"),
    ("garak=1", 30, "C r1 r2", "score"),
    ("garak=1", 30, "r1 C r1 r2", "miss: 0 of 1 cushions first"),
    ("garak=1", 30, "Y C r1 r2", "score"),
    ("garak=2", 30, "C r2 C r1", "miss: 1 of 2 cushions first"),
    ("garak=2 required_cushions=3", 30, "C C r1 C r2", "score"),
    ("garak=2 required_cushions=3", 30, "C C r1 r2", "miss: 2 of 3 cushions"),
    ("garak=1 required_cushions=3", 30, "r1 r2", "miss: 0 of 1 cushions first"),
    (THREE, 3, "C C C r1 Y", "score"),
    (THREE, 3, "Y C C C r1", "score"),
    (THREE, 50, "C r1 C r1 C Y", "score"),
    (THREE, 3, "r1 C C Y C", "miss: 2 of 3 cushions"),
    (THREE, 3, "r1 Y C C C Y", "miss: 0 of 3 cushions"),
    (THREE, 3, "Y C C C", "miss: one ball only"),
    (THREE, 3, "Y C C C Y", "miss: the same ball twice"),
];

const OPENINGS: &[Case] = &[
    ("", 30, "C r2 r1", "score"),
    ("", 30, "r1 r2", OPENING_FOUL),
    ("", 30, "Y r2 r1", OPENING_FOUL),
    ("", 30, "C C", "miss: nothing hit"),
    ("", 30, "r2 Y r1", "score"),
    ("", 30, "r2 C", "miss: one ball only"),
    ("", 40, "r2 Y r1", OPPONENT_FOUL),
    ("", 40, "Y r2 r1", OPENING_FOUL),
    ("", 40, "r1 Y", OPENING_FOUL),
    (THREE, 3, "r1 C C C Y", "score"),
    (THREE, 3, "Y C C C r1", OPENING_FOUL),
];

fn assert_verdicts(cases: &[Case], opening: bool) {
    for (options, target, log, verdict) in cases {
        for cue_ball in [Ball::White, Ball::Yellow] {
            let mut judge = Judge::new(Terms::new(&rules(options), cue_ball, *target, opening));
            for word in log.split_whitespace() {
                judge.touch(match word {
                    "C" => Touch::Cushion(Cushion::Far),
                    "Y" => Touch::Ball(cue_ball.other_cue_ball()),
                    "r1" => Touch::Ball(Ball::Red1),
                    "r2" => Touch::Ball(Ball::Red2),
                    _ => panic!("no such touch: {word}"),
                });
            }
            assert_eq!(judge.verdict().to_string(), *verdict, "{options}, {target}, {cue_ball}: {log}");
        }
    }
}

#[test]
fn logs_in_play() {
    assert_verdicts(IN_PLAY, false);
}

#[test]
fn logs_of_the_opening() {
    assert_verdicts(OPENINGS, true);
}

/// White rolls along y = 635 and stops short of the far cushion.
fn roll_past(others_mm: &[(Ball, [f64; 2])]) -> Option<f64> {
    let places = others_mm.iter().copied().chain([(Ball::White, [200.0, 635.0])]).collect();
    let shot = Shot::new(0, 200, 0, 0, Stroke::Normal).unwrap();
    let run = physics::play(&Layout::new(Table::Medium, places).unwrap(), Ball::White, shot);
    Terms::new(&rules(""), Ball::White, 30, false).judge(&run).near_miss_mm
}

#[test]
fn a_failure_gives_the_gap_to_a_needed_ball_within_5_mm() {
    let beside = |ball, x_mm, gap_mm: f64| (ball, [x_mm, 635.0 + 65.5 + gap_mm]);
    let ahead = |ball, x_mm| (ball, [x_mm, 635.0]);
    let cases: &[(&[_], _)] = &[
        (&[beside(Ball::Red1, 600.0, 0.1)], Some(0.1)),
        (&[beside(Ball::Red2, 600.0, 4.9)], Some(4.9)),
        (&[beside(Ball::Red2, 600.0, 5.1)], None),
        (&[beside(Ball::Red1, 600.0, 4.0), beside(Ball::Red2, 900.0, 2.0)], Some(2.0)),
        (&[beside(Ball::Red1, 600.0, 3.0), ahead(Ball::Red2, 900.0)], Some(3.0)),
        (&[beside(Ball::Yellow, 600.0, 1.0)], None),
        (&[ahead(Ball::Red1, 900.0)], None),
        (&[ahead(Ball::Red1, 200.0 - 65.5 - 1.0)], None),
    ];
    for (others_mm, gap_mm) in cases {
        let rounded_mm = roll_past(others_mm).map(|gap_mm| (gap_mm * 1000.0).round() / 1000.0);
        assert_eq!(rounded_mm, *gap_mm, "{others_mm:?}");
    }
}

#[test]
fn what_other_balls_do_is_not_read() {
    let places = [(Ball::White, [200.0, 635.0]), (Ball::Red1, [300.0, 635.0]), (Ball::Red2, [600.0, 660.0])];
    let layout = Layout::new(Table::Medium, places.into_iter().collect()).unwrap();
    let run = physics::play(&layout, Ball::White, Shot::new(0, 200, 0, -60, Stroke::Normal).unwrap());
    let reds = [[Ball::Red1, Ball::Red2], [Ball::Red2, Ball::Red1]].map(|[a, b]| (a, Touch::Ball(b)));
    assert!(run.contacts().iter().any(|contact| reds.contains(&(contact.ball, contact.with))));
    let verdict = Terms::new(&rules(""), Ball::White, 30, false).judge(&run);
    assert_eq!(verdict.to_string(), "miss: one ball only");
}

#[test]
fn stopping_early_never_changes_a_verdict() {
    let mut dice = Dice::new(1);
    for options in ["", "garak=1 required_cushions=3", "garak=2 opponent_foul=false", THREE] {
        let rules = rules(options);
        let (mut layout, mut scores) = (rules.game.opening_layout(rules.table), 0);
        for index in 0..4000 {
            let (terms, shot) = (Terms::new(&rules, Ball::White, 40, index % 4 == 0), any_shot(&mut dice));
            let run = physics::play(&layout, Ball::White, shot);
            assert_eq!(terms.scores(&layout, shot), terms.judge(&run).scored, "{layout:?} {shot:?}");
            scores += u32::from(terms.judge(&run).scored);
            layout = run.rest();
        }
        assert!(scores > 0, "{options}");
    }
}
