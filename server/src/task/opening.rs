//! Bringing a room into memory, new or from the store. Here a game's name becomes its type.

use std::future::Future;
use std::pin::Pin;
use std::sync::Arc;

use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::{Code, Encoding, Entry, Hello, Refusal};
use carom_shared::room::{Access, Change, Charter, Event, RoomCode, RoomEvent, RoomState};
use tokio::sync::mpsc;

use super::door::check_game;
use super::{Input, RoomTask};
use crate::hall::Hall;
use crate::room::{Changes, Room, typed};
use crate::secret::SecretHash;
use crate::sheets::furnish;
use crate::store::{SeatToken, StoredRoom};

/// A room's whole stay in memory. It fails only if the room could not be opened.
type Stay<'a> = Pin<Box<dyn Future<Output = Result<(), Refusal>> + Send + 'a>>;

/// Makes the room that `hello` asks for, and runs it.
pub(crate) fn found(
    hall: Arc<Hall>,
    code: RoomCode,
    hello: Hello,
    inbox: &mut mpsc::Receiver<Input>,
) -> Result<Stay<'_>, Refusal> {
    let founding = Founding { hall, code, hello: &hello, inbox };
    with_game(hello.new_room_kind(), founding).ok_or_else(unknown_game)?
}

/// Loads a stored room, and runs it.
pub(crate) async fn load(
    hall: Arc<Hall>,
    code: RoomCode,
    inbox: &mut mpsc::Receiver<Input>,
) -> Result<Stay<'_>, Refusal> {
    let missing = || {
        Refusal::new(
            Code::NO_SUCH_ROOM,
            format!("there is no room {code}; check the code, or ask for a new one"),
        )
    };
    let stored = hall.store.load(code).await?.ok_or_else(missing)?;
    with_game(&stored.kind.clone(), Loading { hall, stored, inbox }).ok_or_else(unknown_game)?
}

pub(crate) fn unknown_game() -> Refusal {
    Refusal::new(Code::WRONG_GAME, "this server does not have that game")
}

struct Founding<'a, 'hello> {
    hall: Arc<Hall>,
    code: RoomCode,
    hello: &'hello Hello,
    inbox: &'a mut mpsc::Receiver<Input>,
}

impl<'a> WithGame for Founding<'a, '_> {
    type Output = Result<Stay<'a>, Refusal>;

    fn run<G: Game>(self) -> Self::Output {
        check_game::<G>(self.hello)?;
        let charter = |seating, access| Charter::new(self.code, G::KIND, seating, access);
        let furnished = |wish| furnish::<G>(&self.hall.house_rules, wish);
        let (token, guest, (room, changes)) = match &self.hello.entry {
            Entry::Create(create) => {
                let charter =
                    charter(create.seating, if create.public { Access::Public } else { Access::Private });
                let (rules, guest) =
                    (typed(create.rules.as_ref())?.unwrap_or_default(), create.player.as_ref());
                (create.token, guest, Room::<G>::found(charter, furnished(rules)?, &create.ai, guest)?)
            }
            Entry::Quick(quick) => {
                let (rules, guest) =
                    (G::quick_rules(&typed(quick.rules.as_ref())?.unwrap_or_default()), Some(&quick.player));
                (
                    quick.token,
                    guest,
                    Room::found(charter(quick.seating, Access::Quick), furnished(rules)?, &[], guest)?,
                )
            }
            _ => return Err(Refusal::new(Code::MALFORMED, "that hello makes no room")),
        };
        let last_joined = changes.iter().rev().find_map(|change| match change {
            Change::Room(RoomEvent::Joined { player }) => Some(player.id),
            _ => None,
        });
        let token = SeatToken { hash: SecretHash::of(token.secret_bytes()), player: guest.and(last_joined) };
        Ok(stay(RoomTask::new(self.hall, room, Vec::new()), changes, Some(token), self.inbox))
    }
}

struct Loading<'a> {
    hall: Arc<Hall>,
    stored: StoredRoom,
    inbox: &'a mut mpsc::Receiver<Input>,
}

impl<'a> WithGame for Loading<'a> {
    type Output = Result<Stay<'a>, Refusal>;

    fn run<G: Game>(self) -> Self::Output {
        let state = rebuild::<G>(&self.stored).map_err(|error| {
            tracing::error!(%error, "a stored room cannot be read");
            Refusal::new(
                Code::UNAVAILABLE,
                "this room's stored events cannot be read; tell the server's operator",
            )
        })?;
        let task = RoomTask::new(self.hall, Room::new(state), self.stored.tokens);
        Ok(stay(task, vec![Change::Room(RoomEvent::Reloaded)], None, self.inbox))
    }
}

fn rebuild<G: Game>(stored: &StoredRoom) -> Result<RoomState<G>, Box<dyn std::error::Error>> {
    let mut state: Option<RoomState<G>> =
        stored.snapshot.as_ref().map(|bytes| Encoding::MessagePack.decode(bytes)).transpose()?;
    for bytes in &stored.events {
        let event: Event<G> = Encoding::MessagePack.decode(bytes)?;
        if let (None, Change::Room(RoomEvent::Created { charter, rules })) = (&state, &event.change) {
            state = Some(RoomState::new(charter.clone(), rules.clone()));
        }
        state
            .as_mut()
            .filter(|state| state.seq + 1 == event.seq)
            .ok_or("its events have a gap")?
            .apply(&event);
    }
    Ok(state.ok_or("it has no events")?)
}

fn stay<G: Game>(
    task: RoomTask<G>,
    first: Changes<G>,
    token: Option<SeatToken>,
    inbox: &mut mpsc::Receiver<Input>,
) -> Stay<'_> {
    let mut task = Box::new(task);
    Box::pin(async move {
        let moment = task.moment();
        Box::pin(task.commit(moment, None, first, token)).await?;
        task.run(inbox).await;
        Ok(())
    })
}
