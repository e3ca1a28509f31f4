//! A Python function is an engine without the pipes.

use std::time::Duration;

use carom_client::tools::{Fault, limit, read_answer};
use carom_shared::carom::{Match, MatchCommand};
use carom_shared::room::Seat;

/// A function cannot be restarted as a process can, so only a shot clock limits it. That also lets its
/// author stop in a debugger.
pub(crate) fn time_allowed(game: &Match, seat: Seat) -> Option<Duration> {
    game.rules.clock_s.map(|_| limit(game, seat))
}

/// A fault comes with the pass that it causes.
pub(crate) fn command(
    game: &Match,
    seat: Seat,
    answer: Result<String, Fault>,
) -> (MatchCommand, Option<Fault>) {
    let turn = game.position.turn.map_or(0, |turn| turn.number);
    match answer.and_then(|line| read_answer(line.as_bytes())?.command(game, seat, turn)) {
        Ok(command) => (command, None),
        Err(fault) => (MatchCommand::Pass { turn }, Some(fault)),
    }
}

/// An engine's advice on lateness is about pipes.
pub(crate) fn in_words(fault: &Fault) -> String {
    match fault {
        Fault::Late(allowed) => format!("the engine gave no answer in {:.1} s", allowed.as_secs_f64()),
        fault => fault.to_string(),
    }
}
