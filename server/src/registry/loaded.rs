//! The rooms in this node's memory, each with its task.

use std::sync::Arc;

use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::RoomCode;
use dashmap::{DashMap, Entry, VacantEntry};
use tokio::sync::{Semaphore, TryAcquireError, mpsc};
use tracing::Instrument;

use crate::addresses::Slot;
use crate::limits;
use crate::mailbox::{Input, Mailbox, Reply, restarting};
use crate::room::RoomSpec;
use crate::store::Cluster;
use crate::task::{self, Runnable, Services};

#[derive(Debug)]
pub(super) struct LoadedRooms {
    services: Arc<Services>,
    cluster: Option<Arc<dyn Cluster>>,
    /// No guard of this map is held across an `await`.
    mailboxes: DashMap<RoomCode, Mailbox>,
    free_places: Semaphore,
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
}

impl LoadedRooms {
    pub(super) fn new(services: Arc<Services>, cluster: Option<Arc<dyn Cluster>>, max_rooms: u32) -> Self {
        Self { services, cluster, mailboxes: DashMap::new(), free_places: Semaphore::new(max_rooms as usize) }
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
        mailbox.send(input).await.ok().map(|()| mailbox)
    }

    /// No room is opened from now on.
    pub(super) fn close(&self) {
        self.free_places.close();
    }

    pub(super) async fn unload_all(&self) {
        let mailboxes: Vec<Mailbox> = self.mailboxes.iter().map(|room| room.value().clone()).collect();
        for mailbox in mailboxes {
            mailbox.send(Input::Stop).await.ok();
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
        first.into_iter().for_each(|input| mailbox.try_send(input).expect("a new mailbox is empty"));
        drop(entry.insert(mailbox.clone()));
        let registration = Registration { rooms: self.clone(), code, inbox, maker: None, refusal: None };
        tokio::spawn(registration.run(origin).instrument(tracing::info_span!(parent: None, "room", %code)));
        mailbox
    }
}

/// A room's place in the map. It is given up on any exit, a panic included.
struct Registration {
    rooms: Arc<LoadedRooms>,
    code: RoomCode,
    inbox: mpsc::Receiver<Input>,
    /// Whoever waits to hear that the room is made.
    maker: Option<Reply>,
    /// Why the room could not be opened.
    refusal: Option<Refusal>,
}

impl Registration {
    async fn run(mut self, origin: Origin) {
        let (spec, _slot) = match origin {
            Origin::Spec { spec, slot, reply } => {
                self.maker = Some(reply);
                (Some(spec), slot)
            }
            Origin::Store => (None, None),
        };
        self.refusal = self.open_and_run(spec).await.err();
    }

    async fn open_and_run(&mut self, spec: Option<Box<RoomSpec>>) -> Result<(), Refusal> {
        let (rooms, code) = (&*self.rooms, self.code);
        let _place = rooms.free_places.try_acquire().map_err(no_place)?;
        let opened = match (spec, &rooms.cluster) {
            (Some(spec), _) => Ok(task::create(&rooms.services, code, &spec)?),
            // Another node was quicker. Whoever waits here gets no answer, and looks for the room again.
            (None, Some(cluster)) if !cluster.claim(code).await? => return Ok(()),
            (None, _) => Box::pin(task::load(&rooms.services, code)).await,
        };
        let ran = match opened {
            Ok(room) => start_and_run(room, &mut self.maker, &mut self.inbox).await,
            Err(refusal) if refusal.code == Code::NO_SUCH_ROOM => return Err(refusal),
            Err(refusal) => Err(refusal),
        };
        // Even a load or a first commit that failed may have marked the room as this node's. That must be
        // undone before the code can be loaded again. A stopping server leaves it to its next start.
        if !rooms.free_places.is_closed()
            && let Err(error) = rooms.services.store.release(code).await
        {
            tracing::warn!(%error, "the room could not be marked as idle");
        }
        ran
    }
}

async fn start_and_run(
    mut room: Box<dyn Runnable>,
    maker: &mut Option<Reply>,
    inbox: &mut mpsc::Receiver<Input>,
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
            .filter_map(|input| if let Input::Request(_, reply) = input { Some(reply) } else { None });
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
