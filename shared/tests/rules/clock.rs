//! The shot clock, and waiting for the balls.

use carom_shared::carom::{Match, MatchCommand, MatchEvent, Shot, Signal, Stroke};
use carom_shared::game::Notice::{Held, Released, Reloaded};
use carom_shared::game::{Actor, Game, Notice};
use carom_shared::protocol::Code;

use crate::setup::{Hall, bot, only, rules};

/// What the room says and at which second, then the second at which a 40 s clock started at 0 runs out.
type Case = (&'static [(Notice, u64)], Option<u64>);

const NOTICES: &[Case] = &[
    (&[], Some(40)),
    (&[(Held, 10)], None),
    (&[(Held, 10), (Released, 70)], Some(100)),
    (&[(Held, 10), (Held, 30), (Released, 70)], Some(100)),
    (&[(Held, 10), (Released, 20), (Held, 25), (Released, 45)], Some(70)),
    (&[(Released, 10)], Some(40)),
    (&[(Reloaded, 39)], Some(79)),
    (&[(Held, 10), (Reloaded, 20)], None),
    (&[(Held, 10), (Reloaded, 20), (Released, 50)], Some(90)),
];

#[test]
fn holding_and_reloading_cost_no_time() {
    for (notices, ends_s) in NOTICES {
        let mut game = Hall::new("30,30", "clock_s=40").game;
        notices.iter().for_each(|(notice, at_s)| game.notice(at_s * 1000, *notice));
        assert_eq!(game.deadline_ms(), ends_s.map(|ends_s| ends_s * 1000), "{notices:?}");
    }
}

#[test]
fn a_turn_that_begins_while_held_gets_its_full_time() {
    let mut hall = Hall::new("30,30", "clock_s=40");
    hall.game.notice(5000, Held);
    hall.now_ms = 9000;
    hall.play("miss");
    assert_eq!(hall.game.deadline_ms(), None);
    hall.game.notice(60_000, Released);
    assert_eq!(hall.game.deadline_ms(), Some(100_000));
}

#[test]
fn the_clock_starts_when_the_balls_stop_whatever_happens_while_they_roll() {
    let mut hall = Hall::after("p30,p30,p30", "clock_s=40", "miss");
    let ends_ms = Some(hall.turn().opens_at_ms + 40_000);
    for notices in [&[][..], &[Held, Released], &[Reloaded]] {
        notices.iter().for_each(|notice| hall.game.notice(1, *notice));
        assert_eq!(hall.game.deadline_ms(), ends_ms, "{notices:?}");
    }
    hall.now_ms = hall.turn().opens_at_ms + 5000;
    hall.play("resign2");
    assert_eq!(hall.game.deadline_ms(), ends_ms);
}

#[test]
fn running_out_is_a_pass_without_a_penalty_and_three_forfeit() {
    let mut hall = Hall::after("50", "clock_s=5 foul_penalty", "score");
    for deadline_ms in [5000, 10_000, 15_000] {
        hall.now_ms = deadline_ms - 1;
        assert_eq!(hall.game.wake(hall.moment()), []);
        hall.now_ms = deadline_ms;
        let event = only(hall.game.wake(hall.moment()));
        assert!(matches!(event, MatchEvent::Passed { timed_out: true, .. }));
        hall.accept(&event);
    }
    assert_eq!((hall.game.position.scores(), hall.game.is_over()), (vec![10], true));
    assert_eq!(hall.game.deadline_ms(), None);
}

#[test]
fn there_is_a_clock_only_where_asked_for_and_in_quick_matches() {
    assert_eq!(Hall::new("30,30", "").game.deadline_ms(), None);
    let wish = rules("game=three-cushion cue_error clock_s=5");
    assert_eq!(Match::quick_rules(&wish), rules("game=three-cushion clock_s=40"));
}

#[test]
fn a_turn_waits_for_the_balls_with_a_person_or_in_real_time() {
    for (players, options, waits) in
        [("30,a30", "", false), ("30,p30", "", true), ("30,30", "real_time", true)]
    {
        let mut hall = Hall::new(players, options);
        hall.now_ms = 700;
        let MatchEvent::Shot(played) = hall.event("miss") else { panic!("not a shot") };
        assert!(played.duration_ms > 0);
        let wait_ms = if waits { played.duration_ms.into() } else { 0 };
        hall.accept(&MatchEvent::Shot(played));
        assert_eq!([0, 1].map(|seat| hall.game.awaits_from_ms(seat)), [None, Some(700 + wait_ms)]);
    }
}

#[test]
fn an_early_bot_is_told_when_to_retry_and_an_early_person_plays() {
    let mut hall = Hall::after("30,30", "real_time", "miss");
    let command = MatchCommand::Shoot { turn: 2, shot: hall.find("miss") };
    hall.now_ms = hall.turn().opens_at_ms - 250;
    let refusal = hall.decide(bot(1), command).unwrap_err();
    assert_eq!((refusal.code, refusal.retry_after_ms), (Code::TOO_EARLY, Some(250)));
    assert!(hall.decide(Actor { seat: 1, is_person: true }, command).is_ok());
    hall.now_ms += 250;
    assert!(hall.decide(bot(1), command).is_ok());
}

#[test]
fn once_all_have_seen_the_shot_the_turn_and_its_clock_come_forward() {
    let mut hall = Hall::after("p30", "clock_s=40", "miss");
    hall.now_ms = 100;
    hall.accept(&only(hall.game.hurry(hall.moment())));
    assert_eq!(
        (hall.turn().number, hall.turn().opens_at_ms, hall.game.deadline_ms()),
        (2, 100, Some(40_100))
    );
    assert_eq!(hall.game.hurry(hall.moment()), []);
    hall.play("back");
    assert!(hall.turn().opening);
}

#[test]
fn only_the_shooter_shows_an_aim() {
    let game = Hall::new("30,30", "").game;
    let aim = Signal::Aim { shot: Shot::new(0, 500, 0, 0, Stroke::Normal).unwrap() };
    assert_eq!([0, 1].map(|seat| game.allows_signal(seat, &aim)), [true, false]);
    assert!(!game.allows_signal(0, &Signal::Unknown));
}
