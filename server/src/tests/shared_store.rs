//! The disk as a cluster's node sees it: the real [`Membership`], with [`Leases`] in place of PostgreSQL.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::room::RoomCode;
use parking_lot::Mutex;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::cable::{Cable, WAIT_TIME};
use super::disk::{Disk, planned};
use super::leases::{Leases, Stamp};
use super::rig::below;
use crate::store::membership::{Claim, Membership, Roll, Roster};
use crate::store::{Append, AppendError, Peer, RoomStore, StoreError, StoredRoom};

#[derive(Debug)]
pub(super) struct SharedStore {
    cable: Arc<Cable>,
    pub(super) membership: Arc<Membership>,
    /// Rooms, with their epochs, that could not be marked as idle.
    unreleased: Mutex<Vec<(RoomCode, i64)>>,
}

impl SharedStore {
    /// Its URL is the number of its run.
    pub(super) fn new(cable: Arc<Cable>) -> Arc<Self> {
        let membership = Arc::new(Membership::new(Box::new(cable.clone()), cable.run.to_string()));
        Arc::new(Self { cable, membership, unreleased: Mutex::default() })
    }

    async fn release_at(&self, room: RoomCode, epoch: i64) -> Result<(), StoreError> {
        let (Ok(node), disk) = (self.membership.node(), self.cable.disk.clone()) else { return Ok(()) };
        let releasing = self.cable.change(async move {
            let was_held = disk.leases.lock().release(room, node, epoch);
            if was_held { disk.store.rooms.release(room).await } else { Ok(()) }
        });
        releasing.await.inspect_err(|_| self.unreleased.lock().push((room, epoch)))
    }
}

#[async_trait]
impl RoomStore for SharedStore {
    async fn append(&self, append: Append) -> Result<(), AppendError> {
        let (node, epoch) = (self.membership.node()?, self.membership.epoch(append.room));
        self.cable.append_with(append, Some(Stamp { run: self.cable.run, node, epoch })).await
    }

    async fn load(&self, room: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        self.cable.load(room).await
    }

    async fn events_after(&self, room: RoomCode, seq: u64) -> Result<Vec<Bytes>, StoreError> {
        self.cable.events_after(room, seq).await
    }

    async fn release(&self, room: RoomCode) -> Result<(), StoreError> {
        self.release_at(room, self.membership.forget(room)).await
    }

    async fn delete_room(&self, room: RoomCode) -> Result<(), StoreError> {
        self.cable.delete_room(room).await
    }

    /// It only frees rooms. None expires, since the time of day does not follow a test's clock.
    async fn sweep_rooms(&self, _: u64) -> Result<(), StoreError> {
        while let Some((room, epoch)) = { self.unreleased.lock().pop() } {
            self.release_at(room, epoch).await?;
        }
        let disk = self.cable.disk.clone();
        let sweeping = async move {
            let orphans = disk.leases.lock().release_orphans();
            for room in orphans {
                disk.store.rooms.release(room).await?;
            }
            Ok(())
        };
        self.cable.change(sweeping).await
    }
}

impl Cable {
    /// Only a lasting fault spoils it, or the renewals would use up those that a test means for a room.
    async fn write_lease<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Leases) -> T + Send + 'static,
    ) -> Result<T, StoreError> {
        let disk = self.disk.clone();
        self.write(async move {
            if disk.outage.lock().is_some() {
                return Err(planned());
            }
            let answer = work(&mut disk.leases.lock());
            if *disk.is_flaky.lock() && below(3) == 0 {
                disk.count("lost answers");
                return Err(planned());
            }
            Ok(answer)
        })
        .await?
    }
}

#[async_trait]
impl Roster for Arc<Cable> {
    async fn register(&self, own: &Peer) -> Result<(i64, Roll), StoreError> {
        let url = own.url.clone();
        let registered = self.write_lease(|leases| leases.register(url)).await?;
        if !self.disk.registered_runs.lock().insert(self.run) {
            self.disk.count("leases lost and taken anew");
        }
        Ok(registered)
    }

    async fn renew(&self, node: i64) -> Result<Option<Roll>, StoreError> {
        self.write_lease(move |leases| leases.renew(node)).await
    }

    async fn remove(&self, node: i64) -> Result<(), StoreError> {
        self.write_lease(move |leases| leases.remove(node)).await
    }

    async fn is_live(&self, node: i64) -> Result<bool, StoreError> {
        self.read(async { Ok(self.disk.leases.lock().is_live(node)) }).await
    }

    async fn other_owner(&self, room: RoomCode, node: i64) -> Result<Option<(i64, Peer)>, StoreError> {
        let owner = self.read(async { Ok(self.disk.leases.lock().other_owner(room, node)) }).await?;
        Ok(owner.map(|(id, url)| (id, Peer::new(url, String::new(), String::new()))))
    }

    async fn claim(&self, room: RoomCode, node: i64) -> Result<Claim, StoreError> {
        let (disk, run) = (self.disk.clone(), self.run);
        self.change(async move { Ok(claim(&disk, room, node, run)) }).await
    }

    /// One lock serves for every queue. As in PostgreSQL, a node that stalls loses it.
    async fn lock_queue(&self, _: &str) -> Result<Box<dyn Send>, StoreError> {
        let locking = async {
            let held = self.disk.queue_lock.clone().lock_owned().await;
            let released: CancellationToken = self.cut.child_token();
            let guard = released.clone().drop_guard();
            tokio::spawn(async move {
                timeout(WAIT_TIME, released.cancelled()).await.ok();
                drop(held);
            });
            Ok(guard)
        };
        Ok(Box::new(self.read(locking).await?))
    }
}

fn claim(disk: &Disk, room: RoomCode, node: i64, run: usize) -> Claim {
    let mut leases = disk.leases.lock();
    let (former, claim) = (leases.owner(room), leases.claim(room, node));
    if let Claim::Won { .. } = claim {
        disk.journal.lock().note_owner(room, run);
        if former.is_some_and(|former| former != node) {
            disk.count("takeovers");
            disk.taken_over.notify_waiters();
        }
    }
    claim
}
