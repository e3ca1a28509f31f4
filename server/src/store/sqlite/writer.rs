//! The one thread that writes. Whatever is waiting goes into one transaction and one sync.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior, ffi};

use super::watch::Watch;
use crate::store::batch::{self, WriteQueue, Written};
use crate::store::{AppendError, StoreError};

const COMMIT_SPACING: Duration = Duration::from_millis(2);

/// It gives an inner error to refuse, which it must do before it has changed anything.
type Write = Box<dyn Fn(&Connection) -> rusqlite::Result<Written> + Send>;

pub(super) struct Writer {
    pub(super) queue: WriteQueue<Write>,
    pen: Arc<Mutex<Pen>>,
    /// Dropped after the queue, which is what ends the thread.
    _thread: Joined,
}

struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl Writer {
    pub(super) fn spawn(database: Connection, watch: Watch) -> std::io::Result<Self> {
        let ((queue, mut batches), pen) =
            (batch::queue(COMMIT_SPACING), Arc::new(Mutex::new(Pen { database, watch })));
        let shared = pen.clone();
        let thread = std::thread::Builder::new().name("sqlite".to_owned()).spawn(move || {
            while let Some((writes, replies)) = batches.blocking_next() {
                replies.send(shared.lock().commit(&writes));
            }
        })?;
        Ok(Self { queue, pen, _thread: Joined(Some(thread)) })
    }

    /// Checks the database's files between two commits.
    pub(super) async fn check_files(&self) -> Result<(), StoreError> {
        let pen = self.pen.clone();
        let checking = tokio::task::spawn_blocking(move || pen.lock().check_files());
        checking.await.map_err(|error| StoreError(error.to_string()))?
    }
}

/// The connection that writes, and the watch on its files.
struct Pen {
    database: Connection,
    watch: Watch,
}

impl Pen {
    fn commit(&mut self, writes: &[Write]) -> Result<Vec<Written>, AppendError> {
        self.check_files()?;
        let results = commit(&mut self.database, writes)?;
        // A file that goes during the commit might as well have gone just after it, so the next check will do.
        self.watch.follow_commit().map_err(|error| AppendError::InDoubt(error.0))?;
        Ok(results)
    }

    fn check_files(&mut self) -> Result<(), StoreError> {
        self.watch.check(&self.database)
    }
}

impl std::fmt::Debug for Writer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Writer(..)")
    }
}

/// A savepoint for each write would make every shot dearer, so they are used only after one has failed.
fn commit(database: &mut Connection, writes: &[Write]) -> Result<Vec<Written>, AppendError> {
    let transaction = begin(database)?;
    if let Ok(results) = writes.iter().map(|write| write(&transaction)).collect() {
        return finish(transaction).map(|()| results);
    }
    drop(transaction);
    let mut transaction = begin(database)?;
    let results: Result<_, _> = writes.iter().map(|write| write_alone(&mut transaction, write)).collect();
    let results = results.map_err(StoreError::from)?;
    finish(transaction).map(|()| results)
}

/// An outer error means that SQLite has given up the whole transaction, as it may on a full disk.
fn write_alone(transaction: &mut Transaction<'_>, write: &Write) -> rusqlite::Result<Written> {
    let savepoint = transaction.savepoint()?;
    match write(&savepoint) {
        Ok(written) => savepoint.commit().map(|()| written),
        Err(error) if savepoint.is_autocommit() => Err(error),
        Err(error) => savepoint.finish().map(|()| Err(StoreError::from(error).into())),
    }
}

fn begin(database: &mut Connection) -> Result<Transaction<'_>, StoreError> {
    Ok(database.transaction_with_behavior(TransactionBehavior::Immediate)?)
}

fn finish(transaction: Transaction<'_>) -> Result<(), AppendError> {
    transaction.commit().map_err(|error| match error.sqlite_error() {
        // The frame that marks a commit is written last, so a failed write leaves none. A failed sync may.
        Some(cause)
            if cause.code == ErrorCode::DiskFull || cause.extended_code == ffi::SQLITE_IOERR_WRITE =>
        {
            AppendError::Failed(error.into())
        }
        _ => AppendError::InDoubt(error.to_string()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_write_is_undone_and_the_rest_of_its_batch_is_kept() {
        let mut database = Connection::open_in_memory().unwrap();
        database.execute_batch("CREATE TABLE seats (seat INTEGER UNIQUE)").unwrap();
        let writes = [[1, 2], [3, 1], [4, 5]].map(|seats| -> Write {
            Box::new(move |database| {
                seats
                    .iter()
                    .map(|seat| database.execute("INSERT INTO seats VALUES (?)", [seat]))
                    .sum::<Result<_, _>>()
                    .map(Ok)
            })
        });
        let results = commit(&mut database, &writes).unwrap();
        assert!(matches!(results[..], [Ok(2), Err(AppendError::Failed(_)), Ok(2)]), "{results:?}");
        let kept =
            database.query_one("SELECT group_concat(seat) FROM seats", [], |row| row.get::<_, String>(0));
        assert_eq!(kept.unwrap(), "1,2,4,5");
    }
}
