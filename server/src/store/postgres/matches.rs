//! Finished matches, in PostgreSQL. The `append` function of `1.sql` writes them.

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::MatchSummary;
use carom_shared::room::RecordId;
use sqlx::{AssertSqlSafe, query, query_as};

use super::connections::{PostgresStore, some};
use super::rows::{read_json, signed};
use crate::limits::PAGE_ITEMS;
use crate::store::{MatchStore, StoreError};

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
        rows.iter().map(|(number, summary)| Ok((number.unsigned_abs(), read_json(summary)?))).collect()
    }

    async fn record(&self, id: RecordId) -> Result<Option<(MatchSummary, Vec<Bytes>)>, StoreError> {
        let sql = "SELECT summary, ARRAY(SELECT body FROM match_events WHERE match_number = number ORDER BY seq) FROM matches WHERE record = $1";
        let found: Option<(String, Vec<Vec<u8>>)> =
            self.rows(query_as(sql).bind(id.to_string())).await?.pop();
        found
            .map(|(summary, events)| {
                Ok((read_json(&summary)?, events.into_iter().map(Bytes::from).collect()))
            })
            .transpose()
    }

    async fn delete_match(&self, id: RecordId) -> Result<bool, StoreError> {
        Ok(self.execute(query("DELETE FROM matches WHERE record = $1").bind(id.to_string())).await? > 0)
    }

    async fn sweep_matches(&self, before_unix_s: u64) -> Result<(), StoreError> {
        let old = some("number FROM matches WHERE ended_unix_s < $1");
        self.sweep(&format!("DELETE FROM matches WHERE number {old}"), before_unix_s).await
    }
}
