//! The way from a room to one client: a bounded queue that the room never waits on.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use carom_shared::protocol::{Code, Encoding, Refusal};
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::limits;

/// A tokio channel would cost each socket about 2 KiB more, and cannot say why it was closed.
#[derive(Debug, Clone)]
pub(crate) struct Link(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    encoding: Encoding,
    outbox: Mutex<Outbox>,
    changed: Notify,
}

#[derive(Debug, Default)]
struct Outbox {
    frames: VecDeque<Bytes>,
    closed: Option<Box<Refusal>>,
}

impl Link {
    pub(crate) fn new(encoding: Encoding) -> Self {
        Self(Arc::new(Shared { encoding, outbox: Mutex::default(), changed: Notify::new() }))
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.0.encoding
    }

    /// Queues what the client must not miss. If it is too far behind for that, it is dropped.
    pub(crate) fn send(&self, frame: Bytes) {
        if !self.push(frame, limits::OUTBOX_MESSAGES) {
            self.close(
                Refusal::new(Code::TOO_SLOW, "you have fallen too far behind").retry_after(limits::RETRY_MS),
            );
            self.0.outbox.lock().frames = VecDeque::new();
        }
    }

    /// Queues what a slow client can do without.
    pub(crate) fn offer(&self, frame: Bytes) {
        self.push(frame, limits::OUTBOX_SIGNALS);
    }

    /// What is queued is still sent. The first reason stands.
    pub(crate) fn close(&self, reason: Refusal) {
        self.0.outbox.lock().closed.get_or_insert_with(|| Box::new(reason));
        self.0.changed.notify_one();
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.0.outbox.lock().closed.is_some()
    }

    /// The next frame, or why there will be no more. Cancel-safe.
    pub(crate) async fn next(&self) -> Result<Bytes, Refusal> {
        loop {
            if let Some(next) = self.try_next() {
                return next;
            }
            self.0.changed.notified().await;
        }
    }

    pub(crate) fn try_next(&self) -> Option<Result<Bytes, Refusal>> {
        let mut outbox = self.0.outbox.lock();
        outbox.frames.pop_front().map(Ok).or_else(|| outbox.closed.as_deref().cloned().map(Err))
    }

    /// False if the queue is full.
    fn push(&self, frame: Bytes, most: usize) -> bool {
        let mut outbox = self.0.outbox.lock();
        let has_room = outbox.frames.len() < most;
        if has_room && outbox.closed.is_none() {
            outbox.frames.push_back(frame);
            drop(outbox);
            self.0.changed.notify_one();
        }
        has_room
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
