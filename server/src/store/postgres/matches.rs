//! Finished matches, in PostgreSQL. The `append` function of `1.sql` writes them.

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::MatchSummary;
use carom_shared::room::RecordId;
use sqlx::{AssertSqlSafe, query, query_as};

use super::connections::{PostgresStore, some};
use super::rows::signed;
use crate::limits::PAGE_ITEMS;
use crate::store::{MatchStore, StoreError, StoredMatch, from_json};

/// The most events of a match that one statement looks at.
const PART_EVENTS: i64 = 256;

#[async_trait]
impl MatchStore for PostgresStore {
    async fn matches(
        &self,
        with_private: bool,
        before: Option<u64>,
    ) -> Result<Vec<(u64, MatchSummary)>, StoreError> {
        let condition = if with_private { "TRUE" } else { "public" };
        let sql = format!(
            "SELECT number, summary FROM matches WHERE {condition} AND number < $1 ORDER BY number DESC LIMIT {PAGE_ITEMS}"
        );
        let rows: Vec<(i64, String)> =
            self.rows(query_as(AssertSqlSafe(sql)).bind(before.map_or(i64::MAX, signed))).await?;
        rows.iter().map(|(number, summary)| Ok((number.unsigned_abs(), from_json(summary)?))).collect()
    }

    async fn find_match(&self, id: RecordId) -> Result<Option<StoredMatch>, StoreError> {
        let sql = "
            SELECT number, summary,
                (SELECT min(seq) FROM match_events WHERE match_number = number),
                (SELECT max(seq) + 1 FROM match_events WHERE match_number = number)
            FROM matches WHERE record = $1";
        let found: Option<(i64, String, i64, i64)> =
            self.rows(query_as(sql).bind(id.to_string())).await?.pop();
        let Some((number, summary, first_seq, end_seq)) = found else { return Ok(None) };
        let [number, first_seq, end_seq] = [number, first_seq, end_seq].map(i64::unsigned_abs);
        Ok(Some(StoredMatch { number, summary: from_json(&summary)?, seqs: first_seq..end_seq }))
    }

    async fn match_events(
        &self,
        number: u64,
        first_seq: u64,
        bytes: usize,
    ) -> Result<Vec<Bytes>, StoreError> {
        let sql = "
            SELECT body FROM (
                SELECT seq, body, sum(length(body)) OVER (ORDER BY seq) - length(body) AS bytes_before
                FROM match_events WHERE match_number = $1 AND seq >= $2 AND seq < $2 + $3
            ) part WHERE bytes_before < $4 ORDER BY seq";
        let statement = query_as(sql).bind(signed(number)).bind(signed(first_seq)).bind(PART_EVENTS);
        let rows: Vec<(Vec<u8>,)> = self.rows(statement.bind(signed(bytes as u64))).await?;
        Ok(rows.into_iter().map(|(body,)| body.into()).collect())
    }

    async fn delete_match(&self, id: RecordId) -> Result<bool, StoreError> {
        Ok(self.execute(query("DELETE FROM matches WHERE record = $1").bind(id.to_string())).await? > 0)
    }

    async fn sweep_matches(&self, before_unix_s: u64) -> Result<(), StoreError> {
        let old = some("number FROM matches WHERE ended_unix_s < $1");
        self.sweep(&format!("DELETE FROM matches WHERE number {old}"), before_unix_s).await
    }
}
