//! The one thread that writes. Whatever is waiting goes into one transaction and one sync.

use std::thread::JoinHandle;

use rusqlite::{Connection, ErrorCode, TransactionBehavior, ffi};
use tokio::sync::{mpsc, oneshot};

use crate::pace;
use crate::store::{AppendError, StoreError};

const QUEUE_WRITES: usize = 4096;
const BATCH_WRITES: usize = 512;

/// How many rows a write changed, or why it changed none.
pub(super) type Written = Result<usize, AppendError>;
/// An outer error fails the whole batch, so a write refuses before it has changed anything.
type Write = Box<dyn FnOnce(&Connection) -> rusqlite::Result<Written> + Send>;

#[derive(Debug)]
pub(super) struct Writer {
    queue: mpsc::Sender<(Write, oneshot::Sender<Written>)>,
    /// Dropped after the queue, which is what ends the thread.
    _thread: Joined,
}

#[derive(Debug)]
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl Writer {
    pub(super) fn spawn(database: Connection) -> std::io::Result<Self> {
        let (queue, waiting) = mpsc::channel(QUEUE_WRITES);
        let thread =
            std::thread::Builder::new().name("sqlite".to_owned()).spawn(|| run(database, waiting))?;
        Ok(Self { queue, _thread: Joined(Some(thread)) })
    }

    pub(super) async fn write(
        &self,
        write: impl FnOnce(&Connection) -> rusqlite::Result<Written> + Send + 'static,
    ) -> Written {
        let (reply, written) = oneshot::channel();
        let stopped = || "the database's writer has stopped".to_owned();
        self.queue.send((Box::new(write), reply)).await.map_err(|_| StoreError(stopped()))?;
        written.await.map_err(|_| AppendError::InDoubt(stopped()))?
    }
}

fn run(mut database: Connection, mut waiting: mpsc::Receiver<(Write, oneshot::Sender<Written>)>) {
    let mut batch = Vec::new();
    while waiting.blocking_recv_many(&mut batch, BATCH_WRITES) > 0 {
        std::thread::sleep(pace::gathering(batch.len()));
        batch.extend(std::iter::from_fn(|| waiting.try_recv().ok()).take(BATCH_WRITES - batch.len()));
        let count = batch.len();
        let (writes, replies): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
        let results = commit(&mut database, writes).unwrap_or_else(|error| vec![Err(error); count]);
        replies.into_iter().zip(results).for_each(|(reply, written)| drop(reply.send(written)));
        pace::wake_for_answers();
        metrics::counter!("carom_store_commits_total").increment(1);
    }
}

fn commit(database: &mut Connection, writes: Vec<Write>) -> Result<Vec<Written>, AppendError> {
    let transaction =
        database.transaction_with_behavior(TransactionBehavior::Immediate).map_err(StoreError::from)?;
    let results: rusqlite::Result<Vec<Written>> =
        writes.into_iter().map(|write| write(&transaction)).collect();
    let results = results.map_err(StoreError::from)?;
    transaction.commit().map_err(|error| match error.sqlite_error() {
        // The frame that marks a commit is written last, so a failed write leaves none. A failed sync may.
        Some(cause)
            if cause.code == ErrorCode::DiskFull || cause.extended_code == ffi::SQLITE_IOERR_WRITE =>
        {
            AppendError::Failed(error.into())
        }
        _ => AppendError::InDoubt(error.to_string()),
    })?;
    Ok(results)
}
