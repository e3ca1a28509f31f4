//! Quick match. A queue is simply a waiting room with a free seat, so it is as durable as any room.
//! One task serves the requests in turn, so that two who ask at once do not each make a room.
//! Between nodes, a lock in the database does the same.

use std::sync::{Arc, Weak};

use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::{Code, Entry, Quick, Refusal};
use carom_shared::room::Seating;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::Hall;
use crate::addresses::Address;
use crate::room::typed;
use crate::store::RoomFilter;
use crate::task::{self, Input, Mailbox, Visitor};

/// Keeps a slow store from building a backlog of clients who have given up.
const TICKET_TIME: std::time::Duration = std::time::Duration::from_secs(10);

#[derive(Debug)]
pub(super) struct Ticket {
    visitor: Visitor,
    address: Address,
    asked_at: Instant,
    reply: oneshot::Sender<Result<Mailbox, Refusal>>,
}

pub(super) async fn ask(
    matchmaker: &mpsc::Sender<Ticket>,
    visitor: Visitor,
    address: Address,
) -> Result<Mailbox, Refusal> {
    let (reply, answer) = oneshot::channel();
    matchmaker.send(Ticket { visitor, address, asked_at: Instant::now(), reply }).await.ok();
    answer.await.unwrap_or_else(|_| Err(task::restarting()))
}

pub(super) async fn run(hall: Weak<Hall>, mut tickets: mpsc::Receiver<Ticket>) {
    while let Some(Ticket { visitor, address, asked_at, reply }) = tickets.recv().await
        && let (Some(hall), Entry::Quick(quick)) = (hall.upgrade(), &visitor.hello.entry)
    {
        // Dropping the reply tells the client to ask again, if it is still there.
        if asked_at.elapsed() > TICKET_TIME {
            continue;
        }
        if let Err(Ok(mailbox)) = reply.send(seat(&hall, quick, &visitor, address).await) {
            mailbox.send(Input::Disconnected(visitor.link)).await.ok();
        }
    }
}

async fn seat(
    hall: &Arc<Hall>,
    quick: &Quick,
    visitor: &Visitor,
    address: Address,
) -> Result<Mailbox, Refusal> {
    if ![Seating::Two, Seating::TwoVsTwo].contains(&quick.seating) {
        return Err(Refusal::out_of_range("a quick match's seating is 2 or 2v2"));
    }
    if quick.player.seat.is_some() || quick.player.side.is_some() {
        return Err(Refusal::new(Code::NOT_ALLOWED, "a quick match chooses the seats itself"));
    }
    if let Some(room) = hall.room_of(&quick.token).await? {
        return hall.visit(room, visitor).await;
    }
    let queue = with_game(visitor.hello.new_room_kind(), QueueOf(quick)).ok_or_else(task::unknown_game)??;
    let _locked = match hall.store.cluster() {
        Some(cluster) => Some(cluster.lock_queue(&queue).await?),
        None => None,
    };
    let mut waiting = hall.store.rooms(RoomFilter::Queue(queue), None).await?;
    waiting.sort_by_key(|room| std::cmp::Reverse(room.players.len()));
    for room in waiting {
        match hall.visit(room.charter.code, visitor).await {
            Err(refusal) if [Code::ROOM_FULL, Code::NO_SUCH_ROOM].contains(&refusal.code) => {}
            seated => return seated,
        }
    }
    hall.found(&quick.token, visitor, address).await
}

struct QueueOf<'a>(&'a Quick);

impl WithGame for QueueOf<'_> {
    type Output = Result<String, Refusal>;

    fn run<G: Game>(self) -> Self::Output {
        let rules = typed(self.0.rules.as_ref())?.unwrap_or_default();
        Ok(task::queue_of::<G>(self.0.seating, self.0.player.bot, &rules))
    }
}
