//! Sound matches to start from.

use carom_shared::game::{Entrant, Game, Lineup};
use carom_shared::record::Replay;
use carom_shared::room::{Change, Event, PlayerKind, RoomEvent, RoomState, Seating};
use serde_json::from_value;

use crate::subject::Subject;

/// An event of a record, and the replay just before it.
pub(crate) struct Step<G: Game> {
    pub(crate) before: Replay<G>,
    pub(crate) event: Event<G>,
}

pub(crate) fn lineup<G: Game>(seating: Seating, rules: G::Rules, setup: &G::Setup) -> Lineup<G> {
    let entrant =
        |seat: u8| Entrant::new(seat.into(), "A".parse().unwrap(), PlayerKind::Person, setup.clone());
    let record = "5f0c6d3a9be14427a1d08c7e2b6f9134".parse().unwrap();
    Lineup::new(0, record, seating, rules, seating.seats().map(entrant).collect())
}

pub(crate) fn lineups<G: Subject>() -> Vec<Lineup<G>> {
    let lineups = G::samples().into_iter().map(|(seating, rules, setup)| {
        let rules = G::furnish_rules(from_value(rules).unwrap(), None).unwrap();
        lineup(seating, rules, &from_value(setup).unwrap())
    });
    lineups.collect()
}

/// Every step of the game's sample matches.
pub(crate) fn steps<G: Subject>() -> Vec<Step<G>> {
    lineups().into_iter().flat_map(play).collect()
}

pub(crate) fn states<G: Subject>() -> Vec<RoomState<G>> {
    steps().iter().filter_map(|step| step.before.state().cloned()).collect()
}

fn play<G: Subject>(lineup: Lineup<G>) -> Vec<Step<G>> {
    let started = RoomEvent::Started { game: Box::new(G::start(&lineup, 0)), lineup: Box::new(lineup) };
    let (mut replay, mut steps) = (Replay::default(), Vec::new());
    let mut next = Some(Event::new(1, 0, None, Change::Room(started)));
    while let Some(event) = next {
        let before = replay.clone();
        replay.step(&event).unwrap();
        steps.push(Step { before, event });
        next = next_event(replay.state().unwrap());
    }
    steps
}

fn next_event<G: Subject>(state: &RoomState<G>) -> Option<Event<G>> {
    let game = state.game()?;
    let (at_ms, change) = if game.is_over() {
        (state.at_ms + 100, Change::Room(RoomEvent::Ended { outcome: game.outcome() }))
    } else {
        let (at_ms, mut events) = game.script(state.seq, state.at_ms);
        (at_ms, Change::Game(events.remove(0)))
    };
    Some(Event::new(state.seq + 1, at_ms, None, change))
}
