//! The default store: one SQLite file.

mod append;
mod file;
mod writer;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::{MatchSummary, RoomSummary};
use carom_shared::room::{RecordId, RoomCode};
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;

use self::writer::Writer;
use super::{Append, AppendError, RoomFilter, SeatToken, Store, StoreError, StoredRoom, now_unix_s};
use crate::limits::PAGE_ITEMS;
use crate::secret::SecretHash;

/// A sweep deletes this many rooms or matches in one transaction, so that shots get in between.
const SWEEP_ROWS: usize = 16;
const RELEASE: &str = "UPDATE rooms SET expires_unix_s = ?1 + keep_s, listed = listed_when_idle, queue = NULL WHERE expires_unix_s IS NULL";

#[derive(Debug)]
pub(crate) struct SqliteStore {
    reader: Arc<Mutex<Connection>>,
    writer: Writer,
    _lock: File,
}

/// Rooms that the last server had loaded are kept from now, so the outage costs them nothing.
pub(super) fn open_idle(path: &Path) -> anyhow::Result<file::Opened> {
    let opened = file::open(path)?;
    opened.writer.execute(RELEASE, [now_unix_s()])?;
    Ok(opened)
}

impl SqliteStore {
    pub(crate) fn open(path: &Path) -> anyhow::Result<Self> {
        let file::Opened { writer, reader, lock } = open_idle(path)?;
        Ok(Self { reader: Arc::new(Mutex::new(reader)), writer: Writer::spawn(writer)?, _lock: lock })
    }

    /// In one transaction, so that all of it is from the same moment.
    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let mut reader = self.reader.clone().lock_owned().await;
        let reading = tokio::task::spawn_blocking(move || read(&*reader.transaction()?));
        Ok(reading.await.map_err(|error| StoreError(error.to_string()))??)
    }

    /// Gives the number of rows changed.
    async fn execute(&self, sql: String, values: impl Params + Send + 'static) -> Result<usize, StoreError> {
        let written =
            self.writer.write(move |database| database.prepare_cached(&sql)?.execute(values).map(Ok)).await;
        written.map_err(|error| StoreError(error.to_string()))
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn append(&self, append: Append) -> Result<(), AppendError> {
        self.writer.write(move |database| append::append(database, &append)).await.map(drop)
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

    async fn room_of(&self, token: SecretHash) -> Result<Option<RoomCode>, StoreError> {
        let code = |row: &Row<'_>| Ok(row.get_ref(0)?.as_str()?.parse().map_err(FromSqlError::other)?);
        self.read(move |database| one(database, "SELECT room FROM tokens WHERE hash = ?", [token.0], code))
            .await
    }

    async fn rooms(
        &self,
        filter: RoomFilter,
        after: Option<RoomCode>,
    ) -> Result<Vec<RoomSummary>, StoreError> {
        let (condition, queue) = match filter {
            RoomFilter::All => ("?1 IS NULL", None),
            RoomFilter::Listed => ("?1 IS NULL AND listed", None),
            RoomFilter::Queue(queue) => ("queue = ?1", Some(queue)),
        };
        let sql = format!(
            "SELECT summary FROM rooms WHERE {condition} AND code > ?2 ORDER BY code LIMIT {PAGE_ITEMS}"
        );
        let after = after.map(String::from).unwrap_or_default();
        self.read(move |database| all(database, &sql, (queue, after), |row| json(row, 0))).await
    }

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

    async fn sweep(&self, now_unix_s: u64, matches_before_unix_s: u64) -> Result<(), StoreError> {
        for (table, condition, unix_s) in [
            ("rooms", "expires_unix_s <= ?", now_unix_s),
            ("matches", "ended_unix_s < ?", matches_before_unix_s),
        ] {
            let sql = format!(
                "DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE {condition} LIMIT {SWEEP_ROWS})"
            );
            while self.execute(sql.clone(), [unix_s]).await? == SWEEP_ROWS {}
        }
        Ok(())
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

fn one<T>(
    database: &Connection,
    sql: &str,
    values: impl Params,
    read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<Option<T>> {
    database.prepare_cached(sql)?.query_one(values, read).optional()
}

fn all<T>(
    database: &Connection,
    sql: &str,
    values: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    database.prepare_cached(sql)?.query_map(values, read)?.collect()
}

fn body(row: &Row<'_>) -> rusqlite::Result<Bytes> {
    row.get::<_, Vec<u8>>(0).map(Bytes::from)
}

fn numbered_match(row: &Row<'_>) -> rusqlite::Result<(u64, MatchSummary)> {
    Ok((row.get(0)?, json(row, 1)?))
}

fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(FromSqlError::other)?)
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self(error.to_string())
    }
}
