//! Gathering the writes of many rooms, so that they share one commit.

use tokio::sync::{mpsc, oneshot};

use super::error::{AppendError, StoreError};
use crate::pace;

const QUEUE_WRITES: usize = 4096;
const BATCH_WRITES: usize = 512;

/// How many rows a write changed, or why it changed none.
pub(super) type Written = Result<usize, AppendError>;
type Waiting<W> = (W, oneshot::Sender<Written>);

/// The rooms' end, and the writer's.
pub(super) fn queue<W>() -> (WriteQueue<W>, Batches<W>) {
    let (sender, receiver) = mpsc::channel(QUEUE_WRITES);
    (WriteQueue(sender), Batches(receiver))
}

#[derive(Debug)]
pub(super) struct WriteQueue<W>(mpsc::Sender<Waiting<W>>);

impl<W> WriteQueue<W> {
    pub(super) async fn write(&self, write: W) -> Written {
        let (reply, written) = oneshot::channel();
        let stopped = || "the database's writer has stopped".to_owned();
        self.0.send((write, reply)).await.map_err(|_| StoreError(stopped()))?;
        written.await.map_err(|_| AppendError::InDoubt(stopped()))?
    }
}

pub(super) struct Batches<W>(mpsc::Receiver<Waiting<W>>);

impl<W> Batches<W> {
    /// None once the queue has been dropped.
    pub(super) async fn next(&mut self) -> Option<(Vec<W>, Replies)> {
        let first = self.0.recv().await?;
        let gathering = pace::gathering(1 + self.0.len());
        if !gathering.is_zero() {
            tokio::time::sleep(gathering).await;
        }
        Some(self.with_the_rest(first))
    }

    /// The same, for a thread outside the runtime.
    pub(super) fn blocking_next(&mut self) -> Option<(Vec<W>, Replies)> {
        let first = self.0.blocking_recv()?;
        std::thread::sleep(pace::gathering(1 + self.0.len()));
        Some(self.with_the_rest(first))
    }

    fn with_the_rest(&mut self, first: Waiting<W>) -> (Vec<W>, Replies) {
        let rest = std::iter::from_fn(|| self.0.try_recv().ok());
        let (writes, replies) = std::iter::once(first).chain(rest).take(BATCH_WRITES).unzip();
        (writes, Replies(replies))
    }
}

pub(super) struct Replies(Vec<oneshot::Sender<Written>>);

impl Replies {
    /// Takes each write's result in order, or the error that they all share.
    pub(super) fn send(self, results: Result<Vec<Written>, AppendError>) {
        let results = results.unwrap_or_else(|error| vec![Err(error); self.0.len()]);
        self.0.into_iter().zip(results).for_each(|(reply, written)| drop(reply.send(written)));
        pace::wake_for_answers();
        metrics::counter!("carom_store_commits_total").increment(1);
    }
}
