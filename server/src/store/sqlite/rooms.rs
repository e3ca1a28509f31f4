//! Rooms' events, in SQLite.

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::room::RoomCode;
use rusqlite::{Connection, Row, params};

use super::append;
use super::connections::SqliteStore;
use super::file::RELEASE;
use super::rows::{all, body, one};
use crate::clock::now_unix_s;
use crate::secret::SecretHash;
use crate::store::{Append, AppendError, RoomStore, SeatToken, StoreError, StoredRoom};

#[async_trait]
impl RoomStore for SqliteStore {
    async fn append(&self, append: Append) -> Result<(), AppendError> {
        self.write(move |database| append::append(database, &append)).await.map(drop)
    }

    async fn load(&self, room: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        self.read(move |database| {
            let sql = "SELECT kind, seq, state FROM rooms LEFT JOIN snapshots ON room = code WHERE code = ?";
            let found = one(database, sql, [room.as_str()], |row| {
                <(String, Option<u64>, Option<Vec<u8>>)>::try_from(row)
            })?;
            let Some((kind, seq, snapshot)) = found else { return Ok(None) };
            let token = |row: &Row<'_>| Ok(SeatToken { hash: SecretHash(row.get(0)?), player: row.get(1)? });
            let tokens =
                all(database, "SELECT hash, player FROM tokens WHERE room = ?", [room.as_str()], token)?;
            let events = events_after(database, room, seq.unwrap_or(0))?;
            Ok(Some(StoredRoom { kind, snapshot: snapshot.map(Bytes::from), events, tokens }))
        })
        .await
    }

    async fn events_after(&self, room: RoomCode, seq: u64) -> Result<Vec<Bytes>, StoreError> {
        self.read(move |database| events_after(database, room, seq)).await
    }

    async fn release(&self, room: RoomCode) -> Result<(), StoreError> {
        self.execute(format!("{RELEASE} AND code = ?2"), (now_unix_s(), room.to_string())).await.map(drop)
    }

    async fn delete_room(&self, room: RoomCode) -> Result<(), StoreError> {
        self.execute("DELETE FROM rooms WHERE code = ?".to_owned(), [room.to_string()]).await.map(drop)
    }

    async fn sweep_rooms(&self, now_unix_s: u64) -> Result<(), StoreError> {
        self.sweep("rooms", "expires_unix_s <= ?", now_unix_s).await
    }
}

fn events_after(database: &Connection, room: RoomCode, seq: u64) -> rusqlite::Result<Vec<Bytes>> {
    all(
        database,
        "SELECT body FROM events WHERE room = ? AND seq > ? ORDER BY seq",
        params![room.as_str(), seq],
        body,
    )
}
