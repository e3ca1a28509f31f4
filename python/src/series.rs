//! The matches of `carom series`, one at a time, with Python functions for engines.

use std::time::Instant;

use carom_client::tools::{Contender, Fault, Fixture, Tally, deal};
use carom_client::{Ai, Bot};
use carom_shared::carom::{Match, MatchCommand};
use carom_shared::requests::engine_request;
use carom_shared::room::{Level, Seat, Seating};
use pyo3::prelude::*;
use serde_json::Value;

use crate::chooser::{command, in_words, time_allowed};
use crate::errors::{Raised, argument, bad_value};
use crate::rules::rules;

/// A level's name, or a function's with what answers for it.
type Entry<'py> = (String, Option<Bound<'py, PyAny>>);

enum Player<'py> {
    Ai(Ai),
    Function(Bound<'py, PyAny>),
}

/// Gives the report. `ended` is called after each match, with its number, its record if `records` is true, and
/// the warnings that it gave rise to.
#[pyfunction]
pub(crate) fn play_series<'py>(
    py: Python<'py>,
    entries: [Entry<'py>; 2],
    arguments: &str,
    ended: &Bound<'py, PyAny>,
) -> PyResult<String> {
    let arguments: Value = serde_json::from_str(arguments).map_err(bad_value)?;
    let (rules, seed) = (rules(&arguments["options"], Seating::Two)?, argument(&arguments, "seed")?);
    let (matches, keeps_records): (u32, bool) =
        (argument(&arguments, "matches")?, argument(&arguments, "records")?);
    let contenders = [contender(&entries[0])?, contender(&entries[1])?];
    let fixture = Fixture::new(contenders, rules, argument(&arguments, "target")?).map_err(bad_value)?;
    let mut tally = Tally::default();
    for (number, seed) in deal(seed, matches) {
        let enter = |side: usize, seed| match (&fixture.contenders[side], &entries[side].1) {
            (Contender::Level(level), _) => Player::Ai(Ai::new(*level, seed)),
            (_, function) => Player::Function(function.clone().expect("only a function is an engine")),
        };
        let bout = fixture
            .play(number, seed, enter, |player, game, seat| player.play(py, game, seat).map_err(Raised));
        let bout = bout.map_err(|raised| raised.0)?;
        let warnings = Vec::from_iter(tally.add(&bout).into_iter().map(|(side, fault)| {
            format!("{} passes in match {}: {}", fixture.contenders[*side], number + 1, in_words(fault))
        }));
        ended.call1((number + 1, keeps_records.then(|| bout.record()), warnings))?;
    }
    Ok(tally.report(&fixture, seed).to_string())
}

fn contender((name, function): &Entry<'_>) -> PyResult<Contender> {
    if function.is_some() {
        return Ok(Contender::Engine(name.clone()));
    }
    serde_json::from_value::<Level>(name.to_lowercase().into()).map(Contender::Level).map_err(|_| {
        bad_value(format!("{name:?} is not a player: give a function, or easy, normal, hard or max"))
    })
}

impl Player<'_> {
    fn play(&mut self, py: Python<'_>, game: &Match, seat: Seat) -> PyResult<(MatchCommand, Option<Fault>)> {
        py.check_signals()?;
        let over = || bad_value("the match is over");
        match self {
            Self::Ai(ai) => Ok((py.detach(|| ai.choose(game, seat)).ok_or_else(over)?, None)),
            Self::Function(function) => {
                let (position, asked_at) = (engine_request(game, seat).ok_or_else(over)?, Instant::now());
                let answer = function.call1((position.to_string(),))?.extract()?;
                let overrun = time_allowed(game, seat).filter(|allowed| asked_at.elapsed() > *allowed);
                Ok(command(game, seat, overrun.map_or(Ok(answer), |allowed| Err(Fault::Late(allowed)))))
            }
        }
    }
}
