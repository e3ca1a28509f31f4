//! Finished matches, in SQLite.

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::MatchSummary;
use carom_shared::room::RecordId;
use rusqlite::{Connection, Row, params};

use super::connections::SqliteStore;
use super::rows::{all, body, from_json, one, to_json};
use crate::limits::PAGE_ITEMS;
use crate::store::{MatchResult, MatchStore, StoreError};

#[async_trait]
impl MatchStore for SqliteStore {
    async fn matches(
        &self,
        with_private: bool,
        before: Option<u64>,
    ) -> Result<Vec<(u64, MatchSummary)>, StoreError> {
        let condition = if with_private { "TRUE" } else { "public" };
        let sql = format!(
            "SELECT number, summary FROM matches WHERE {condition} AND number < ? ORDER BY number DESC LIMIT {PAGE_ITEMS}"
        );
        let before = before.and_then(|number| i64::try_from(number).ok()).unwrap_or(i64::MAX);
        self.read(move |database| all(database, &sql, [before], numbered_match)).await
    }

    async fn record(&self, id: RecordId) -> Result<Option<(MatchSummary, Vec<Bytes>)>, StoreError> {
        self.read(move |database| {
            let found = one(
                database,
                "SELECT number, summary FROM matches WHERE record = ?",
                [id.to_string()],
                numbered_match,
            )?;
            let sql = "SELECT body FROM match_events WHERE match_number = ? ORDER BY seq";
            found.map(|(number, summary)| Ok((summary, all(database, sql, [number], body)?))).transpose()
        })
        .await
    }

    async fn delete_match(&self, id: RecordId) -> Result<bool, StoreError> {
        Ok(self.execute("DELETE FROM matches WHERE record = ?".to_owned(), [id.to_string()]).await? > 0)
    }

    async fn sweep_matches(&self, before_unix_s: u64) -> Result<(), StoreError> {
        self.sweep("matches", "ended_unix_s < ?", before_unix_s).await
    }
}

/// Part of the append that ends the match.
pub(super) fn keep_result(
    database: &Connection,
    room: &str,
    result: &MatchResult,
) -> rusqlite::Result<usize> {
    let MatchResult { summary, first_seq, public } = result;
    let sql = "INSERT INTO matches (record, public, ended_unix_s, summary) VALUES (?, ?, ?, ?)";
    let number = database.prepare_cached(sql)?.insert(params![
        summary.record.to_string(),
        public,
        summary.ended_unix_s,
        to_json(summary)?
    ])?;
    let sql = "INSERT INTO match_events (match_number, seq, body) SELECT ?, seq, body FROM events WHERE room = ? AND seq >= ?";
    database.prepare_cached(sql)?.execute(params![number, room, first_seq])
}

fn numbered_match(row: &Row<'_>) -> rusqlite::Result<(u64, MatchSummary)> {
    Ok((row.get(0)?, from_json(row, 1)?))
}
