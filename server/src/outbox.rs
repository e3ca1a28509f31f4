//! The way from a room to one client: a bounded queue that the room never waits on.

use std::borrow::Borrow;
use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use carom_shared::protocol::{Code, Encoding, Refusal};
use parking_lot::Mutex;
use tokio::sync::mpsc;

use crate::bypass::Bypass;
use crate::limits;

/// A socket that takes a frame from any task, without waiting.
pub(crate) trait Outlet: std::fmt::Debug + Send + Sync {
    /// False if it has yet to finish an earlier one.
    fn try_write(&self, frame: &[u8]) -> bool;
}

/// A tokio channel would cost each socket about 2 KiB more, and cannot say why it was closed.
#[derive(Debug, Clone)]
pub(crate) struct Outbox(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    encoding: Encoding,
    queue: Mutex<Queue>,
    bypass: Bypass,
}

#[derive(Debug, Default)]
struct Queue {
    frames: VecDeque<Bytes>,
    ends_in_signal: bool,
    /// The reader, while it has dealt with every frame and waits for another. Only then may one go past it.
    waiting: Option<Waker>,
    outlet: Option<Arc<dyn Outlet>>,
    closed: Option<Box<Refusal>>,
    /// Where the client's own messages go once quick match has moved it. It is kept here because the socket
    /// and each room that the client has been in all hold the outbox.
    onward: Option<mpsc::Sender<Bytes>>,
    has_hung_up: bool,
}

impl Outbox {
    pub(crate) fn new(encoding: Encoding) -> Self {
        Self(Arc::new(Shared { encoding, queue: Mutex::default(), bypass: Bypass::default() }))
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.0.encoding
    }

    pub(crate) fn bypass(&self) -> &Bypass {
        &self.0.bypass
    }

    /// Until the client hangs up, a frame is queued only if it cannot be written here at once.
    pub(crate) fn set_outlet(&self, outlet: Arc<dyn Outlet>) {
        self.0.queue.lock().outlet = Some(outlet);
    }

    /// Queues what the client must not miss. If it is too far behind for that, it is dropped.
    pub(crate) fn send(&self, frame: impl Borrow<Bytes>) {
        if !self.0.queue.lock().push(frame.borrow(), limits::OUTBOX_MESSAGES) {
            self.close(
                Refusal::new(Code::TOO_SLOW, "you have fallen too far behind").retry_after(limits::RETRY_MS),
            );
            self.0.queue.lock().frames = VecDeque::new();
        }
    }

    /// Queues what a slow client can do without.
    pub(crate) fn offer(&self, frame: impl Borrow<Bytes>) {
        self.0.queue.lock().push(frame.borrow(), limits::OUTBOX_SIGNALS);
    }

    /// The same for a signal, which takes the place of one that is last in the queue.
    pub(crate) fn offer_signal(&self, frame: impl Borrow<Bytes>) {
        let mut queue = self.0.queue.lock();
        if queue.ends_in_signal && queue.closed.is_none() {
            queue.frames.pop_back();
        }
        queue.ends_in_signal = queue.push(frame.borrow(), limits::OUTBOX_SIGNALS);
    }

    /// What is queued is still sent. The first reason stands.
    pub(crate) fn close(&self, reason: Refusal) {
        let mut queue = self.0.queue.lock();
        queue.closed.get_or_insert_with(|| Box::new(reason));
        queue.wake();
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.0.queue.lock().closed.is_some()
    }

    /// From now on the client's messages arrive here. They end when it hangs up, or is diverted again.
    pub(crate) fn divert(&self) -> mpsc::Receiver<Bytes> {
        let ((onward, frames), mut queue) = (mpsc::channel(limits::MAILBOX_MESSAGES), self.0.queue.lock());
        queue.onward = (!queue.has_hung_up).then_some(onward);
        frames
    }

    pub(crate) fn onward(&self) -> Option<mpsc::Sender<Bytes>> {
        self.0.queue.lock().onward.clone()
    }

    pub(crate) fn hang_up(&self) {
        let mut queue = self.0.queue.lock();
        (queue.has_hung_up, queue.onward, queue.outlet) = (true, None, None);
    }

    pub(crate) fn has_hung_up(&self) -> bool {
        self.0.queue.lock().has_hung_up
    }

    /// The next frame, or why there will be no more.
    pub(crate) fn poll_next(&self, cx: &Context<'_>) -> Poll<Result<Bytes, Refusal>> {
        let mut queue = self.0.queue.lock();
        if let Some(next) = queue.pop() {
            return Poll::Ready(next);
        }
        queue.waiting.get_or_insert_with(|| cx.waker().clone()).clone_from(cx.waker());
        // Most sockets queue only their welcome.
        queue.frames = VecDeque::new();
        Poll::Pending
    }

    #[cfg(test)]
    pub(crate) async fn next(&self) -> Result<Bytes, Refusal> {
        std::future::poll_fn(|cx| self.poll_next(cx)).await
    }

    #[cfg(test)]
    pub(crate) fn try_next(&self) -> Option<Result<Bytes, Refusal>> {
        self.0.queue.lock().pop()
    }
}

impl Queue {
    /// False if the queue is full.
    fn push(&mut self, frame: &Bytes, most: usize) -> bool {
        let has_room = self.frames.len() < most;
        if has_room && self.closed.is_none() && !self.write_at_once(frame) {
            self.frames.push_back(frame.clone());
            self.ends_in_signal = false;
            self.wake();
        }
        has_room
    }

    fn write_at_once(&self, frame: &[u8]) -> bool {
        self.waiting.is_some() && self.outlet.as_ref().is_some_and(|outlet| outlet.try_write(frame))
    }

    fn pop(&mut self) -> Option<Result<Bytes, Refusal>> {
        self.frames.pop_front().map(Ok).or_else(|| self.closed.as_deref().cloned().map(Err))
    }

    fn wake(&mut self) {
        self.waiting.take().into_iter().for_each(Waker::wake);
    }
}

impl PartialEq for Outbox {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
