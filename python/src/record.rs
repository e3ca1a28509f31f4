//! A match's record as rows.

use std::pin::pin;
use std::time::Duration;

use carom_client::{RecordLink, printable};
use carom_shared::carom::{Match, MatchEvent, Played, WrittenShot};
use carom_shared::game::{Game, Lineup};
use carom_shared::record::{Header, Replay};
use carom_shared::requests::{engine_request, without_line_number};
use carom_shared::room::Change;
use pyo3::prelude::*;
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::address::server;
use crate::errors::{bad_value, exception_of};

const SIGNAL_CHECK: Duration = Duration::from_millis(100);

/// Gives None if `link` is neither a replay link nor a match's id.
#[pyfunction]
pub(crate) fn fetch_record(py: Python<'_>, link: &str, arguments: &str) -> PyResult<Option<Vec<u8>>> {
    let link = match link.parse::<RecordLink>() {
        Ok(link) => link,
        Err(cause) if link.contains("://") => return Err(bad_value(cause)),
        Err(_) => return Ok(None),
    };
    let server = server(&serde_json::from_str(arguments).map_err(bad_value)?, link.server)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut fetching = pin!(server.record(link.id));
    loop {
        match py.detach(|| runtime.block_on(async { timeout(SIGNAL_CHECK, &mut fetching).await })) {
            Ok(record) => return record.map(Some).map_err(|error| exception_of(py, &error)),
            Err(_) => py.check_signals()?,
        }
    }
}

/// Replays and checks a whole record, and gives a JSON list with an object for each shot.
#[pyfunction]
pub(crate) fn record_rows(py: Python<'_>, record: &str) -> PyResult<String> {
    let at = |number: usize, cause: &dyn std::fmt::Display| {
        bad_value(format!("line {number}: {}", printable(&without_line_number(cause))))
    };
    let mut lines = (1..).zip(record.lines()).filter(|(_, line)| !line.trim().is_empty());
    let (number, header) = lines.next().ok_or_else(|| bad_value("the record is empty"))?;
    let kind = Header::read(header).map_err(|cause| at(number, &cause))?.kind;
    if kind != Match::KIND {
        return Err(bad_value(format!("the record is of {kind:?}, which has no shots")));
    }
    let (mut replay, mut rows) = (Replay::<Match>::default(), Vec::new());
    for (number, line) in lines {
        py.check_signals()?;
        let event = Replay::read(line).map_err(|cause| at(number, &cause))?;
        let before = replay.state().and_then(|state| state.play.clone());
        replay.step(&event).map_err(|cause| at(number, &cause))?;
        match (&event.change, before) {
            (Change::Game(MatchEvent::Shot(played)), Some(before)) => {
                rows.extend(row(&before.lineup, &before.game, played));
            }
            (Change::Game(MatchEvent::TakenBack { .. }), _) => drop(rows.pop()),
            _ => {}
        }
    }
    replay.finish().map_err(bad_value)?;
    Ok(Value::Array(rows).to_string())
}

fn row(lineup: &Lineup<Match>, before: &Match, played: &Played) -> Option<Value> {
    let (mut request, side) = (engine_request(before, played.seat)?, lineup.seating.side_of(played.seat));
    request["shot"] = json!(WrittenShot::from(played.shot));
    Some(json!({
        "turn": played.turn,
        "team": side,
        "player": lineup.entrants.get(usize::from(played.seat))?.name,
        "scored": played.verdict.scored,
        "reason": played.verdict.reason,
        "score": played.scores.get(usize::from(side))?,
        "duration_s": f64::from(played.duration_ms) / 1000.0,
        "digest": played.digest,
        "rest_mm": played.rest_mm,
        "request": request,
    }))
}
