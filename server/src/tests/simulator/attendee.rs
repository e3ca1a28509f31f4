//! A member who answers every call, on whichever node is up, and ends each match by resigning or being resigned to.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use carom_shared::protocol::{Code, Encoding, PING_AFTER_MS, SILENCE_MS};
use carom_shared::room::{Phase, RoomCode};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout, timeout_at};

use super::running::{one_in, pick};
use crate::tests::client::Client;
use crate::tests::hall::answer;
use crate::tests::rig::{Rig, below, wait_ms};

/// How long a member waits for a node that says nothing to a request or a hello.
const ANSWER_TIME: Duration = Duration::from_secs(10);

pub(super) struct Venue {
    pub(super) nodes: Vec<Rig>,
    /// Each room and side from which a resignation was sent.
    pub(super) resigned: Mutex<BTreeSet<(RoomCode, u8)>>,
}

impl Venue {
    pub(super) fn count(&self, what: &'static str, more: usize) {
        self.nodes[0].disk.count_many(what, more);
    }

    /// A dead one refuses a connection at once.
    pub(super) fn live_node(&self) -> Option<&Rig> {
        let live: Vec<_> = self.nodes.iter().filter(|rig| !rig.cable().is_cut()).collect();
        (!live.is_empty()).then(|| pick(&live))
    }
}

pub(super) async fn attend(venue: Arc<Venue>, member: u32) {
    let (mut last_room, mut is_hurried) = (None, false);
    // As a balancer does, each try goes to the next node.
    for rig in venue.nodes.iter().cycle().skip(member as usize) {
        wait_ms(if std::mem::take(&mut is_hurried) { 250 } else { 1_000 + u64::from(below(3_000)) }).await;
        let asking = rig.serve(async { rig.node().director.calls_to(member.into()) });
        let Ok(Some(calls)) = timeout(ANSWER_TIME, asking).await else {
            is_hurried = true;
            continue;
        };
        assert!(calls.len() <= 1, "M{member} is called to two matches: {calls:?}");
        let Some(room) = calls.first().map(|call| call.room) else { continue };
        // Some take long enough for an outage to catch them on their way.
        if last_room.replace(room) != Some(room) && one_in(3) {
            wait_ms(below(8_000).into()).await;
        }
        let cut = rig.cable().cut.clone();
        is_hurried = cut.run_until_cancelled(visit(&venue, rig, room, member)).await != Some(true);
    }
}

/// False if the member is to try again at once.
async fn visit(venue: &Venue, rig: &Rig, room: RoomCode, member: u32) -> bool {
    let socket = match timeout(ANSWER_TIME, rig.open(answer(room, member), Encoding::MessagePack)).await {
        Ok(Ok(socket)) => socket,
        Ok(Err(refusal)) => {
            // The call may have ended, and a finished room frees the seats of those who have gone.
            let is_over = [Code::NO_SUCH_ROOM, Code::ROOM_FULL].contains(&refusal.code);
            assert!(is_over || refusal.retry_after_ms.is_some(), "M{member} is locked out: {refusal}");
            return is_over;
        }
        Err(_) => return false,
    };
    let mut is_over = false;
    if let Ok(mut client) = Client::welcomed(rig.disk.clone(), socket.clone(), None).await {
        play(venue, &mut client, member).await;
        is_over = client.state.phase == Phase::Finished;
    }
    tokio::spawn(async move { socket.close().await });
    is_over
}

/// A node that stands still may keep it waiting.
fn send(client: &Client, message: Value) {
    let socket = client.socket.clone();
    tokio::spawn(async move { socket.send(&message).await });
}

async fn play(venue: &Venue, client: &mut Client, member: u32) {
    let (store, mut has_looked) = (&venue.nodes[0].disk.store, false);
    let mut heard_at = Instant::now();
    while client.state.phase != Phase::Finished {
        let act_at = Instant::now() + Duration::from_millis(200 + u64::from(below(2_000)));
        while let Ok(heard) = timeout_at(act_at, client.hear()).await {
            if heard.is_err() {
                return;
            }
            heard_at = Instant::now();
        }
        match heard_at.elapsed().as_millis() as u64 {
            SILENCE_MS.. => return venue.count("silences", 1),
            PING_AFTER_MS.. => send(client, json!({"type": "ping"})),
            _ => {}
        }
        if one_in(40) {
            return venue.count("drops", 1);
        }
        let Some((turn, me)) = client.state.game().and_then(|game| game.position.turn).zip(client.me())
        else {
            continue;
        };
        if !std::mem::replace(&mut has_looked, true) {
            let rooms = store.directory.rooms_of(member.into()).await.unwrap();
            let playing = rooms.iter().filter(|room| room.phase == Phase::Playing);
            assert!(playing.count() <= 1, "M{member} is in two matches");
        }
        if turn.seat == me.seat && (turn.number > 2 || one_in(2)) {
            venue.resigned.lock().insert((client.room(), client.state.charter.seating.side_of(me.seat)));
            send(client, client.command(json!({"room": {"type": "resign"}})));
        } else if turn.seat == me.seat {
            send(client, client.soft_shot());
        }
    }
}
