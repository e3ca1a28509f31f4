//! The way to a room that another node owns.

use std::fmt::Debug;
use std::sync::Arc;

use async_trait::async_trait;
use carom_shared::protocol::Refusal;
use carom_shared::room::RoomCode;
use tokio_util::sync::CancellationToken;

use crate::mailbox::{Mailbox, Request};
use crate::store::Peer;

#[async_trait]
pub(crate) trait Relay: Debug + Send + Sync {
    /// Hands the request to the owner. For a visitor, the mailbox then behaves as the room's own until
    /// `stop` is cancelled. Gives none if the owner has gone, so that the room is free.
    async fn forward(
        &self,
        owner: Arc<Peer>,
        room: RoomCode,
        request: &Request,
        stop: CancellationToken,
    ) -> Result<Option<Mailbox>, Refusal>;
}
