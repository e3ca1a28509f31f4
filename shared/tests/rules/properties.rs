//! What holds after any sequence of commands, legal or not. A failure repeats from its seed.

use carom_shared::Dice;
use carom_shared::carom::{Match, MatchCommand, MatchEvent};
use carom_shared::game::{Actor, Forfeit, Game, Notice};

use crate::setup::{Hall, any_shot};

const PLAYERS: [&str; 5] = ["p40", "20,p40", "20,40,10", "p20,20,40,10", "10+40,20+p10"];
const OPTIONS: [&str; 4] =
    ["", "foul_penalty clock_s=5", "finishing_shots=1 foul_penalty", "cue_error clock_s=20 table=match"];

#[test]
fn any_commands_keep_the_match_sound() {
    let mut won = 0;
    for seed in 0..200 {
        let mut hall = Hall::new(PLAYERS[seed % 5], OPTIONS[seed % 4]);
        let mut dice = Dice::new(seed as u64);
        for _ in 0..150 {
            hall.now_ms += u64::from(dice.below(8000));
            for event in anything(&mut hall, &mut dice) {
                let before = hall.game.clone();
                hall.accept(&event);
                assert_follows(&before, &hall.game, &event, seed);
                assert_sound(&hall.game, seed);
            }
        }
        won += u32::from(hall.game.position.sides.iter().any(|side| side.remaining() == 0));
    }
    assert!(won > 50, "only {won} matches reached a target");
}

fn anything(hall: &mut Hall, dice: &mut Dice) -> Vec<MatchEvent> {
    let due = hall.game.position.turn;
    let (seat, turn) = match due {
        Some(turn) if dice.below(8) > 0 => (turn.seat, turn.number),
        _ => (dice.below(5) as u8, dice.below(20)),
    };
    let command = match dice.below(100) {
        0 => return hall.game.forfeit(hall.moment(), dice.below(5) as u8, Forfeit::Gone),
        1..10 => return hall.game.wake(hall.moment()),
        10..20 => return hall.game.hurry(hall.moment()),
        20..30 => {
            let notices = [Notice::Held, Notice::Released, Notice::Reloaded];
            hall.game.notice(hall.now_ms, notices[dice.below(3) as usize]);
            return Vec::new();
        }
        30..40 => MatchCommand::Pass { turn },
        40..50 => MatchCommand::TakeBack { turn },
        50..65 if due.is_some() => MatchCommand::Shoot { turn, shot: hall.find("score") },
        _ => MatchCommand::Shoot { turn, shot: any_shot(dice) },
    };
    let event = hall.decide(Actor { seat, is_person: dice.below(2) == 0 }, command).ok();
    assert!(event.is_none() || due.is_some_and(|due| (due.seat, due.number) == (seat, turn)));
    Vec::from_iter(event)
}

fn assert_follows(before: &Match, after: &Match, event: &MatchEvent, seed: usize) {
    let last = before.position.turn.expect("no event follows the end");
    let uses_the_turn = !matches!(event, MatchEvent::Out { .. } | MatchEvent::Opened { .. });
    if let Some(next) = after.position.turn {
        assert!(next.number >= last.number + u32::from(uses_the_turn), "seed {seed}");
    }
    if !matches!(event, MatchEvent::Shot(_) | MatchEvent::TakenBack { .. }) {
        assert_eq!(after.position.layout, before.position.layout, "seed {seed}");
        assert_eq!(after.position.scores(), before.position.scores(), "seed {seed}");
    }
    let shooter = before.position.seating.side_of(last.seat);
    for (index, (was, is)) in (0..).zip(before.position.sides.iter().zip(&after.position.sides)) {
        assert!(was.score.abs_diff(is.score) <= if index == shooter { 10 } else { 0 }, "seed {seed}");
        assert!(was.out_on_turn.is_none() || was == is, "seed {seed}");
    }
}

fn assert_sound(game: &Match, seed: usize) {
    let (sides, outcome) = (&game.position.sides, game.outcome());
    for side in sides {
        assert!(side.score <= side.target && side.score <= 10 * side.scores_made, "seed {seed}");
        assert!(side.run <= side.high_run && side.high_run <= side.scores_made, "seed {seed}");
        assert!(
            side.fouls <= side.innings && side.scores_made <= side.innings * side.high_run,
            "seed {seed}"
        );
    }
    assert!(sides.iter().filter(|side| side.run > 0).count() <= 1, "seed {seed}");
    assert!((0..sides.len() as u8).all(|side| outcome.ranking.contains(&side)), "seed {seed}");
    match (game.position.turn, outcome.winner) {
        (Some(turn), winner) => assert!(winner.is_none() && game.is_playing(turn.seat), "seed {seed}"),
        (None, Some(winner)) => assert_eq!(outcome.ranking[0], winner, "seed {seed}"),
        (None, None) => assert!(sides.len() == 1 && !game.is_playing(0), "seed {seed}"),
    }
}
