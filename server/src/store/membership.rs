//! This node's membership: its lease, the rooms that it owns, and where the others are.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Weak};
use std::time::Duration;

use async_trait::async_trait;
use carom_shared::room::RoomCode;
use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, timeout_at};

use super::cluster::{Cluster, Peer};
use super::error::StoreError;
use crate::process;
use crate::secret::SecretHash;

/// How long a silent node keeps its rooms.
pub(crate) const LEASE: Duration = Duration::from_secs(5);
const RENEWAL_PERIOD: Duration = Duration::from_secs(1);
/// How often the lease of a node that cannot be reached is looked at.
const DOUBT_PERIOD: Duration = Duration::from_millis(50);
/// A new room's epoch.
const FIRST_EPOCH: i64 = 1;

/// What a shared store keeps of the nodes' leases and the rooms' owners. A lease runs by the store's clock.
#[async_trait]
pub(crate) trait Roster: Debug + Send + Sync {
    /// Gives a new id, with a lease.
    async fn register(&self, own: &Peer) -> Result<(i64, Roll), StoreError>;

    /// None if the lease has lapsed.
    async fn renew(&self, node: i64) -> Result<Option<Roll>, StoreError>;

    async fn remove(&self, node: i64) -> Result<(), StoreError>;

    async fn is_live(&self, node: i64) -> Result<bool, StoreError>;

    /// The room's owner, if it holds a lease and is not `node`.
    async fn other_owner(&self, room: RoomCode, node: i64) -> Result<Option<(i64, Peer)>, StoreError>;

    async fn claim(&self, room: RoomCode, node: i64) -> Result<Claim, StoreError>;

    /// As [`Cluster::lock_queue`].
    async fn lock_queue(&self, queue: &str) -> Result<Box<dyn Send>, StoreError>;
}

/// The nodes that hold a lease. One that has just registered knows only of itself.
#[derive(Debug)]
pub(crate) struct Roll {
    pub(crate) live: Vec<i64>,
    pub(crate) earliest_format: i64,
}

#[derive(Debug)]
pub(crate) enum Claim {
    Won {
        epoch: i64,
    },
    /// Another node owns the room.
    Lost,
    NoSuchRoom,
}

#[derive(Debug)]
pub(crate) struct Membership {
    roster: Arc<dyn Roster>,
    /// This node, as the others see it.
    own: Peer,
    lease: Mutex<Lease>,
    epochs: DashMap<RoomCode, i64>,
    /// For each node that a socket is relayed to.
    watched: Mutex<BTreeMap<i64, Arc<Peer>>>,
}

#[derive(Debug)]
struct Lease {
    node: i64,
    /// Counted from before the request, so that it ends here before it ends on the database's clock.
    until: Instant,
    /// Why the last renewal failed.
    trouble: Option<StoreError>,
    roll: Roll,
}

impl Membership {
    /// It holds no lease until it has registered.
    pub(crate) fn new(roster: Box<dyn Roster>, url: String) -> Self {
        let [knock, answer] = [(); 2].map(|()| format!("{:032x}", rand::random::<u128>()));
        let roll = Roll { live: Vec::new(), earliest_format: i64::MAX };
        Self {
            roster: roster.into(),
            own: Peer::new(url, knock, answer),
            lease: Mutex::new(Lease { node: 0, until: Instant::now(), trouble: None, roll }),
            epochs: DashMap::new(),
            watched: Mutex::default(),
        }
    }

    /// This node's id, while it holds its lease.
    pub(crate) fn node(&self) -> Result<i64, StoreError> {
        let lease = self.lease.lock();
        let lapsed =
            || lease.trouble.clone().unwrap_or_else(|| StoreError("this node's lease has lapsed".to_owned()));
        (Instant::now() < lease.until).then_some(lease.node).ok_or_else(lapsed)
    }

    pub(crate) fn epoch(&self, room: RoomCode) -> i64 {
        self.epochs.get(&room).map_or(FIRST_EPOCH, |epoch| *epoch)
    }

    /// Gives the epoch at which the room was held.
    pub(crate) fn forget(&self, room: RoomCode) -> i64 {
        self.epochs.remove(&room).map_or(FIRST_EPOCH, |(_, epoch)| epoch)
    }

