//! Finished matches and their records.

use std::fmt::Debug;

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::MatchSummary;
use carom_shared::room::RecordId;

use super::error::StoreError;

/// A match gets here only as the [`MatchResult`] of an append.
#[async_trait]
pub(crate) trait MatchStore: Debug + Send + Sync {
    /// One page, newest first. Each match has the number to pass as `before` for the next page.
    ///
    /// PostgreSQL gives these numbers out before the commit, so a lower one can appear after a higher.
    /// They serve for paging back, and nothing may follow them forward as a cursor.
    async fn matches(
        &self,
        with_private: bool,
        before: Option<u64>,
    ) -> Result<Vec<(u64, MatchSummary)>, StoreError>;

    async fn record(&self, id: RecordId) -> Result<Option<(MatchSummary, Vec<Bytes>)>, StoreError>;

    /// False if there was none.
    async fn delete_match(&self, id: RecordId) -> Result<bool, StoreError>;

    /// Deletes the matches that ended before that time.
    async fn sweep_matches(&self, before_unix_s: u64) -> Result<(), StoreError>;
}

/// All that is kept of a match. It is written in the transaction of the event that ends the match, so it
/// counts exactly once. Whatever else follows from a result belongs here too.
#[derive(Debug, Clone)]
pub(crate) struct MatchResult {
    pub(crate) summary: MatchSummary,
    /// The room's events from this one on are copied, so that the record outlives the room.
    pub(crate) first_seq: u64,
    pub(crate) public: bool,
}
