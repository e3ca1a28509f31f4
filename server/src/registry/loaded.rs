//! The rooms in this node's memory, each with its task.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::RoomCode;
use dashmap::{DashMap, Entry, VacantEntry};
use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, TryAcquireError, mpsc};
use tracing::Instrument;

use crate::addresses::Slot;
use crate::mailbox::{Inbox, Input, Mailbox, Reply, restarting};
use crate::room::RoomSpec;
use crate::store::Cluster;
use crate::task::{self, Runnable, Services};
use crate::{limits, process};

#[derive(Debug)]
pub(super) struct LoadedRooms {
    services: Arc<Services>,
    cluster: Option<Arc<dyn Cluster>>,
    /// No guard of this map is held across an `await`.
    mailboxes: DashMap<RoomCode, Mailbox>,
    free_places: Semaphore,
    /// Rooms that have left memory, and that the store still takes for loaded.
    unreleased: Mutex<BTreeSet<RoomCode>>,
}

/// Where a room comes from.
pub(super) enum Origin {
    /// `reply` says whether the new room was stored.
    Spec {
        spec: Box<RoomSpec>,
        slot: Option<Slot>,
        reply: Reply,
    },
    Store,
    /// It is not loaded at all. Its code is only held while it is marked as idle.
    Unreleased,
}

impl LoadedRooms {
    pub(super) fn new(services: Arc<Services>, cluster: Option<Arc<dyn Cluster>>, max_rooms: u32) -> Self {
        Self {
            services,
            cluster,
            mailboxes: DashMap::new(),
            free_places: Semaphore::new(max_rooms as usize),
            unreleased: Mutex::default(),
        }
    }

    pub(super) fn contains(&self, code: RoomCode) -> bool {
        self.mailboxes.contains_key(&code)
    }

    pub(super) fn count(&self) -> usize {
        self.mailboxes.len()
    }

    /// Starts a room under a fresh code.
    pub(super) fn open_new(self: &Arc<Self>, origin: Origin) -> Result<RoomCode, Refusal> {
        let code = RoomCode::from_bits((self.services.random_bits)());
        let Entry::Vacant(entry) = self.mailboxes.entry(code) else { return Err(restarting()) };
        self.spawn(entry, origin, None);
        Ok(code)
    }

    /// Loads the room if it is not in memory. Gives none if it is just leaving.
    pub(super) async fn deliver(self: &Arc<Self>, code: RoomCode, input: Input) -> Option<Mailbox> {
        let mailbox = match self.mailboxes.entry(code) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => return Some(self.spawn(entry, Origin::Store, Some(input))),
        };
        mailbox.send(input.into()).await.ok().map(|()| mailbox)
    }

    pub(super) fn nudge(&self, code: RoomCode, input: Input) {
        let mailbox =
            self.mailboxes.get(&code).filter(|mailbox| mailbox.capacity() == mailbox.max_capacity());
        mailbox.and_then(|mailbox| mailbox.try_send(input.into()).ok());
    }

    /// A room that has been loaded again is released when it next leaves memory.
    pub(super) fn release_unreleased(self: &Arc<Self>) {
        let codes = std::mem::take(&mut *self.unreleased.lock());
        for code in codes {
            match self.mailboxes.entry(code) {
                Entry::Vacant(entry) => drop(self.spawn(entry, Origin::Unreleased, None)),
                Entry::Occupied(_) => {}
            }
        }
    }

    /// No room is opened from now on.
    pub(super) fn close(&self) {
        self.free_places.close();
    }

    pub(super) async fn unload_all(&self) {
        // In order, so that a simulation repeats from its seed.
        let mailboxes: BTreeMap<_, _> =
            self.mailboxes.iter().map(|room| (*room.key(), room.value().clone())).collect();
        for mailbox in mailboxes.into_values() {
            mailbox.send(Input::Stop.into()).await.ok();
        }
    }

    /// `first` is queued before the task starts, or the room could refuse to open with nobody to hear why.
    fn spawn(
        self: &Arc<Self>,
        entry: VacantEntry<'_, RoomCode, Mailbox>,
        origin: Origin,
        first: Option<Input>,
    ) -> Mailbox {
        let (code, (mailbox, inbox)) = (*entry.key(), mpsc::channel(limits::MAILBOX_MESSAGES));
        first.into_iter().for_each(|input| mailbox.try_send(input.into()).expect("a new mailbox is empty"));
        drop(entry.insert(mailbox.clone()));
        let registration = Registration { rooms: self.clone(), code, inbox, maker: None, refusal: None };
        process::spawn(registration.run(origin).instrument(tracing::info_span!(parent: None, "room", %code)));
        mailbox
    }
}

