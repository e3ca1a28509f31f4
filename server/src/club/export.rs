//! A member's whole history as CSV, a part at a time.

use std::time::{Duration, SystemTime};

use carom_shared::club::MemberId;
use carom_shared::protocol::Refusal;

use super::Club;
use super::ledger::Entry;
use super::result::MembersResult;
use crate::spreadsheet::{as_text, csv_of};
use crate::store::{StoreError, from_json, sql};

const ROWS_PER_PART: usize = 200;
const COLUMNS: [&str; 15] = [
    "ended_utc",
    "game",
    "result",
    "partners",
    "opponents",
    "target",
    "scoring_shots",
    "misses",
    "innings",
    "high_run",
    "rated",
    "rating_after",
    "by_program",
    "private",
    "record",
];

impl Club {
    /// The part that follows match `after`, and the `after` of the next part if there is one. The first follows 0.
    pub(crate) async fn export(
        &self,
        member: MemberId,
        after: u64,
    ) -> Result<(Vec<u8>, Option<u64>), Refusal> {
        self.catch_up().await;
        let sql = format!(
            "SELECT own.number, change, (SELECT result FROM played WHERE played.number = own.number) FROM member_matches own
             WHERE member = $1 AND own.number > $2 ORDER BY own.number LIMIT {ROWS_PER_PART}"
        );
        let rows: Vec<(u64, String, String)> = self.rows(sql!(sql, member, after)).await?;
        let lines = rows.iter().map(|(_, entry, result)| Ok(fields(&from_json(entry)?, &from_json(result)?)));
        let csv = csv_of((after == 0).then_some(COLUMNS), lines.collect::<Result<Vec<_>, StoreError>>()?);
        Ok((csv, rows.get(ROWS_PER_PART - 1).map(|(number, ..)| *number)))
    }
}

fn fields(entry: &Entry, result: &MembersResult) -> [String; COLUMNS.len()] {
    let (summary, shots) = (&result.summary, entry.shots);
    let side = summary.seating.side_of(entry.seat);
    let names = |are_partners: bool| {
        let others = summary.players.iter().filter(|other| {
            other.seat != entry.seat && (summary.seating.side_of(other.seat) == side) == are_partners
        });
        as_text(&others.map(|other| other.name.as_str()).collect::<Vec<_>>().join(" + "))
    };
    let outcome = match summary.outcome.winner {
        Some(winner) if winner == side => "won",
        None if summary.outcome.drawn.contains(&side) => "drawn",
        _ => "lost",
    };
    let ended = SystemTime::UNIX_EPOCH + Duration::from_secs(entry.ended_unix_s);
    [
        humantime::format_rfc3339_seconds(ended).to_string(),
        entry.game.clone(),
        outcome.to_owned(),
        names(true),
        names(false),
        summary.players[usize::from(entry.seat)].setup["target"]
            .as_u64()
            .map(|target| target.to_string())
            .unwrap_or_default(),
        shots.scoring_shots.to_string(),
        shots.misses.to_string(),
        shots.innings.to_string(),
        shots.high_run.to_string(),
        summary.rated.to_string(),
        entry.after.rating.map(|it| format!("{:.0}", it.rating)).unwrap_or_default(),
        entry.by_program.to_string(),
        (!result.is_public).to_string(),
        summary.record.to_string(),
    ]
}
