//! What can be sent to a room's task.

use std::sync::Arc;

use bytes::Bytes;
use carom_shared::protocol::{Code, Hello, Refusal};
use tokio::sync::{mpsc, oneshot};

use crate::addresses::Address;
use crate::limits;
use crate::member::Member;
use crate::outbox::Outbox;
use crate::regrouping::Move;
use crate::room::{Carried, Order};

/// Inputs are boxed, since a channel keeps space for up to 64 even while it is empty.
pub(crate) type Mailbox = mpsc::Sender<Box<Input>>;
pub(crate) type Inbox = mpsc::Receiver<Box<Input>>;
/// One that is dropped unanswered means that the room left memory first, and the sender may try again.
pub(crate) type Reply = oneshot::Sender<Result<(), Refusal>>;

#[derive(Debug)]
pub(crate) enum Input {
    Request(Request, Reply),
    /// A client's message. It is still encoded, because only the room knows the game's types.
    Frame(Outbox, Bytes),
    Disconnected(Outbox),
    /// A quick room that is still filling is to send on these searches.
    SendOn(Vec<Move>),
    /// The room is to leave memory.
    Stop,
}

/// What can be asked of a room by its code, on this node or another.
#[derive(Debug, Clone)]
pub(crate) enum Request {
    /// The welcome arrives in the visitor's outbox.
    Enter(Visitor),
    Order(Order),
    /// The operator ends the room for good.
    Close,
}

/// A client that has said hello.
#[derive(Debug, Clone)]
pub(crate) struct Visitor {
    pub(crate) hello: Arc<Hello>,
    pub(crate) outbox: Outbox,
    /// None if a node of the first release relays for it.
    pub(crate) address: Option<Address>,
    /// Present if this is a search that has left another room.
    pub(crate) carried: Option<Carried>,
    pub(crate) member: Option<Member>,
}

/// A search that a room hands back to the matchmaker, with what its client sends meanwhile.
#[derive(Debug)]
pub(crate) struct Moving {
    pub(crate) visitor: Visitor,
    pub(crate) frames: mpsc::Receiver<Bytes>,
}

/// Hands a client's message to the room that it entered, or to wherever it has been moved since.
pub(crate) async fn post(entered: &Mailbox, outbox: &Outbox, frame: Bytes) {
    if !outbox.bypass().take(&frame) {
        // Boxed, or every socket's task would have room for it.
        Box::pin(post_to_room(entered, outbox, frame)).await;
    }
}

async fn post_to_room(entered: &Mailbox, outbox: &Outbox, frame: Bytes) {
    let is_sent = match outbox.onward() {
        Some(onward) => onward.send(frame).await.is_ok(),
        None => entered.send(Input::Frame(outbox.clone(), frame).into()).await.is_ok(),
    };
    if !is_sent {
        outbox.close(restarting());
    }
}

/// Tells the same room that the client has gone.
pub(crate) async fn hang_up(entered: &Mailbox, outbox: &Outbox) {
    outbox.hang_up();
    entered.send(Input::Disconnected(outbox.clone()).into()).await.ok();
}

/// What a client is told when a room's task has ended, or never answered.
pub(crate) fn restarting() -> Refusal {
    Refusal::new(Code::RESTARTING, "the room is restarting; connect again to go on")
        .retry_after(limits::RETRY_MS / 4)
}
