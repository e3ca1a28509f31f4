//! Bringing a room into memory, new or from the store. Here a game's name becomes its type.

use std::sync::Arc;

use async_trait::async_trait;
use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::{Change, Event, RoomCode, RoomEvent, RoomState};

use super::room_task::RoomTask;
use super::{Services, snapshot};
use crate::addresses::Slot;
use crate::mailbox::Inbox;
use crate::packing::unpack;
use crate::room::{Changes, NewRoom, Room, RoomSpec, unknown_game};
use crate::sheets::house_rules_of;
use crate::store::{SeatToken, StoredRoom};

/// A room with no more is rebuilt on the spot. A turn on another thread waits for a busy worker at both ends, and
/// the rooms of a node that has stopped would take those turns one by one.
const FEW_EVENTS: usize = 64;

/// A room of any game that is ready to run.
#[async_trait]
pub(crate) trait Runnable: Send {
    /// Commits the events that make the room, or the one that says that it was loaded.
    async fn start(&mut self) -> Result<(), Refusal>;

    /// Serves the room until it leaves memory.
    async fn run(&mut self, inbox: &mut Inbox);
}

pub(crate) fn create(
    services: &Arc<Services>,
    code: RoomCode,
    spec: &RoomSpec,
    slot: Option<Slot>,
) -> Result<Box<dyn Runnable>, Refusal> {
    with_game(&spec.kind, Creating { services, code, spec, slot }).ok_or_else(unknown_game)?
}

pub(crate) async fn load(services: &Arc<Services>, code: RoomCode) -> Result<Box<dyn Runnable>, Refusal> {
    let missing = || {
        Refusal::new(
            Code::NO_SUCH_ROOM,
            format!("there is no room {code}; check the code, or ask for a new one"),
        )
    };
    let stored = services.store.load(code).await?.ok_or_else(missing)?;
    let is_heavy = with_game(&stored.kind, IsHeavy).ok_or_else(unknown_game)?;
    if !is_heavy && stored.events.len() <= FEW_EVENTS {
        return with_game(&stored.kind, Loading { services, stored: &stored }).ok_or_else(unknown_game)?;
    }
    let heavy_threads = is_heavy.then(|| services.heavy_threads(&stored.kind));
    let threads = heavy_threads.as_deref().unwrap_or(&services.loading_threads);
    let services = services.clone();
    let loading = move || with_game(&stored.kind, Loading { services: &services, stored: &stored });
    threads.run(loading).await.ok_or_else(unknown_game)?
}

struct IsHeavy;

impl WithGame for IsHeavy {
    type Output = bool;

    fn run<G: Game>(self) -> bool {
        G::IS_HEAVY
    }
}

struct Opened<G: Game> {
    task: RoomTask<G>,
    first_changes: Changes<G>,
    first_tokens: Vec<SeatToken>,
}

#[async_trait]
impl<G: Game> Runnable for Opened<G> {
    async fn start(&mut self) -> Result<(), Refusal> {
        let (changes, tokens) =
            (std::mem::take(&mut self.first_changes), std::mem::take(&mut self.first_tokens));
        self.task.commit(self.task.moment(), None, changes, tokens).await
    }

    async fn run(&mut self, inbox: &mut Inbox) {
        self.task.run(inbox).await;
    }
}

struct Creating<'a> {
    services: &'a Arc<Services>,
    code: RoomCode,
    spec: &'a RoomSpec,
    slot: Option<Slot>,
}

impl WithGame for Creating<'_> {
    type Output = Result<Box<dyn Runnable>, Refusal>;

    fn run<G: Game>(self) -> Self::Output {
        let house = house_rules_of::<G>(&self.services.house_rules)?;
        let NewRoom { room, changes, tokens } = self.spec.build::<G>(self.code, house.as_ref())?;
        Ok(Box::new(Opened {
            task: RoomTask::new(self.services.clone(), room, Vec::new(), self.slot),
            first_changes: changes,
            first_tokens: tokens.into_iter().map(|(hash, player)| SeatToken { hash, player }).collect(),
        }))
    }
}

struct Loading<'a> {
    services: &'a Arc<Services>,
    stored: &'a StoredRoom,
}

impl WithGame for Loading<'_> {
    type Output = Result<Box<dyn Runnable>, Refusal>;

    fn run<G: Game>(self) -> Self::Output {
        let room = rebuild::<G>(self.stored).map_err(|error| {
            tracing::error!(%error, "a stored room cannot be read");
            Refusal::new(
                Code::UNAVAILABLE,
                "this room's stored events cannot be read; tell the server's operator",
            )
        })?;
        let mut task = RoomTask::new(self.services.clone(), room, self.stored.tokens.clone(), None);
        // Those who come back to a room that has moved have most likely heard this one.
        task.last_frames.extend(self.stored.events.last().cloned());
        Ok(Box::new(Opened {
            task,
            first_changes: vec![Change::Room(RoomEvent::Reloaded)],
            first_tokens: Vec::new(),
        }))
    }
}

pub(super) fn rebuild<G: Game>(stored: &StoredRoom) -> Result<Room<G>, Box<dyn std::error::Error>> {
    let mut room = stored.snapshot.as_ref().map(|bytes| snapshot::read(bytes)).transpose()?.map(Room::new);
    for bytes in &stored.events {
        let event: Event<G> = unpack(bytes)?;
        if let (None, Change::Room(RoomEvent::Created { charter, rules })) = (&room, &event.change) {
            room = Some(Room::new(RoomState::new(charter.clone(), rules.clone())));
        }
        room.as_mut()
            .filter(|room| room.state().seq + 1 == event.seq)
            .ok_or("its events have a gap")?
            .apply(&event);
    }
    Ok(room.ok_or("it has no events")?.into_loaded())
}
