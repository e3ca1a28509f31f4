//! Sharing rooms between nodes: leases, and who owns which room.

use std::fmt::Debug;
use std::sync::{Arc, Once};

use async_trait::async_trait;
use carom_shared::room::RoomCode;
use tokio::sync::{Notify, Semaphore};
use tokio_util::sync::CancellationToken;

use super::error::StoreError;

/// To one node, which limits the connections of an address that are not yet WebSockets.
const DIALS_AT_ONCE: usize = 128;

/// One node's part in a cluster. The node must claim a room before it loads it, and its store refuses
/// the appends of a node that has lost the room.
#[async_trait]
pub(crate) trait Cluster: Debug + Send + Sync {
    /// Keeps renewing this node's lease, and returns when it has lapsed all the same.
    async fn hold_lease(&self);

    /// Tries until it has a new lease. Every room that was loaded under the old one must have stopped.
    async fn rejoin(&self);

    /// Frees this node's rooms at once.
    async fn leave(&self) -> Result<(), StoreError>;

    /// Fails while this node holds no lease.
    fn check_lease(&self) -> Result<(), StoreError>;

    /// Why the shared store cannot be used, if it cannot.
    fn trouble(&self) -> Option<StoreError>;

    /// The earliest format of the database among the nodes that held a lease when this one last renewed its own.
    fn earliest_format(&self) -> i64;

    /// The ids of those nodes, in order. They change when a node comes or goes.
    fn nodes(&self) -> Vec<i64>;

    /// The other node that owns a room, if one does.
    async fn locate(&self, room: RoomCode) -> Result<Option<Arc<Peer>>, StoreError>;

    /// Takes the room, and so fences off every earlier copy. False only if another node owns it.
    async fn claim(&self, room: RoomCode) -> Result<bool, StoreError>;

    /// Keeps every other node from opening a room for a quick-match queue until the result is dropped.
    async fn lock_queue(&self, queue: &str) -> Result<Box<dyn Send>, StoreError>;

    /// What this node answers to a member's knock. None if the knock is a stranger's.
    fn answer(&self, knock: &str) -> Option<&str>;
}

/// Another node, which owns a room.
#[derive(Debug)]
pub(crate) struct Peer {
    pub(crate) url: String,
    pub(crate) knock: Secret,
    pub(crate) answer: Secret,
    /// Cancelled when its lease has lapsed.
    pub(crate) gone: CancellationToken,
    /// Notified when it cannot be reached, so that its lease is looked at sooner.
    pub(crate) doubted: Notify,
    pub(crate) dials: Semaphore,
    /// So that the log says once that it cannot be reached.
    pub(crate) unreachable: Once,
}

impl Peer {
    pub(crate) fn new(url: String, knock: String, answer: String) -> Self {
        Self {
            url,
            knock: Secret(knock),
            answer: Secret(answer),
            gone: CancellationToken::new(),
            doubted: Notify::new(),
            dials: Semaphore::new(DIALS_AT_ONCE),
            unreachable: Once::new(),
        }
    }
}

/// Text that is blank in a log.
pub(crate) struct Secret(pub(crate) String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secret(..)")
    }
}
