//! What can be sent to a room's task.

use std::sync::Arc;

use bytes::Bytes;
use carom_shared::protocol::{Code, Hello, Refusal};
use tokio::sync::{mpsc, oneshot};

use crate::limits;
use crate::outbox::Outbox;
use crate::room::Order;

pub(crate) type Mailbox = mpsc::Sender<Input>;
/// One that is dropped unanswered means that the room left memory first, and the sender may try again.
pub(crate) type Reply = oneshot::Sender<Result<(), Refusal>>;

#[derive(Debug)]
pub(crate) enum Input {
    Request(Request, Reply),
    /// A client's message. It is still encoded, because only the room knows the game's types.
    Frame(Outbox, Bytes),
    Disconnected(Outbox),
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
}

/// What a client is told when a room's task has ended, or never answered.
pub(crate) fn restarting() -> Refusal {
    Refusal::new(Code::RESTARTING, "the room is restarting; connect again to go on")
        .retry_after(limits::RETRY_MS / 4)
}
