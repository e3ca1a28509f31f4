//! What holds under any options and any commands. A failure repeats from its seed.

use std::collections::BTreeSet;

use carom_shared::Dice;
use carom_shared::carom::{Cloth, Match, MatchCommand, MatchEvent, Position, StartingSpot};
use carom_shared::game::{Actor, Forfeit, Game};
use carom_shared::protocol::Encoding;
use carom_shared::room::Level;
use serde_json::json;

use crate::setup::{Hall, any_shot, lineup};

const PLAYERS: [&str; 7] = ["p20", "10,p10", "10,20", "20,a20", "20,a20,20", "p20,20,20,20", "10+10,a10+p10"];
const MOST_STEPS: u32 = 3_000;

fn any_hall(seed: u64, dice: &mut Dice) -> Hall {
    let players = PLAYERS[seed as usize % PLAYERS.len()];
    let (mut hall, mut lineup) = (Hall::new(players, ""), lineup(players, ""));
    let rules = &mut lineup.rules;
    if dice.below(4) == 0 {
        rules.game = carom_shared::carom::Discipline::ThreeCushion;
        lineup.entrants.iter_mut().for_each(|entrant| entrant.setup.target /= 10);
    }
    for option in [
        &mut rules.masse,
        &mut rules.equalising_inning,
        &mut rules.shoot_out,
        &mut rules.federation_opening,
        &mut rules.frozen_balls,
        &mut rules.scorer_keeps_cue,
        &mut rules.lower_target_opens,
        &mut rules.take_back,
        &mut rules.foul_penalty,
        &mut rules.cue_error,
    ] {
        *option = dice.below(3) > 0;
    }
    rules.cloth = [Cloth::Hall, Cloth::Match][dice.below(2) as usize];
    rules.inning_limit = [None, Some(1), Some(3)][dice.below(3) as usize];
    rules.clock_s = [None, Some(5)][dice.below(2) as usize];
    (rules.time_outs, rules.finishing_shots) = (dice.below(5) as u8, dice.below(5) as u8 / 4);
    *rules = rules.fitted(lineup.seating);
    lineup.number = dice.below(4);
    lineup.check().unwrap();
    hall.game = Match::start(&lineup, 0);
    hall
}

/// Also checks that a command is accepted just when `actions` offers it.
fn anything(hall: &mut Hall, dice: &mut Dice) -> Vec<MatchEvent> {
    let (turn, anyone) = (hall.turn().number, dice.below(hall.game.targets.len() as u32) as u8);
    let seat = if dice.below(3) == 0 { anyone } else { hall.turn().seat };
    let (actions, spot) =
        (hall.game.actions(seat), [StartingSpot::Left, StartingSpot::Right][dice.below(2) as usize]);
    let elevation_deg = if dice.below(4) == 0 { dice.below(86) } else { 0 };
    let (command, is_offered) = match dice.below(200) {
        0 => return hall.game.forfeit(hall.moment(), anyone, Forfeit::Gone),
        1..25 => return hall.game.wake(hall.moment()),
        25..35 => return hall.game.hurry(hall.moment()),
        35..40 if !hall.turn().opening => return hall.events("freeze").unwrap(),
        35..50 => (MatchCommand::Pass { turn }, actions.shoot),
        50..80 => (MatchCommand::TakeBack { turn }, actions.take_back),
        80..125 => {
            (MatchCommand::AnswerTakeBack { turn, agrees: dice.below(4) > 0 }, actions.answer_take_back)
        }
        125..140 => (MatchCommand::Respot { turn }, actions.respot),
        140..150 => (MatchCommand::PlaceCueBall { turn, spot }, actions.place_cue_ball == Some(spot)),
        150..165 if actions.shoot => {
            // Without cue error, `max` needs no deep search.
            let mut exact = hall.game.clone();
            exact.rules.cue_error = false;
            (exact.think(seat, Level::Max, dice).unwrap(), true)
        }
        _ => (
            MatchCommand::Shoot { turn, shot: any_shot(dice).raised(elevation_deg.into()).unwrap() },
            actions.shoot && (hall.game.rules.masse || elevation_deg == 0),
        ),
    };
    let events = hall.decide_all(Actor { seat, is_person: true }, command);
    assert_eq!(events.is_ok(), is_offered, "{command:?} by {seat}: {events:?}");
    events.unwrap_or_default()
}

#[test]
fn a_match_ends_and_every_event_checks_and_survives_storage() {
    let mut seen = BTreeSet::new();
    for seed in 0..280 {
        let mut dice = Dice::new(seed);
        let (mut hall, mut before_shot) = (any_hall(seed, &mut dice), None);
        for step in 0.. {
            if hall.game.is_over() {
                break;
            }
            assert!(step < MOST_STEPS, "seed {seed} does not end");
            hall.now_ms += u64::from(dice.below(4000));
            for event in anything(&mut hall, &mut dice) {
                let before = hall.game.position.clone();
                hall.accept(&stored(&event));
                match event {
                    MatchEvent::Shot(_) => before_shot = Some(before),
                    MatchEvent::TakenBack { .. } => {
                        assert_restored(&hall.game.position, before_shot.take().unwrap())
                    }
                    _ => {}
                }
                assert_eq!(stored(&hall.game), hall.game, "seed {seed}");
                seen.insert(json!(event)["type"].to_string());
            }
        }
        assert_fair_ending(&hall.game, seed);
        seen.insert(json!(hall.game.outcome().decided_by).to_string());
    }
    assert_eq!(seen.len(), 11 + 6, "every event and every ending must occur: {seen:?}");
}

fn stored<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    Encoding::MessagePack.decode(&Encoding::MessagePack.encode(value)).unwrap()
}

fn assert_restored(now: &Position, mut before: Position) {
    let (turn, was) = (now.turn.unwrap(), before.turn.as_mut().unwrap());
    assert!(turn.number > was.number);
    (was.number, was.opens_at_ms) = (turn.number, turn.opens_at_ms);
    assert_eq!(*now, before);
}

fn assert_fair_ending(game: &Match, seed: u64) {
    let (rules, sides, outcome) = (&game.rules, &game.position.sides, game.outcome());
    let first = Vec::from_iter(outcome.winner.iter().chain(&outcome.drawn).copied());
    assert!(outcome.ranking.starts_with(&first) && outcome.ranking.len() == sides.len(), "seed {seed}");
    assert!(first.iter().all(|side| sides[usize::from(*side)].out_on_turn.is_none()), "seed {seed}");
    assert!(!first.is_empty() || sides.len() == 1, "seed {seed}");
    assert!(outcome.drawn.is_empty() || !rules.shoot_out && outcome.winner.is_none(), "seed {seed}");
    assert!(
        sides.iter().all(|side| side.innings <= rules.inning_limit.map_or(u32::MAX, u32::from)),
        "seed {seed}"
    );
    if rules.equalising_inning && sides.iter().all(|side| side.out_on_turn.is_none()) {
        assert_eq!(sides[0].innings, sides[1].innings, "seed {seed}");
    }
}
