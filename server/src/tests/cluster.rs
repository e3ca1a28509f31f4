//! Two nodes in one process, on a cluster that is only a table in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::RoomCode;
use parking_lot::Mutex;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::disk::Disk;
use super::rig::{Rig, create, join, resume};
use crate::mailbox::{Mailbox, Request};
use crate::registry::{Registry, Relay};
use crate::store::{Cluster, Peer, StoreError, Stores};

#[derive(Debug, Default)]
struct Table {
    owners: Mutex<BTreeMap<RoomCode, usize>>,
    lapsed: [CancellationToken; 2],
    registries: [OnceLock<Arc<Registry>>; 2],
}

#[derive(Debug, Clone)]
struct Member {
    table: Arc<Table>,
    node: usize,
}

impl Member {
    fn other_owner(&self, room: RoomCode) -> Option<usize> {
        let owner = self.table.owners.lock().get(&room).copied();
        owner.filter(|owner| *owner != self.node && !self.table.lapsed[*owner].is_cancelled())
    }
}

#[async_trait]
impl Cluster for Member {
    async fn hold_lease(&self) {
        self.table.lapsed[self.node].cancelled().await;
    }

    async fn rejoin(&self) {
        std::future::pending().await
    }

    async fn leave(&self) -> Result<(), StoreError> {
        self.table.lapsed[self.node].cancel();
        Ok(())
    }

    fn check_lease(&self) -> Result<(), StoreError> {
        self.trouble().map_or(Ok(()), Err)
    }

    fn trouble(&self) -> Option<StoreError> {
        self.table.lapsed[self.node].is_cancelled().then(|| StoreError("the lease has lapsed".to_owned()))
    }

    async fn locate(&self, room: RoomCode) -> Result<Option<Arc<Peer>>, StoreError> {
        Ok(self
            .other_owner(room)
            .map(|owner| Peer::new(owner.to_string(), String::new(), String::new()).into()))
    }

    async fn claim(&self, room: RoomCode) -> Result<bool, StoreError> {
        let is_free = self.other_owner(room).is_none();
        self.table.owners.lock().extend(is_free.then_some((room, self.node)));
        Ok(is_free)
    }

    async fn lock_queue(&self, _: &str) -> Result<Box<dyn Send>, StoreError> {
        Ok(Box::new(()))
    }

    fn answer(&self, _: &str) -> Option<&str> {
        None
    }
}

#[async_trait]
impl Relay for Member {
    async fn forward(
        &self,
        owner: Arc<Peer>,
        room: RoomCode,
        request: &Request,
        _: CancellationToken,
    ) -> Result<Option<Mailbox>, Refusal> {
        self.table.registries[owner.url.parse::<usize>().unwrap()]
            .get()
            .unwrap()
            .send_here(room, request)
            .await
    }
}

#[tokio::test(start_paused = true)]
async fn a_room_is_reached_through_either_node_and_outlives_its_owners_lease() {
    let (table, disk) = (Arc::new(Table::default()), Disk::new(Stores::in_memory()));
    let [old, new] = [0, 1].map(|node| {
        let member = Member { table: table.clone(), node };
        let rig = Rig::in_cluster(&disk, Arc::new(member.clone()), Box::new(member));
        let registry = table.registries[node].get_or_init(|| rig.node().registry.clone()).clone();
        tokio::spawn(async move { registry.keep_lease().await });
        rig
    });
    let counts = || [&old, &new].map(|rig| rig.node().registry.room_count());
    let mut a = old.enter(create(0)).await;
    // A shared store does this as it writes a room's first event.
    table.owners.lock().insert(a.room(), 0);
    let mut b = new.enter(join(a.room(), 1)).await;
    for client in [&mut a, &mut b] {
        client.ask(json!({"type": "ready"})).await.unwrap();
    }
    a.shoot().await.unwrap();
    assert_eq!(counts(), [1, 0]);

    table.lapsed[0].cancel();
    while b.hear().await.is_ok() {}
    assert_eq!(b.closed, Some(Code::RESTARTING));
    let mut b = new.resume(&b, 1).await;
    b.shoot().await.unwrap();
    assert_eq!((b.turn().number, counts()), (3, [0, 1]));
    assert_eq!(old.enter(resume(a.room(), 0)).await.id, Some(0), "it is relayed the other way");
}
