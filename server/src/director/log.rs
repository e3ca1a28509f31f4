//! The club's log of tournaments, and the list of them that follows from it.

use std::sync::Arc;

use carom_shared::club::{TournamentId, TournamentSummary};
use carom_shared::protocol::{Code, Page, Refusal};

use super::board::Board;
use crate::club::Club;
use crate::limits::PAGE_ITEMS;
use crate::paging::{next_page, number_before};
use crate::store::{Statement, StoreError, from_json, sql, to_json};
use crate::tournament::{Event, Tournament};

const ROWS_AT_ONCE: usize = 500;

/// `after` is the tournament with the events applied. This fails if any node has taken their number.
pub(super) fn append(after: &Tournament, events: &[Event]) -> Vec<Statement> {
    let (id, number) = (after.id.as_str(), after.version);
    let logging = "INSERT INTO tournament_log VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
    let listing = "INSERT INTO tournaments VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET is_open = $3, summary = $4
                   WHERE tournaments.is_open <> $3 OR tournaments.summary <> $4";
    vec![
        sql!(logging, number, id, to_json(&events)).required(),
        sql!(listing, id, number, after.is_open(), to_json(&after.summary())),
    ]
}

/// A tournament that closes between the two readings is missing at first, and comes with the events that close it.
pub(super) async fn read_board(club: &Club) -> Result<Board, StoreError> {
    let last = club.row(sql!("SELECT number FROM tournament_log ORDER BY number DESC LIMIT 1")).await?;
    let mut board = Board::at(last.map_or(0, |(number,)| number));
    let open =
        sql!("SELECT id FROM tournaments WHERE is_open = 1 AND number <= $1 ORDER BY number", board.number);
    for (id,) in club.rows(open).await? {
        board = board.with(Arc::new(read(club, id, board.number).await?));
    }
    Ok(board)
}

/// A later board, if the log has more.
pub(super) async fn follow(club: &Club, board: &Board) -> Result<Option<Board>, StoreError> {
    let sql = format!(
        "SELECT number, tournament, events FROM tournament_log WHERE number > $1 ORDER BY number LIMIT {ROWS_AT_ONCE}"
    );
    let mut later: Option<Board> = None;
    for (number, id, events) in club.rows::<(u64, TournamentId, String)>(sql!(sql, board.number)).await? {
        let board = later.as_ref().unwrap_or(board);
        let mut tournament = match board.get(id) {
            Some(known) => (**known).clone(),
            None => read(club, id, number - 1).await?,
        };
        apply(&mut tournament, number, &events);
        later = Some(board.with(Arc::new(tournament)));
    }
    Ok(later)
}

/// A tournament as it stood at that place in the log. It is blank if it had not been made.
pub(super) async fn read(club: &Club, id: TournamentId, until: u64) -> Result<Tournament, StoreError> {
    let mut tournament = Tournament::new(id);
    loop {
        let sql = format!(
            "SELECT number, events FROM tournament_log WHERE tournament = $1 AND number > $2 AND number <= $3
             ORDER BY number LIMIT {ROWS_AT_ONCE}"
        );
        let rows: Vec<(u64, String)> = club.rows(sql!(sql, id.as_str(), tournament.version, until)).await?;
        rows.iter().for_each(|(number, events)| apply(&mut tournament, *number, events));
        if rows.len() < ROWS_AT_ONCE {
            return Ok(tournament);
        }
    }
}

/// A damaged row is passed over, or it would stop every tournament for good.
fn apply(tournament: &mut Tournament, number: u64, events: &str) {
    let events: Vec<Event> = from_json(events).unwrap_or_else(|error| {
        tracing::error!(tournament = %tournament.id, number, %error, "a tournament's events are passed over");
        Vec::new()
    });
    tournament.apply(number, &events);
}

/// The first page begins with all that are open. The rest follow, newest first.
pub(super) async fn list(club: &Club, after: Option<&str>) -> Result<Page<TournamentSummary>, Refusal> {
    let before = number_before(after)?;
    let open: Vec<(u64, String)> = match after {
        None => {
            club.rows(sql!("SELECT number, summary FROM tournaments WHERE is_open = 1 ORDER BY number DESC"))
                .await?
        }
        Some(_) => Vec::new(),
    };
    let sql = format!(
        "SELECT number, summary FROM tournaments WHERE is_open = 0 AND number < $1 ORDER BY number DESC LIMIT {PAGE_ITEMS}"
    );
    let past: Vec<(u64, String)> = club.rows(sql!(sql, before)).await?;
    // One may have closed between the two readings.
    let rows =
        open.iter().chain(past.iter().filter(|(number, _)| open.iter().all(|(other, _)| other != number)));
    let summaries = rows.map(|(_, summary)| from_json(summary)).collect::<Result<_, _>>()?;
    Ok(Page::new(summaries, next_page(&past, |(number, _)| number.to_string())))
}

pub(crate) fn no_such_tournament() -> Refusal {
    Refusal::new(Code::NO_SUCH_TOURNAMENT, "there is no such tournament; check its id")
}
