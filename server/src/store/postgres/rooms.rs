//! Rooms' events, in PostgreSQL.

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::room::RoomCode;
use sqlx::{AssertSqlSafe, query};

use super::append::Fenced;
use super::connections::{PostgresStore, some};
use super::rows::signed;
use crate::clock::now_unix_s;
use crate::secret::SecretHash;
use crate::store::{Append, AppendError, RoomStore, SeatToken, StoreError, StoredRoom};

#[async_trait]
impl RoomStore for PostgresStore {
    async fn append(&self, append: Append) -> Result<(), AppendError> {
        let (node, epoch) = (self.membership.node()?, self.membership.epoch(append.room));
        self.appender.append(Fenced { append, node, epoch }).await
    }

    async fn load(&self, room: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        let (kind, snapshot, events, tokens) = self.whole_rooms.ask(room.to_string()).await?;
        let token = |(hash, player): (_, Option<i64>)| SeatToken {
            hash: SecretHash(hash),
            player: player.map(|id| id as u32),
        };
        Ok(kind.map(|kind| StoredRoom {
            kind,
            snapshot: snapshot.map(Bytes::from),
            events: events.into_iter().map(Bytes::from).collect(),
            tokens: tokens.into_iter().map(token).collect(),
        }))
    }

    async fn events_after(&self, room: RoomCode, seq: u64) -> Result<Vec<Bytes>, StoreError> {
        let (events,) = self.later_events.ask((room.to_string(), signed(seq))).await?;
        Ok(events.into_iter().map(Bytes::from).collect())
    }

    async fn release(&self, room: RoomCode) -> Result<(), StoreError> {
        self.release_at(room, self.membership.forget(room)).await
    }

    async fn delete_room(&self, room: RoomCode) -> Result<(), StoreError> {
        self.execute(query("DELETE FROM rooms WHERE code = $1").bind(room.to_string())).await.map(drop)
    }

    async fn sweep_rooms(&self, now_unix_s: u64) -> Result<(), StoreError> {
        while let Some((room, epoch)) = { self.unreleased.lock().pop() } {
            self.release_at(room, epoch).await?;
        }
        let orphans = some(
            "code FROM rooms WHERE owner IS NOT NULL AND NOT EXISTS (SELECT FROM live_nodes WHERE id = owner)",
        );
        self.sweep(&releasing(&format!("code {orphans}")).0, now_unix_s).await?;
        let expired =
            some("code FROM rooms JOIN listings ON room = code WHERE owner IS NULL AND expires_unix_s <= $1");
        self.sweep(&format!("DELETE FROM rooms WHERE code {expired}"), now_unix_s).await?;
        self.execute(query("DELETE FROM nodes WHERE lease_until < now()")).await.map(drop)
    }
}

impl PostgresStore {
    /// One that fails is tried again by the next sweep, or the room would stay this node's and never expire.
    async fn release_at(&self, room: RoomCode, epoch: i64) -> Result<(), StoreError> {
        // Without a lease the room is free already, and a sweep will start its time.
        let Ok(node) = self.membership.node() else { return Ok(()) };
        let statement =
            query(releasing("code = $2 AND epoch = $3 AND owner = $4")).bind(signed(now_unix_s()));
        let released = self.execute(statement.bind(room.to_string()).bind(epoch).bind(node)).await;
        released.map(drop).inspect_err(|_| self.unreleased.lock().push((room, epoch)))
    }
}

/// `$1` is the time, and `condition` chooses the rooms.
fn releasing(condition: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "WITH freed AS (UPDATE rooms SET owner = NULL WHERE {condition} RETURNING code)
         UPDATE listings SET expires_unix_s = coalesce(expires_unix_s, $1 + keep_s), listed = listed_when_idle, queue = NULL
         WHERE room IN (SELECT code FROM freed)"
    ))
}
