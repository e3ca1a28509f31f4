//! Who shoots next, with which ball, and who wins.

use carom_shared::carom::{Match, MatchCommand};
use carom_shared::game::{Forfeit, Game};
use carom_shared::protocol::Code;

use crate::setup::{Hall, bot, lineup};

/// Players, options, the script, and the turn after each of its words. Seat 0 opens with white.
const TURNS: &[(&str, &str, &str, &str)] = &[
    ("20", "", "miss score pass nothing score", "0w 0w 0w 0w end"),
    ("30,30", "", "score miss score miss nothing", "0w 1y 1y 0w 1y"),
    ("40,40", "", "foul foul", "1y 0w"),
    ("10,20", "", "miss score score", "1y 1y end"),
    ("1,2", "game=three-cushion", "miss score miss score", "1y 1y 0w end"),
    ("30,30,30", "", "miss miss score miss miss miss miss", "1y 2w 2w 0y 1w 2y 0w"),
    ("30,30,30,30", "", "miss miss miss miss miss", "1y 2w 3y 0w 1y"),
    // Partners alternate.
    ("30+30,30+30", "", "miss miss miss miss", "2y 1w 3y 0w"),
    ("30+30,30+30", "", "score score miss score miss miss", "1w 0w 2y 3y 1w 2y"),
    ("30+30,30+30", "", "score miss miss", "1w 2y 0w"),
    ("10+20,30+30", "", "score score score", "1w 0w end"),
    ("30+30,30+30", "", "miss pass pass", "2y 1w 3y"),
    // The foul goes by the shooter's own target.
    ("30+40,30+30", "", "score miss miss all-three all-three", "1w 2y 0w 1w 3y"),
    // The opening moves on with a pass.
    ("30,30", "", "pass miss miss", "1wo 0y 1w"),
    ("30,30", "", "pass pass miss", "1wo 0wo 1y"),
    ("30+30,30+30", "", "pass score miss", "2wo 3w 1y"),
    ("30,30,30", "", "resign0 miss", "1wo 2y"),
    // Three passes in a row by one player.
    ("30", "", "pass pass pass", "0wo 0wo end"),
    ("30,30", "", "miss pass miss pass miss pass", "1y 0w 1y 0w 1y end"),
    ("30", "", "pass pass miss pass pass", "0wo 0wo 0w 0w 0w"),
    ("30+30,30+30", "", "pass miss pass miss pass miss pass miss pass", "2wo 1y 3w 0y 2w 1y 3w 0y end"),
    ("30,30,30", "", "pass miss miss pass miss miss pass miss miss", "1wo 2y 0w 1y 2w 0y 1w 2y 1w"),
    // Resigning.
    ("30,30", "", "resign1", "end"),
    ("30+30,30+30", "", "resign3", "end"),
    ("30,30,30", "", "miss resign2 miss miss", "1y 1y 0w 1y"),
    ("30,30,30", "", "miss resign1 miss", "1y 2y 0w"),
    ("30,30,30", "", "miss score resign1", "1y 1y 2w"),
    ("30,30,30,30", "", "miss resign0 resign3 resign1", "1y 1y 1y end"),
    // Finishing shots.
    ("10,10", "finishing_shots=2", "score score miss score miss score", "0wf 0wf 1y 1yf 0wf end"),
    ("10+10,10+10", "finishing_shots=1", "score score score", "1w 0wf end"),
    // Taking back.
    ("30", "", "score back miss miss back", "0w 0wo 0w 0w 0w"),
    ("10", "finishing_shots=1", "score back", "0wf 0wo"),
];

#[test]
fn the_order_of_play() {
    for (players, options, script, expected) in TURNS {
        let mut hall = Hall::new(players, options);
        assert_eq!(hall.turn_in_short(), "0wo");
        let turns = script.split_whitespace().map(|word| {
            hall.play(word);
            hall.turn_in_short()
        });
        assert_eq!(turns.collect::<Vec<_>>().join(" "), *expected, "{players} {options}: {script}");
    }
}

/// Players, options, the script, the winning side and the ranking.
type Ending = (&'static str, &'static str, &'static str, Option<u8>, &'static [u8]);