/// A room's place in the map. It is given up on any exit, a panic included.
struct Registration {
    rooms: Arc<LoadedRooms>,
    code: RoomCode,
    inbox: Inbox,
    /// Whoever waits to hear that the room is made.
    maker: Option<Reply>,
    /// Why the room could not be opened.
    refusal: Option<Refusal>,
}

impl Registration {
    async fn run(mut self, origin: Origin) {
        let ran = AssertUnwindSafe(self.open_and_run(origin)).catch_unwind().await;
        let (rooms, code) = (&*self.rooms, self.code);
        // Even a load or a first commit that failed, or a panic, may have left the room marked as this node's.
        // That must be undone before the code can be loaded again. A stopping server leaves it to its next start.
        if ran.unwrap_or(true)
            && !rooms.free_places.is_closed()
            && let Err(error) = rooms.services.store.release(code).await
        {
            tracing::warn!(%error, "the room could not be marked as idle");
            // A cluster's store remembers this by itself, with the epoch that it needs.
            rooms.unreleased.lock().extend(rooms.cluster.is_none().then_some(code));
        }
    }

    /// Says whether the store may now take the room for this node's.
    async fn open_and_run(&mut self, origin: Origin) -> bool {
        let (rooms, code) = (&*self.rooms, self.code);
        let new = match origin {
            Origin::Spec { spec, slot, reply } => {
                self.maker = Some(reply);
                Some((spec, slot))
            }
            Origin::Store => None,
            Origin::Unreleased => return true,
        };
        let mut is_ours = false;
        let running = async {
            let _place = rooms.free_places.try_acquire().map_err(no_place)?;
            let opened = match (new, &rooms.cluster) {
                (Some((spec, slot)), _) => Ok(task::create(&rooms.services, code, &spec, slot)?),
                // Another node was quicker. Whoever waits here gets no answer, and looks for the room again.
                (None, Some(cluster)) if !cluster.claim(code).await? => return Ok(()),
                (None, _) => Box::pin(task::load(&rooms.services, code)).await,
            };
            is_ours = !opened.as_ref().is_err_and(|refusal| refusal.code == Code::NO_SUCH_ROOM);
            start_and_run(opened?, &mut self.maker, &mut self.inbox).await
        };
        self.refusal = running.await.err();
        is_ours
    }
}

async fn start_and_run(
    mut room: Box<dyn Runnable>,
    maker: &mut Option<Reply>,
    inbox: &mut Inbox,
) -> Result<(), Refusal> {
    room.start().await?;
    maker.take().map(|maker| maker.send(Ok(())));
    room.run(inbox).await;
    Ok(())
}

impl Drop for Registration {
    /// Whoever is still waiting gets the refusal, or else no answer, and then tries again.
    fn drop(&mut self) {
        self.rooms.mailboxes.remove(&self.code);
        self.inbox.close();
        let requests = std::iter::from_fn(|| self.inbox.try_recv().ok())
            .filter_map(|input| if let Input::Request(_, reply) = *input { Some(reply) } else { None });
        for reply in requests.chain(self.maker.take()) {
            self.refusal.clone().map(|refusal| reply.send(Err(refusal)));
        }
    }
}

fn no_place(error: TryAcquireError) -> Refusal {
    match error {
        TryAcquireError::Closed => restarting(),
        TryAcquireError::NoPermits => {
            Refusal::new(Code::TOO_MANY_ROOMS, "the server has as many rooms as it can hold")
                .retry_after(10 * limits::RETRY_MS)
        }
    }
}
