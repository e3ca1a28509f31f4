//! The result of a booked room, on its way to its tournament or to the ladder. It is written with the match's end,
//! handed over as that is counted, and deleted in the transaction that uses it, so it counts exactly once.

use carom_shared::carom::{Match, Side};
use carom_shared::club::ScoreLine;
use carom_shared::game::Game;
use carom_shared::room::{Booking, RecordId, RoomState};
use serde::{Deserialize, Serialize};

use super::Club;
use crate::store::{Statement, StoreError, from_json, sql, to_json};

/// It is a stored format.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct BookedResult {
    pub(crate) booking: Booking,
    pub(crate) record: RecordId,
    /// The side. There is none in a draw.
    pub(crate) winner: Option<u8>,
    pub(crate) sides: [ScoreLine; 2],
}

impl BookedResult {
    /// For a room whose match is decided.
    pub(crate) fn of(state: &RoomState<Match>) -> Option<Self> {
        let (booking, play) = (state.charter.booking?, state.play.as_ref()?);
        let outcome = play.game.outcome();
        let winner = outcome.winner.or(outcome.ranking.first().copied()).filter(|_| outcome.drawn.is_empty());
        Some(Self { booking, record: play.lineup.record, winner, sides: score_lines(&play.game)? })
    }

    pub(super) fn hand_over(&self) -> Statement {
        let sql = "INSERT INTO booked_results VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        sql!(sql, booker(self.booking), self.booking.call, to_json(self))
    }

    pub(crate) fn take(booking: Booking) -> Statement {
        sql!(
            "DELETE FROM booked_results WHERE tournament = $1 AND number = $2",
            booker(booking),
            booking.call
        )
    }
}

fn booker(booking: Booking) -> String {
    booking.tournament.map(String::from).unwrap_or_default()
}

/// None unless the match has two sides.
pub(crate) fn score_lines(game: &Match) -> Option<[ScoreLine; 2]> {
    let line = |side: Side| {
        filled!(ScoreLine {
            score: side.score,
            scoring_shots: side.scores_made,
            innings: side.innings,
            high_run: side.high_run
        })
    };
    <[Side; 2]>::try_from(&game.position.sides[..]).ok().map(|sides| sides.map(line))
}

impl Club {
    /// Those that wait to be taken, including every one whose match has ended by now.
    pub(crate) async fn booked_results(&self) -> Result<Vec<BookedResult>, StoreError> {
        while !self.count_results().await? {}
        let rows: Vec<(String,)> =
            self.rows(sql!("SELECT result FROM booked_results ORDER BY tournament, number")).await?;
        // One that cannot be read holds up no other.
        Ok(rows.iter().filter_map(|(result,)| from_json(result).ok()).collect())
    }
}
