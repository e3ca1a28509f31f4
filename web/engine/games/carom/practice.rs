//! Matches that run wholly in the page. Each function takes a match and gives the next.

use carom_shared::Dice;
use carom_shared::carom::{Layout, Match, MatchCommand, Setup};
use carom_shared::game::{Actor, Game, Moment};
use carom_shared::local;
use carom_shared::protocol::Known;
use carom_shared::room::{PlayerKind, Seating};
use carom_web::{read, read_state, write};
use wasm_bindgen::prelude::*;

/// Starts a match with the player in seat 0. If there is a second target, the AI takes seat 1.
#[wasm_bindgen(js_name = startPractice)]
pub fn start_practice(rules: &str, targets: &[u32]) -> Result<String, JsError> {
    let name: carom_shared::room::Name = "-".parse()?;
    let kinds = [PlayerKind::Person, PlayerKind::Ai];
    let players = targets.iter().zip(kinds).map(|(target, kind)| (name.clone(), kind, Setup::new(*target)));
    let seating = if targets.len() == 1 { Seating::One } else { Seating::Two };
    Ok(write(&Match::start(&local::lineup(read_state(rules)?, seating, players)?, 0)))
}

/// Plays the turn that stands. Gives the event and the match after it.
#[wasm_bindgen(js_name = shootPractice)]
pub fn shoot_practice(game: &str, shot: &str, seed: u32) -> Result<String, JsError> {
    let mut game: Match = read_state(game)?;
    let turn = game.position.turn.ok_or_else(|| JsError::new("the match is over"))?;
    let moment = Moment { now_ms: turn.opens_at_ms, random_bits: seed.into() };
    let command = MatchCommand::Shoot { turn: turn.number, shot: read(shot)? };
    let events = local::play(&mut game, moment, Actor { seat: turn.seat, is_person: true }, &command)?;
    Ok(write(&(events.first(), game)))
}

/// Moves the balls by hand, after which the turn is no longer an opening. Fails if they cannot lie there.
#[wasm_bindgen(js_name = placeBalls)]
pub fn place_balls(game: &str, balls_mm: &str) -> Result<String, JsError> {
    let mut game: Match = read_state(game)?;
    game.position.layout = Layout::new(game.rules.table, read(balls_mm)?)?;
    game.position.turn.iter_mut().for_each(|turn| turn.opening = false);
    Ok(write(&game))
}

/// Chooses the AI's shot for the turn that stands, and gives it as JSON.
#[wasm_bindgen]
pub fn think(game: &str, level: &str, seed: u32) -> Result<String, JsError> {
    let (game, Known(level)): (Match, _) = (read_state(game)?, read(level)?);
    match game.position.turn.and_then(|turn| game.think(turn.seat, level, &mut Dice::new(seed.into()))) {
        Some(MatchCommand::Shoot { shot, .. }) => Ok(write(&shot)),
        _ => Err(JsError::new("the match is over")),
    }
}
