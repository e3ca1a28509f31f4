//! Matches that run wholly in the page. Each function takes a match and gives the next.

use carom_shared::carom::{Layout, Match, MatchCommand, Places, Rules, Setup, Shot};
use carom_shared::game::{Actor, Game, Moment};
use carom_shared::room::{Level, Name, PlayerKind, Seating};
use carom_shared::{Dice, local};
use carom_web::{Answer, write};

/// Seat 0 is the player's. A second target seats the AI.
pub(crate) fn start(rules: Rules, targets: &[u32]) -> Answer {
    let name: Name = "-".parse()?;
    let kinds = [PlayerKind::Person, PlayerKind::Ai];
    let players = targets.iter().zip(kinds).map(|(target, kind)| (name.clone(), kind, Setup::new(*target)));
    let seating = if targets.len() == 1 { Seating::One } else { Seating::Two };
    write(&Match::start(&local::lineup(rules, seating, players)?, 0))
}

/// Plays the turn that stands. Gives the event and the match after it.
pub(crate) fn shoot(mut game: Match, shot: Shot, seed: u32) -> Answer {
    let turn = game.position.turn.ok_or("the match is over")?;
    let moment = Moment { now_ms: turn.opens_at_ms, random_bits: seed.into() };
    let command = MatchCommand::Shoot { turn: turn.number, shot };
    let events = local::play(&mut game, moment, Actor { seat: turn.seat, is_person: true }, &command)?;
    write(&(events.first(), game))
}

/// Moves the balls by hand, after which it is no opening. Fails if they cannot lie so.
pub(crate) fn place_balls(mut game: Match, balls_mm: Places) -> Answer {
    game.position.layout = Layout::new(game.rules.table, balls_mm)?;
    game.position.turn.iter_mut().for_each(|turn| turn.opening = false);
    write(&game)
}

/// The AI's shot for the turn that stands.
pub(crate) fn think(game: &Match, level: Level, seed: u32) -> Answer {
    match game.position.turn.and_then(|turn| game.think(turn.seat, level, &mut Dice::new(seed.into()))) {
        Some(MatchCommand::Shoot { shot, .. }) => write(&shot),
        _ => Err("the match is over".into()),
    }
}
