//! What PostgreSQL keeps of a cluster, on the test's clock. `stores/sharing.rs` holds the two to the same answers.

use std::collections::BTreeMap;

use carom_shared::room::RoomCode;
use tokio::time::Instant;

use crate::store::Append;
use crate::store::membership::{Claim, LEASE, Roll};

#[derive(Debug, Default)]
pub(super) struct Leases {
    /// Each node's URL, and the end of its lease.
    nodes: BTreeMap<i64, (String, Instant)>,
    last_node: i64,
    rooms: BTreeMap<RoomCode, Hold>,
    pub(super) flaw: Option<Flaw>,
}

/// A bug in the fence, for the auditor to catch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Flaw {
    SkipsTheEpoch,
    /// A write that it stops is answered as if it had been made.
    KeepsQuiet,
}

#[derive(Debug, Clone, Copy)]
struct Hold {
    owner: Option<i64>,
    epoch: i64,
}

/// Who sends an append, and the epoch at which they think that they hold its room.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stamp {
    pub(super) run: usize,
    pub(super) node: i64,
    pub(super) epoch: i64,
}

impl Leases {
    pub(super) fn register(&mut self, url: String) -> (i64, Roll) {
        self.nodes.retain(|_, (_, until)| *until > Instant::now());
        self.last_node += 1;
        self.nodes.insert(self.last_node, (url, Instant::now() + LEASE));
        (self.last_node, Roll { live: vec![self.last_node], earliest_format: i64::MAX })
    }

    pub(super) fn renew(&mut self, node: i64) -> Option<Roll> {
        self.nodes.retain(|_, (_, until)| *until > Instant::now());
        self.nodes.get_mut(&node)?.1 = Instant::now() + LEASE;
        Some(Roll { live: self.nodes.keys().copied().collect(), earliest_format: i64::MAX })
    }

    pub(super) fn remove(&mut self, node: i64) {
        self.nodes.remove(&node);
    }

    /// Even one whose lease has lapsed.
    pub(super) fn owner(&self, room: RoomCode) -> Option<i64> {
        self.rooms.get(&room)?.owner
    }

    pub(super) fn other_owner(&self, room: RoomCode, node: i64) -> Option<(i64, String)> {
        let owner = self.owner(room).filter(|owner| *owner != node && self.is_live(*owner))?;
        Some((owner, self.nodes[&owner].0.clone()))
    }

    pub(super) fn claim(&mut self, room: RoomCode, node: i64) -> Claim {
        if self.other_owner(room, node).is_some() {
            return Claim::Lost;
        }
        let Some(hold) = self.rooms.get_mut(&room) else { return Claim::NoSuchRoom };
        *hold = Hold { owner: Some(node), epoch: hold.epoch + 1 };
        Claim::Won { epoch: hold.epoch }
    }

    /// The fence, but for the number of the first event, which the store itself checks.
    pub(super) fn lets_through(&self, append: &Append, stamp: Stamp) -> bool {
        let new = (append.first_seq == 1).then_some(Hold::from(stamp));
        self.rooms.get(&append.room).copied().or(new).is_some_and(|hold| {
            (hold.epoch == stamp.epoch || self.flaw == Some(Flaw::SkipsTheEpoch))
                && hold.owner.is_some_and(|owner| self.is_live(owner))
        })
    }

    pub(super) fn add_room(&mut self, room: RoomCode, maker: Stamp) {
        self.rooms.insert(room, maker.into());
    }

    pub(super) fn delete_room(&mut self, room: RoomCode) {
        self.rooms.remove(&room);
    }

    /// False if the room is no longer held so.
    pub(super) fn release(&mut self, room: RoomCode, node: i64, epoch: i64) -> bool {
        let hold = self.rooms.get_mut(&room).filter(|hold| hold.epoch == epoch);
        hold.and_then(|hold| hold.owner.take_if(|owner| *owner == node)).is_some()
    }

    /// Frees the rooms whose owners have gone.
    pub(super) fn release_orphans(&mut self) -> Vec<RoomCode> {
        let is_orphan = |room: &RoomCode| self.owner(*room).is_some_and(|owner| !self.is_live(owner));
        let orphans: Vec<_> = self.rooms.keys().copied().filter(is_orphan).collect();
        for room in &orphans {
            self.rooms.entry(*room).and_modify(|hold| hold.owner = None);
        }
        orphans
    }

    pub(super) fn is_live(&self, node: i64) -> bool {
        self.nodes.get(&node).is_some_and(|(_, until)| *until > Instant::now())
    }
}

impl From<Stamp> for Hold {
    fn from(stamp: Stamp) -> Self {
        Self { owner: Some(stamp.node), epoch: stamp.epoch }
    }
}
