//! Quick match. A queue is a waiting room with a free seat, so it is as durable as any room.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::{Code, Quick, Refusal};
use carom_shared::room::{Access, Seating};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::addresses::{Address, Addresses};
use crate::mailbox::{Mailbox, Request, Visitor, restarting};
use crate::registry::Registry;
use crate::room::{Reservation, RoomSpec, queue_of, typed, unknown_game};
use crate::store::{RoomFilter, Stores};

/// Keeps a slow store from building a backlog of clients who have given up.
const WAITING_TIME: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct Matchmaker {
    stores: Stores,
    addresses: Arc<Addresses>,
    registry: Arc<Registry>,
    /// Requests are served in turn, so that two who ask at once do not each make a room. Between nodes,
    /// the cluster's lock on the queue does the same.
    turn: Mutex<()>,
}

impl Matchmaker {
    pub(crate) fn new(stores: Stores, addresses: Arc<Addresses>, registry: Arc<Registry>) -> Self {
        Self { stores, addresses, registry, turn: Mutex::new(()) }
    }

    /// Seats the visitor in the fullest room that waits for such a player, or else in a new one.
    pub(crate) async fn seat(
        &self,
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
        let kind = visitor.hello.new_room_kind();
        let Queue { name, rules } = with_game(kind, QueueOf(quick)).ok_or_else(unknown_game)??;

        let _turn = timeout(WAITING_TIME, self.turn.lock()).await.map_err(|_| restarting())?;
        let _locked = match &self.stores.cluster {
            Some(cluster) => Some(cluster.lock_queue(&name).await?),
            None => None,
        };
        let enter = Request::Enter(visitor.clone());
        let mut waiting = self.stores.directory.rooms(RoomFilter::Queue(name), None).await?;
        waiting.sort_by_key(|room| Reverse(room.players.len()));
        for room in waiting {
            match self.registry.send(room.charter.code, &enter).await {
                Err(refusal) if [Code::ROOM_FULL, Code::NO_SUCH_ROOM].contains(&refusal.code) => {}
                seated => return seated,
            }
        }
        let spec = RoomSpec {
            kind: kind.to_owned(),
            seating: quick.seating,
            access: Access::Quick,
            rules: Some(rules),
            ai: Vec::new(),
            reservations: vec![Reservation::new(&quick.token, Some(quick.player.clone()))],
            maker: Some(visitor.hello.clone()),
        };
        let room = self.registry.create(spec, Some(self.addresses.take_room(address)?)).await?;
        self.registry.send(room, &enter).await
    }
}

/// Those who want the same match, and the rules that they get.
struct Queue {
    name: String,
    rules: Value,
}

struct QueueOf<'a>(&'a Quick);

impl WithGame for QueueOf<'_> {
    type Output = Result<Queue, Refusal>;

    fn run<G: Game>(self) -> Self::Output {
        let wish = typed(self.0.rules.as_ref())?.unwrap_or_default();
        Ok(Queue {
            name: queue_of::<G>(self.0.seating, self.0.player.bot, &wish),
            rules: json!(G::quick_rules(&wish)),
        })
    }
}