const OUTCOMES: &[Ending] = &[
    ("10", "", "score", Some(0), &[0]),
    ("10", "", "resign0", None, &[0]),
    ("30,10", "", "score score miss score", Some(1), &[1, 0]),
    ("30,30", "", "score score resign0", Some(1), &[1, 0]),
    ("30+30,30+30", "", "score resign0", Some(1), &[1, 0]),
    ("30,30", "", "score pass miss pass miss pass", Some(1), &[1, 0]),
    ("50,20,10", "", "score score miss score miss score", Some(2), &[2, 1, 0]),
    ("30,30,30,10", "", "miss miss score miss score", Some(3), &[3, 2, 0, 1]),
    ("20,30,10", "", "score resign0 miss score", Some(2), &[2, 1, 0]),
    ("30,30,30", "", "score resign0 miss resign2", Some(1), &[1, 2, 0]),
    ("10,10,10", "finishing_shots=2", "score miss score score miss score score score", Some(2), &[2, 1, 0]),
];

#[test]
fn the_winner_and_the_ranking() {
    for (players, options, script, winner, ranking) in OUTCOMES {
        let game = Hall::after(players, options, script).game;
        let outcome = game.outcome();
        assert!(game.is_over(), "{players}: {script}");
        assert_eq!((outcome.winner, &outcome.ranking[..]), (*winner, *ranking), "{players}: {script}");
    }
}

#[test]
fn rematches_rotate_but_a_lone_person_opens_against_the_ai() {
    for (players, openers) in [
        ("30", [0, 0, 0, 0, 0]),
        ("p30,p30", [0, 1, 0, 1, 0]),
        ("30,30,30", [0, 1, 2, 0, 1]),
        ("30,30,30,30", [0, 1, 2, 3, 0]),
        ("30+30,30+30", [0, 2, 1, 3, 0]),
        ("a30,p30", [1, 1, 1, 1, 1]),
        ("a30+a30,a30+p30", [3, 3, 3, 3, 3]),
        ("a30,30", [0, 1, 0, 1, 0]),
        ("p30,30", [0, 1, 0, 1, 0]),
        ("a30,p30,p30", [0, 1, 2, 0, 1]),
    ] {
        let (mut hall, mut lineup) = (Hall::new(players, ""), lineup(players, ""));
        for (number, opener) in (0..).zip(openers) {
            lineup.number = number;
            hall.game = Match::start(&lineup, 0);
            assert_eq!(hall.turn_in_short(), format!("{opener}wo"), "{players}, match {number}");
        }
    }
}

#[test]
fn a_command_out_of_place_is_refused() {
    let (pass, back) = (|turn| MatchCommand::Pass { turn }, |turn| MatchCommand::TakeBack { turn });
    for (players, script, seat, command, code) in [
        ("30,30", "", 1, pass(1), Code::NOT_YOUR_TURN),
        ("30+30,30+30", "score", 0, pass(2), Code::NOT_YOUR_TURN),
        ("30,30", "score", 0, pass(1), Code::STALE_TURN),
        ("30,30", "score", 0, pass(3), Code::STALE_TURN),
        ("30", "score back", 0, pass(1), Code::STALE_TURN),
        ("10,10", "score", 0, pass(2), Code::WRONG_PHASE),
        ("10", "score", 0, back(2), Code::WRONG_PHASE),
        ("30", "", 0, back(1), Code::NOT_ALLOWED),
        ("30", "miss miss back", 0, back(4), Code::NOT_ALLOWED),
        ("30", "miss pass", 0, back(3), Code::NOT_ALLOWED),
        ("30,30", "score", 0, back(2), Code::NOT_ALLOWED),
    ] {
        let refusal = Hall::after(players, "", script).decide(bot(seat), command).unwrap_err();
        assert_eq!(refusal.code, code, "{players}: {script}, then {command:?}");
    }
}

#[test]
fn only_a_seat_that_still_plays_can_be_put_out() {
    for (players, script, seat) in [("30,30,30", "resign1", 1), ("10,10", "score", 1), ("30,30", "", 2)] {
        let hall = Hall::after(players, "", script);
        assert_eq!(hall.game.forfeit(hall.moment(), seat, Forfeit::Gone), [], "{players}: {script}");
    }
    let game = Hall::after("30,30,30", "", "resign1").game;
    assert_eq!([0, 1, 2, 3].map(|seat| game.is_playing(seat)), [true, false, true, false]);
}
