//! Finding rooms, in PostgreSQL.

use async_trait::async_trait;
use carom_shared::club::MemberId;
use carom_shared::protocol::RoomSummary;
use carom_shared::room::RoomCode;
use sqlx::{AssertSqlSafe, query_as};

use super::connections::PostgresStore;
use super::rows::signed;
use crate::limits::PAGE_ITEMS;
use crate::secret::SecretHash;
use crate::store::{Directory, RoomFilter, StoreError, from_json};

#[async_trait]
impl Directory for PostgresStore {
    async fn room_of(&self, token: SecretHash) -> Result<Option<RoomCode>, StoreError> {
        let found: Option<(String,)> =
            self.rows(query_as("SELECT room FROM tokens WHERE hash = $1").bind(token.0)).await?.pop();
        found.map(|(room,)| room.parse()).transpose().map_err(StoreError::unreadable)
    }

    async fn listed_room(&self, code: RoomCode) -> Result<Option<RoomSummary>, StoreError> {
        let statement = query_as("SELECT summary FROM listings WHERE room = $1 AND listed");
        let found: Option<(String,)> = self.rows(statement.bind(code.to_string())).await?.pop();
        found.map(|(summary,)| from_json(&summary)).transpose()
    }

    async fn rooms_of(&self, member: MemberId) -> Result<Vec<RoomSummary>, StoreError> {
        let sql = format!(
            "SELECT summary FROM member_seats JOIN listings USING (room) WHERE member = $1 ORDER BY room LIMIT {PAGE_ITEMS}"
        );
        let statement = query_as(AssertSqlSafe(sql)).bind(signed(member));
        self.rows::<(String,)>(statement).await?.iter().map(|(summary,)| from_json(summary)).collect()
    }

    async fn rooms(
        &self,
        filter: RoomFilter,
        after: Option<RoomCode>,
    ) -> Result<Vec<RoomSummary>, StoreError> {
        let (condition, queue) = match filter {
            RoomFilter::All => ("$1 IS NULL", None),
            RoomFilter::Listed => ("$1 IS NULL AND listed", None),
            RoomFilter::Queueing => ("$1 IS NULL AND queue IS NOT NULL", None),
            RoomFilter::Queue(queue) => ("queue = $1", Some(queue)),
        };
        let sql = format!(
            "SELECT summary FROM listings WHERE {condition} AND room > $2 ORDER BY room LIMIT {PAGE_ITEMS}"
        );
        let statement =
            query_as(AssertSqlSafe(sql)).bind(queue).bind(after.map(String::from).unwrap_or_default());
        self.rows::<(String,)>(statement).await?.iter().map(|(summary,)| from_json(summary)).collect()
    }
}
