//! The connections to a SQLite file: one that writes, and a few that read.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use parking_lot::Mutex;
use rusqlite::{Connection, Params};
use tokio::sync::{Semaphore, oneshot};

use super::file;
use super::watch::Watch;
use super::writer::Writer;
use crate::limits::{ERRANDS, FAILURE_TIME};
use crate::store::batch::Written;
use crate::store::{Health, StoreError};

/// Some are always left for hellos.
const READERS: usize = ERRANDS + 2;
/// A sweep deletes this many rooms or matches in one transaction, so that shots get in between.
const SWEEP_ROWS: usize = 16;

type Read = Box<dyn FnMut(&Connection) -> rusqlite::Result<()> + Send>;

#[derive(Debug)]
pub(in crate::store) struct SqliteStore {
    /// The one used last is on top, so that a quiet server fills only one connection's cache.
    idle_readers: Arc<Mutex<Vec<Connection>>>,
    free_readers: Arc<Semaphore>,
    failed_read: Arc<Mutex<Option<FailedRead>>>,
    writer: Writer,
    _lock: File,
}

/// The last read that failed. It is tried again, since a damaged page shows only to whoever reads it.
struct FailedRead {
    read: Read,
    at: Instant,
}

impl std::fmt::Debug for FailedRead {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("FailedRead(..)")
    }
}

#[async_trait]
impl Health for SqliteStore {
    async fn check(&self) -> Result<(), StoreError> {
        self.writer.check_files().await?;
        let failed = self.failed_read.lock().take().filter(|failed| failed.at.elapsed() < FAILURE_TIME);
        let Some(FailedRead { read, at }) = failed else { return Ok(()) };
        self.run_read(read, at).await
    }
}

impl SqliteStore {
    pub(in crate::store) fn open(path: &Path) -> anyhow::Result<Self> {
        let file::Opened { writer, path, lock } = file::open(path)?;
        let readers = (0..READERS).map(|_| open_reader(&path)).collect::<Result<_, _>>()?;
        Ok(Self {
            idle_readers: Arc::new(Mutex::new(readers)),
            free_readers: Arc::new(Semaphore::new(READERS)),
            failed_read: Arc::default(),
            writer: Writer::spawn(writer, Watch::new(&path)?)?,
            _lock: lock,
        })
    }

    /// Reads in one transaction, so that all of it is from the same moment.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        read: impl Fn(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (found, has_found) = oneshot::channel();
        let mut found = Some(found);
        let read: Read = Box::new(move |database| {
            read(database).map(|value| drop(found.take().map(|found| found.send(value))))
        });
        self.run_read(read, Instant::now()).await?;
        has_found.await.map_err(|error| StoreError(error.to_string()))
    }

    /// Not generic, so that it is compiled once and not for each statement.
    async fn run_read(&self, mut read: Read, asked_at: Instant) -> Result<(), StoreError> {
        let turn = self.free_readers.clone().acquire_owned().await.expect("the semaphore is never closed");
        let (idle, failed_read) = (self.idle_readers.clone(), self.failed_read.clone());
        // It runs to its end even if the caller stops waiting, so the connection always comes back.
        let reading = tokio::task::spawn_blocking(move || {
            let mut reader = idle.lock().pop().ok_or_else(|| StoreError("a reader was lost".to_owned()))?;
            let done = reader.transaction().and_then(|transaction| read(&transaction));
            idle.lock().push(reader);
            drop(turn);
            if done.is_err() {
                *failed_read.lock() = Some(FailedRead { read, at: asked_at });
            }
            Ok(done?)
        });
        reading.await.map_err(|error| StoreError(error.to_string()))?
    }

    /// `write` may be run a second time, after the first has been rolled back.
    pub(super) async fn write(
        &self,
        write: impl Fn(&Connection) -> rusqlite::Result<Written> + Send + 'static,
    ) -> Written {
        self.writer.queue.write(Box::new(write)).await
    }

    /// Gives the number of rows changed.
    pub(super) async fn execute(
        &self,
        sql: String,
        values: impl Params + Clone + Send + 'static,
    ) -> Result<usize, StoreError> {
        let written =
            self.write(move |database| database.prepare_cached(&sql)?.execute(values.clone()).map(Ok)).await;
        written.map_err(|error| StoreError(error.to_string()))
    }

    /// Deletes the rows that meet `condition`, whose one parameter is `unix_s`.
    pub(super) async fn sweep(&self, table: &str, condition: &str, unix_s: u64) -> Result<(), StoreError> {
        let sql = format!(
            "DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE {condition} LIMIT {SWEEP_ROWS})"
        );
        while self.execute(sql.clone(), [unix_s]).await? == SWEEP_ROWS {}
        Ok(())
    }
}

/// It reads at once, so that it opens the same log as the writer and can never make another.
pub(super) fn open_reader(path: &Path) -> rusqlite::Result<Connection> {
    let reader = Connection::open(path)?;
    reader.set_prepared_statement_cache_capacity(file::CACHED_STATEMENTS);
    reader.pragma_update(None, "cache_size", -file::CACHE_KIB)?;
    reader.pragma_query(None, "schema_version", |_| Ok(())).map(|()| reader)
}
