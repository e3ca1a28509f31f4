//! One server's way to the disk, on which calls are delayed, lost or left unanswered.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::RoomSummary;
use carom_shared::room::RoomCode;
use serde_json::Value;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use super::cuts::End;
use super::disk::{Disk, Fault, planned};
use super::leases::Stamp;
use super::rig::{below, wait_ms};
use crate::process::Process;
use crate::secret::SecretHash;
use crate::store::{
    Append, AppendError, Directory, RoomFilter, RoomStore, Statement, StoreError, StoredRoom, Tables,
};

/// How long a node waits for PostgreSQL.
pub(super) const WAIT_TIME: Duration = Duration::from_secs(3);
/// The longest that a write may still be on its way after its node has given it up.
const LATEST_MS: u32 = 12_000;

#[derive(Debug)]
pub(super) struct Cable {
    pub(super) disk: Arc<Disk>,
    pub(super) end: End,
    /// Which run of a server it serves.
    pub(super) run: usize,
    pub(super) process: Process,
    /// Told when an append sets out.
    pub(super) appending: Notify,
    /// Once it is cut, no call goes any further, as after `kill -9`.
    pub(super) cut: CancellationToken,
}

impl Cable {
    pub(super) fn new(disk: Arc<Disk>, machine: u32, run: usize) -> Arc<Self> {
        let (process, appending, cut) = Default::default();
        Arc::new(Self { disk, end: End::Machine(machine), run, process, appending, cut })
    }

    pub(super) fn is_cut(&self) -> bool {
        self.cut.is_cancelled()
    }

    /// The tasks of a killed server linger in this process, and must reach nobody.
    pub(super) async fn stay_dead(&self) {
        if self.is_cut() {
            std::future::pending().await
        }
    }

    /// Only a cluster's nodes stamp their appends.
    pub(super) async fn append_with(&self, append: Append, stamp: Option<Stamp>) -> Result<(), AppendError> {
        let disk = self.disk.clone();
        self.appending.notify_waiters();
        let answer = self.write(async move { disk.append(append, stamp).await }).await;
        answer.unwrap_or_else(|error| Err(AppendError::InDoubt(error.0)))
    }

    /// Fails if no answer comes. The write may have been made, or may yet be.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let deadline = Instant::now() + WAIT_TIME;
        if self.travel(self.end, End::Store, deadline).await {
            let answer = work.await;
            if self.travel(End::Store, self.end, deadline).await {
                return Ok(answer);
            }
            self.disk.count("lost answers");
        } else if below(2) == 0 {
            let disk = self.disk.clone();
            tokio::spawn(async move {
                // The worst time for it is just as a room changes hands.
                timeout(Duration::from_millis(below(LATEST_MS).into()), disk.taken_over.notified())
                    .await
                    .ok();
                disk.count("late writes");
                work.await;
            });
        }
        Err(no_answer())
    }

    pub(super) async fn read<T>(
        &self,
        work: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let deadline = Instant::now() + WAIT_TIME;
        if !self.travel(self.end, End::Store, deadline).await {
            return Err(no_answer());
        }
        self.disk.check_up()?;
        let answer = work.await;
        if self.travel(End::Store, self.end, deadline).await { answer } else { Err(no_answer()) }
    }

    /// For a write that may safely be repeated, and so fails only when everything does.
    pub(super) async fn change<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, StoreError>> + Send + 'static,
    ) -> Result<T, StoreError> {
        let disk = self.disk.clone();
        self.write(async move {
            disk.check_up()?;
            work.await
        })
        .await?
    }

    /// False if the way stays blocked for too long.
    async fn travel(&self, from: End, to: End, deadline: Instant) -> bool {
        let delay_ms = *self.disk.delay_ms.lock();
        if delay_ms > 0 {
            wait_ms(delay_ms / 2).await;
        }
        let has_arrived = self.disk.cuts.pass_by(from, to, deadline).await;
        self.stay_dead().await;
        has_arrived
    }

    fn spares_tables(&self) -> bool {
        !*self.disk.spoils_tables.lock() && !self.disk.cuts.are_parted(self.end, End::Store)
    }
}

fn no_answer() -> StoreError {
    StoreError("the store did not answer in time".to_owned())
}

#[async_trait]
impl RoomStore for Cable {
    async fn append(&self, append: Append) -> Result<(), AppendError> {
        self.append_with(append, None).await
    }

    async fn load(&self, room: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        self.read(self.disk.store.rooms.load(room)).await
    }

    async fn events_after(&self, room: RoomCode, seq: u64) -> Result<Vec<Bytes>, StoreError> {
        self.read(self.disk.store.rooms.events_after(room, seq)).await
    }

    async fn release(&self, room: RoomCode) -> Result<(), StoreError> {
        let rooms = self.disk.store.rooms.clone();
        self.change(async move { rooms.release(room).await }).await
    }

    async fn delete_room(&self, room: RoomCode) -> Result<(), StoreError> {
        let disk = self.disk.clone();
        self.change(async move {
            disk.leases.lock().delete_room(room);
            disk.store.rooms.delete_room(room).await
        })
        .await
    }

    async fn sweep_rooms(&self, now_unix_s: u64) -> Result<(), StoreError> {
        let rooms = self.disk.store.rooms.clone();
        self.change(async move { rooms.sweep_rooms(now_unix_s).await }).await
    }
}

#[async_trait]
impl Tables for Cable {
    async fn select(&self, statement: Statement) -> Result<Vec<Value>, StoreError> {
        let selecting = self.disk.store.tables.select(statement);
        if self.spares_tables() { selecting.await } else { self.read(selecting).await }
    }

    async fn transact(&self, statements: Vec<Statement>) -> Result<Option<usize>, StoreError> {
        if self.spares_tables() {
            return self.disk.store.tables.transact(statements).await;
        }
        let disk = self.disk.clone();
        self.write(async move {
            let writing = disk.store.tables.transact(statements);
            match disk.take_fault(|_| true) {
                None => writing.await,
                Some(Fault::InDoubt { applied: true }) => {
                    disk.count("lost answers");
                    writing.await.and(Err(planned()))
                }
                Some(_) => Err(planned()),
            }
        })
        .await?
    }
}

#[async_trait]
impl Directory for Cable {
    async fn room_of(&self, token: SecretHash) -> Result<Option<RoomCode>, StoreError> {
        self.read(self.disk.store.directory.room_of(token)).await
    }

    async fn listed_room(&self, code: RoomCode) -> Result<Option<RoomSummary>, StoreError> {
        self.read(self.disk.store.directory.listed_room(code)).await
    }

    async fn rooms_of(&self, member: u64) -> Result<Vec<RoomSummary>, StoreError> {
        self.read(self.disk.store.directory.rooms_of(member)).await
    }

    async fn rooms(
        &self,
        filter: RoomFilter,
        after: Option<RoomCode>,
    ) -> Result<Vec<RoomSummary>, StoreError> {
        let rooms = self.read(self.disk.store.directory.rooms(filter, after)).await?;
        Ok(if *self.disk.hides_queues.lock() { Vec::new() } else { rooms })
    }
}
