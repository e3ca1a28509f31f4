//! The writing end of a WebSocket, which a room uses itself, so that a message wakes no task for each reader.
//!
//! tungstenite reads the frames, but its buffer for writing would stay as large as the largest snapshot.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use parking_lot::Mutex;
use smallvec::SmallVec;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

use super::stream::Stream;
use crate::outbox::Outlet;

/// A frame up to this size, such as a shot's, is put together without allocating.
const USUAL_FRAME_BYTES: usize = 1024;

#[derive(Debug)]
pub(super) struct Wire(Arc<Shared>);

#[derive(Debug)]
struct Shared(Mutex<Line>);

#[derive(Debug)]
struct Line {
    stream: Stream,
    /// Whole frames only are added, so two writers never mix theirs.
    unsent: Vec<u8>,
    /// TLS may hold bytes back, and a write may have failed, even if nothing is unsent.
    is_behind: bool,
    data: Data,
    /// The socket's task, which finishes whatever could not be written at once.
    task: Waker,
}

impl Wire {
    pub(super) fn new(stream: Stream) -> Self {
        let task = Waker::noop().clone();
        Self(Arc::new(Shared(Mutex::new(Line {
            stream,
            unsent: Vec::new(),
            is_behind: false,
            data: Data::Binary,
            task,
        }))))
    }

    /// From now on, messages go in frames of this kind.
    pub(super) fn outlet(&self, data: Data) -> Arc<dyn Outlet> {
        self.0.0.lock().data = data;
        self.0.clone()
    }

    pub(super) fn write(&self, message: &[u8]) {
        self.0.0.lock().write_message(message);
    }

    pub(super) fn ping(&self) {
        self.0.0.lock().write_frame(OpCode::Control(Control::Ping), &[]);
    }

    /// What follows goes in one write, at the next flush.
    pub(super) fn hold(&self) {
        self.0.0.lock().is_behind = true;
    }

    pub(super) fn is_behind(&self) -> bool {
        self.0.0.lock().is_behind
    }

    /// Ready when the wire needs flushing.
    pub(super) fn poll_behind(&self, cx: &Context<'_>) -> Poll<()> {
        let mut line = self.0.0.lock();
        line.task.clone_from(cx.waker());
        if line.is_behind { Poll::Ready(()) } else { Poll::Pending }
    }
}

impl Outlet for Shared {
    fn try_write(&self, message: &[u8]) -> bool {
        let mut line = self.0.lock();
        if line.is_behind {
            return false;
        }
        line.write_message(message);
        if line.is_behind {
            line.task.wake_by_ref();
        }
        true
    }
}

impl Line {
    fn write_message(&mut self, message: &[u8]) {
        self.write_frame(OpCode::Data(self.data), message);
    }

    fn write_frame(&mut self, opcode: OpCode, payload: &[u8]) {
        let (header, payload_bytes) =
            (FrameHeader { opcode, ..FrameHeader::default() }, payload.len() as u64);
        let mut frame = SmallVec::<[u8; USUAL_FRAME_BYTES]>::from_elem(0, header.len(payload_bytes));
        header.format(payload_bytes, &mut &mut frame[..]).expect("the header's length is known");
        frame.extend_from_slice(payload);
        self.write(&frame);
    }

    fn write(&mut self, frames: &[u8]) {
        // The socket's task then waits on the stream, and its waker must stay there.
        if self.is_behind {
            return self.unsent.extend_from_slice(frames);
        }
        let cx = &mut Context::from_waker(Waker::noop());
        // A broken stream fails again when that task flushes it.
        let written = if let Poll::Ready(Ok(written)) = Pin::new(&mut self.stream).poll_write(cx, frames) {
            written
        } else {
            0
        };
        self.unsent.extend_from_slice(&frames[written..]);
        self.is_behind = !matches!(self.poll_flush(cx), Poll::Ready(Ok(())));
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.unsent.is_empty() {
            match ready!(Pin::new(&mut self.stream).poll_write(cx, &self.unsent))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => drop(self.unsent.drain(..written)),
            }
        }
        self.unsent = Vec::new();
        ready!(Pin::new(&mut self.stream).poll_flush(cx))?;
        self.is_behind = false;
        Poll::Ready(Ok(()))
    }
}

impl AsyncRead for Wire {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0.0.lock().stream).poll_read(cx, buffer)
    }
}

/// For tungstenite, which writes the pongs and the last messages.
impl AsyncWrite for Wire {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, frames: &[u8]) -> Poll<io::Result<usize>> {
        self.0.0.lock().write(frames);
        Poll::Ready(Ok(frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.0.0.lock().poll_flush(cx)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut line = self.0.0.lock();
        ready!(line.poll_flush(cx))?;
        Pin::new(&mut line.stream).poll_shutdown(cx)
    }
}