    pub(crate) async fn register(&self) -> Result<(), StoreError> {
        let asked_at = Instant::now();
        let (node, roll) = self.roster.register(&self.own).await?;
        *self.lease.lock() = Lease { node, until: asked_at + LEASE, trouble: None, roll };
        tracing::info!(node, url = self.own.url, "joined the cluster");
        Ok(())
    }

    /// False if it is too late.
    async fn renew_later(&self) -> Result<bool, StoreError> {
        sleep(RENEWAL_PERIOD).await;
        let (asked_at, node) = (Instant::now(), self.node()?);
        // Noted first, since a node that joins during the request is not in its answer.
        let watched: Vec<i64> = self.watched.lock().keys().copied().collect();
        let Some(roll) = self.roster.renew(node).await? else { return Ok(false) };
        self.watched
            .lock()
            .extract_if(.., |id, _| watched.contains(id) && !roll.live.contains(id))
            .for_each(|(_, peer)| peer.gone.cancel());
        *self.lease.lock() = Lease { node, until: asked_at + LEASE, trouble: None, roll };
        Ok(true)
    }
}

#[async_trait]
impl Cluster for Membership {
    async fn hold_lease(&self) {
        loop {
            let until = self.lease.lock().until;
            match timeout_at(until, self.renew_later()).await {
                Ok(Ok(true)) => {}
                Ok(Err(error)) => self.lease.lock().trouble = Some(error),
                Ok(Ok(false)) | Err(_) => break,
            }
        }
        self.lease.lock().until = Instant::now();
    }

    async fn rejoin(&self) {
        while let Err(error) = self.register().await {
            self.lease.lock().trouble = Some(error);
            sleep(RENEWAL_PERIOD / 2).await;
        }
    }

    fn check_lease(&self) -> Result<(), StoreError> {
        self.node().map(drop)
    }

    async fn leave(&self) -> Result<(), StoreError> {
        let node = self.lease.lock().node;
        self.roster.remove(node).await
    }

    fn trouble(&self) -> Option<StoreError> {
        self.node().err().or_else(|| self.lease.lock().trouble.clone())
    }

    fn earliest_format(&self) -> i64 {
        self.lease.lock().roll.earliest_format
    }

    fn nodes(&self) -> Vec<i64> {
        self.lease.lock().roll.live.clone()
    }

    async fn locate(&self, room: RoomCode) -> Result<Option<Arc<Peer>>, StoreError> {
        let found = self.roster.other_owner(room, self.node()?).await?;
        Ok(found.map(|(id, peer)| {
            let watch = || {
                let peer = Arc::new(peer);
                process::spawn(settle_doubts(Arc::downgrade(&self.roster), id, peer.clone()));
                peer
            };
            let mut watched = self.watched.lock();
            // A renewal that was under way may have saved a node that seemed to have gone.
            watched.retain(|known, peer| *known != id || !peer.gone.is_cancelled());
            watched.entry(id).or_insert_with(watch).clone()
        }))
    }

    async fn claim(&self, room: RoomCode) -> Result<bool, StoreError> {
        let claim = self.roster.claim(room, self.node()?).await?;
        if let Claim::Won { epoch } = claim {
            self.epochs.insert(room, epoch);
        }
        Ok(!matches!(claim, Claim::Lost))
    }

    async fn lock_queue(&self, queue: &str) -> Result<Box<dyn Send>, StoreError> {
        self.roster.lock_queue(queue).await
    }

    fn answer(&self, knock: &str) -> Option<&str> {
        (SecretHash::of(knock) == SecretHash::of(&self.own.knock.0)).then_some(&self.own.answer.0)
    }
}

/// Those who wait for the rooms of a node that has stopped would otherwise hear of it only at the next renewal.
async fn settle_doubts(roster: Weak<dyn Roster>, node: i64, peer: Arc<Peer>) {
    let looking = async {
        loop {
            peer.doubted.notified().await;
            let (Some(roster), until) = (roster.upgrade(), Instant::now() + LEASE) else { return };
            while Instant::now() < until {
                if let Ok(false) = roster.is_live(node).await {
                    return peer.gone.cancel();
                }
                sleep(DOUBT_PERIOD).await;
            }
        }
    };
    peer.gone.run_until_cancelled(looking).await;
}
