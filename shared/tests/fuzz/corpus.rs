//! Sound messages and matches to start from.

use carom_shared::Dice;
use carom_shared::carom::{Match, MatchCommand, Rules, Setup};
use carom_shared::game::{Actor, Entrant, Forfeit, Game, Lineup, Moment};
use carom_shared::record::Replay;
use carom_shared::room::{Change, Event, Level, PlayerKind, RoomEvent, RoomState, Seating};
use serde_json::{Value, json};

/// The manual's examples with this label.
pub(crate) fn examples(label: &str) -> Vec<Value> {
    let blocks = include_str!("../../../docs/protocol.md").split("```");
    let lines = blocks
        .filter_map(|block| block.strip_prefix("json ")?.strip_prefix(label))
        .flat_map(|block| block.trim().lines());
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// An event of a record, and the replay just before it.
pub(crate) struct Step {
    pub(crate) before: Replay<Match>,
    pub(crate) event: Event<Match>,
}

/// Every step of a few short matches, with every kind of game event among them.
pub(crate) fn steps() -> Vec<Step> {
    [
        (Seating::One, json!({})),
        (Seating::Two, json!({ "game": "three-cushion", "clock_s": 40 })),
        (Seating::Three, json!({ "required_cushions": 1, "cue_error": true })),
        (Seating::TwoVsTwo, json!({ "clock_s": 40 })),
    ]
    .into_iter()
    .flat_map(|(seating, rules)| play(seating, serde_json::from_value(rules).unwrap()))
    .collect()
}

fn play(seating: Seating, rules: Rules) -> Vec<Step> {
    let entrant =
        |seat: u8| Entrant::new(seat.into(), "A".parse().unwrap(), PlayerKind::Person, Setup::new(30));
    let record = "5f0c6d3a9be14427a1d08c7e2b6f9134".parse().unwrap();
    let lineup = Lineup::new(0, record, seating, rules, seating.seats().map(entrant).collect());
    let started = RoomEvent::Started { game: Box::new(Match::start(&lineup, 0)), lineup: Box::new(lineup) };
    let (mut replay, mut steps, mut change) = (Replay::default(), Vec::new(), Change::Room(started));
    for seq in 1.. {
        let event = Event::new(seq, 100 * (seq - 1), None, change);
        steps.push(Step { before: replay.clone(), event: event.clone() });
        replay.step(&event).unwrap();
        let Some(next) = next_change(replay.state().unwrap()) else { break };
        change = next;
    }
    steps
}

fn next_change(state: &RoomState<Match>) -> Option<Change<Match>> {
    let (game, moment) = (state.game()?, Moment { now_ms: state.at_ms + 100, random_bits: 1 });
    let Some(turn) = game.position.turn else {
        return Some(Change::Room(RoomEvent::Ended { outcome: game.outcome() }));
    };
    let decide = |command| game.decide(moment, Actor { seat: turn.seat, is_person: true }, &command).ok();
    let events = match state.seq {
        2 => Some(game.hurry(moment)),
        3 => decide(MatchCommand::Pass { turn: turn.number }),
        5 => decide(MatchCommand::TakeBack { turn: turn.number }),
        8.. => Some(game.forfeit(moment, turn.seat, Forfeit::Resigned)),
        _ => None,
    };
    let events = events.or_else(|| decide(game.think(turn.seat, Level::Easy, &mut Dice::new(state.seq))?));
    Some(Change::Game(events.unwrap().remove(0)))
}
