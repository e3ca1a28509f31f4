//! Gathering the writes of many rooms, so that they share one commit.

use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use super::error::{AppendError, StoreError};
use crate::pace;

const QUEUE_WRITES: usize = 4096;
const BATCH_WRITES: usize = 512;
/// A batch of this many is cheap enough as it is.
const AMPLE_WRITES: usize = 64;

/// How many rows a write changed, or why it changed none.
pub(super) type Written = Result<usize, AppendError>;
type Waiting<W> = (W, oneshot::Sender<Written>);

/// The rooms' end, and the writer's. While it is busy, the writer begins a commit at most once in `spacing`,
/// since a commit costs as much as several shots.
pub(super) fn queue<W>(spacing: Duration) -> (WriteQueue<W>, Batches<W>) {
    let (sender, receiver) = mpsc::channel(QUEUE_WRITES);
    (WriteQueue(sender), Batches { receiver, spacing, last_began: Instant::now() })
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

pub(super) struct Batches<W> {
    receiver: mpsc::Receiver<Waiting<W>>,
    spacing: Duration,
    last_began: Instant,
}

impl<W> Batches<W> {
    /// None once the queue has been dropped.
    pub(super) async fn next(&mut self) -> Option<(Vec<W>, Replies)> {
        if let Some(gathering) = self.gathering(pace::is_busy()) {
            tokio::time::sleep(gathering).await;
        }
        let first = self.receiver.recv().await?;
        Some(self.with_the_rest(first))
    }

    /// The same, for a thread outside the runtime.
    pub(super) fn blocking_next(&mut self) -> Option<(Vec<W>, Replies)> {
        self.gathering(pace::is_busy()).into_iter().for_each(std::thread::sleep);
        let first = self.receiver.blocking_recv()?;
        Some(self.with_the_rest(first))
    }

    /// How long to wait for more writes to share the next commit.
    fn gathering(&self, is_busy: bool) -> Option<Duration> {
        let rest = self.spacing.checked_sub(self.last_began.elapsed());
        (is_busy && self.receiver.len() < AMPLE_WRITES).then_some(rest?)
    }

    fn with_the_rest(&mut self, first: Waiting<W>) -> (Vec<W>, Replies) {
        self.last_began = Instant::now();
        let rest = std::iter::from_fn(|| self.receiver.try_recv().ok());
        let (writes, replies): (Vec<W>, _) = std::iter::once(first).chain(rest).take(BATCH_WRITES).unzip();
        (writes, Replies(replies))
    }
}

pub(super) struct Replies(Vec<oneshot::Sender<Written>>);

impl Replies {
    /// Takes each write's result in order, or the error that they all share.
    pub(super) fn send(self, results: Result<Vec<Written>, AppendError>) {
        let results = results.unwrap_or_else(|error| vec![Err(error); self.0.len()]);
        self.0.into_iter().zip(results).for_each(|(reply, written)| drop(reply.send(written)));
        metrics::counter!("carom_store_commits_total").increment(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_busy_store_with_few_writes_waits_for_more() {
        let spacing = Duration::from_secs(3600);
        let (writes, batches) = queue(spacing);
        assert_eq!(batches.gathering(false), None);
        assert!(batches.gathering(true).is_some_and(|wait| wait <= spacing));

        (0..AMPLE_WRITES).for_each(|write| writes.0.try_send((write, oneshot::channel().0)).unwrap());
        assert_eq!(batches.gathering(true), None);
    }
}
