//! The relays of a cluster in one process. The caller's end is the real one, over a channel in place of a WebSocket.

use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

use anyhow::Context as _;
use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::{Encoding, Refusal};
use carom_shared::room::RoomCode;
use futures_util::{Sink, Stream};
use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_util::sync::CancellationToken;

use super::cable::Cable;
use super::disk::Disk;
use crate::mailbox::{Mailbox, Request, hang_up, post};
use crate::net::{Link, RelayedRequest, relay_over};
use crate::node::Node;
use crate::outbox::Outbox;
use crate::registry::Relay;
use crate::store::Peer;

#[derive(Debug, Default)]
pub(super) struct Network {
    /// Every run of a server so far. A strong hold on a node would keep each seed's world for ever.
    runs: Mutex<Vec<(Arc<Cable>, Weak<Node>)>>,
}

#[derive(Debug)]
pub(super) struct Caller {
    network: Arc<Network>,
    pub(super) cable: Arc<Cable>,
}

impl Network {
    pub(super) fn join(self: &Arc<Self>, disk: &Arc<Disk>, machine: u32) -> Caller {
        let mut runs = self.runs.lock();
        let cable = Cable::new(disk.clone(), machine, runs.len());
        runs.push((cable.clone(), Weak::new()));
        Caller { network: self.clone(), cable }
    }

    pub(super) fn listen(&self, cable: &Cable, node: &Arc<Node>) {
        self.runs.lock()[cable.run].1 = Arc::downgrade(node);
    }
}

#[async_trait]
impl Relay for Caller {
    async fn forward(
        &self,
        owner: Arc<Peer>,
        room: RoomCode,
        request: &Request,
        stop: CancellationToken,
    ) -> Result<Option<Mailbox>, Refusal> {
        relay_over(self.dial(owner.url.parse().unwrap(), room), owner, request, stop).await
    }
}

impl Caller {
    async fn dial(&self, run: usize, room: RoomCode) -> anyhow::Result<(Wire, Option<u32>)> {
        let ((owner, node), caller) = (self.network.runs.lock()[run].clone(), self.cable.clone());
        let disk = &self.cable.disk;
        disk.cuts.pass(caller.end, owner.end).await;
        owner.cut.run_until_cancelled(owner.process.clone().run(async {})).await;
        disk.cuts.pass(owner.end, caller.end).await;
        caller.stay_dead().await;
        let node = node.upgrade().filter(|_| !owner.is_cut()).context("connection refused")?;
        disk.count("relays");

        let ((up, from_caller), (to_caller, down)) = (unbounded_channel(), unbounded_channel());
        let (killed, process) = (owner.cut.clone(), owner.process.clone());
        let far = FarEnd { reset: disk.cuts.next_reset(caller.end, owner.end), owner, caller, to_caller };
        tokio::spawn(killed.run_until_cancelled_owned(process.run(Box::pin(far.serve(
            node,
            room,
            from_caller,
        )))));
        Ok((Wire { up, down }, None))
    }
}

/// The owner's end of a relay, as in `net/peer.rs`.
struct FarEnd {
    owner: Arc<Cable>,
    caller: Arc<Cable>,
    to_caller: UnboundedSender<Message>,
    reset: CancellationToken,
}

impl FarEnd {
    async fn serve(self, node: Arc<Node>, room: RoomCode, mut from_caller: UnboundedReceiver<Message>) {
        let Some(first) = self.receive(&mut from_caller).await else { return };
        let request = Request::from(Encoding::MessagePack.decode::<RelayedRequest>(&first).unwrap());
        let entered = match node.admission.serve_relayed(room, &request).await {
            Ok(entered) => entered,
            Err(refusal) => return self.refuse(refusal).await,
        };
        let Request::Enter(visitor) = request else { return self.send(Message::Binary(Bytes::new())).await };
        let reading = async {
            while let Some(frame) = self.receive(&mut from_caller).await {
                post(&entered, &visitor.outbox, frame).await;
            }
        };
        tokio::select! {
            biased;
            () = self.caller.cut.cancelled() => {}
            () = self.reset.cancelled() => self.owner.disk.count("relays broken"),
            () = self.write(&visitor.outbox) => {}
            () = reading => {}
        }
        hang_up(&entered, &visitor.outbox).await;
    }

    async fn write(&self, outbox: &Outbox) {
        loop {
            match outbox.next().await {
                Ok(frame) => self.send(Message::Binary(frame)).await,
                Err(reason) => return self.refuse(reason).await,
            }
        }
    }

    async fn refuse(&self, reason: Refusal) {
        self.send(Message::text(json!(reason).to_string())).await;
    }

    async fn send(&self, message: Message) {
        self.cross(&self.owner, &self.caller).await;
        self.to_caller.send(message).ok();
    }

    /// None when the caller has hung up.
    async fn receive(&self, from_caller: &mut UnboundedReceiver<Message>) -> Option<Bytes> {
        let message = from_caller.recv().await;
        self.cross(&self.caller, &self.owner).await;
        message.map(Message::into_data)
    }

    async fn cross(&self, from: &Cable, to: &Cable) {
        if !from.disk.cuts.pass_by(from.end, to.end, tokio::time::Instant::now()).await {
            from.disk.count("relays stalled");
            from.disk.cuts.pass(from.end, to.end).await;
        }
    }
}

struct Wire {
    up: UnboundedSender<Message>,
    down: UnboundedReceiver<Message>,
}

impl Link for Wire {}

impl Stream for Wire {
    type Item = Result<Message, Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.down.poll_recv(context).map(|message| message.map(Ok))
    }
}

impl Sink<Message> for Wire {
    type Error = ();

    fn poll_ready(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), ()>> {
        Poll::Ready(Ok(()))
    }

    fn start_send(self: Pin<&mut Self>, message: Message) -> Result<(), ()> {
        self.up.send(message).map_err(drop)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), ()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_close(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), ()>> {
        Poll::Ready(Ok(()))
    }
}
