//! A tournament's calls, which reach a member in the lobby and in any room.

use std::pin::Pin;
use std::time::{Duration, Instant};

use carom_client::{Club, Server};
use carom_shared::club::Call;
use carom_shared::room::RoomCode;
use tokio::time::sleep;

use crate::names::unmarked;
use crate::terminal::words::tr;

/// A new call ends the wait at once. One that is withdrawn goes from the screen after it.
const CALL_WAIT: Duration = Duration::from_secs(5);

/// Listens for them during a stay in a room.
pub(super) struct Calls {
    server: Server,
    calls: Vec<Call>,
    heard_at: Instant,
    asking: Pin<Box<dyn Future<Output = Option<Vec<Call>>>>>,
}

impl Calls {
    pub(super) fn new(server: &Server) -> Self {
        let asking = Box::pin(ask(server.clone(), Vec::new()));
        Self { server: server.clone(), calls: Vec::new(), heard_at: Instant::now(), asking }
    }

    /// Waits for an answer, and takes it in. Cancel-safe.
    pub(super) async fn hear(&mut self) {
        if let Some(calls) = self.asking.as_mut().await {
            (self.calls, self.heard_at) = (calls, Instant::now());
        }
        self.asking = Box::pin(ask(self.server.clone(), self.calls.iter().map(|call| call.room).collect()));
    }

    /// The first room but this one to which the member is called.
    pub(super) fn away_from(&self, here: RoomCode) -> Option<RoomCode> {
        self.calls.iter().map(|call| call.room).find(|room| *room != here)
    }

    /// The call to this room counts only while its match is still to start.
    pub(super) fn alerts(&self, here: RoomCode, is_waiting: bool) -> Vec<String> {
        let shown = self.calls.iter().filter(|call| call.room != here || is_waiting);
        let alert = |call: &Call| {
            let words = in_words(call, self.heard_at.elapsed());
            if call.room == here {
                words
            } else {
                tr!("{words} J goes there.", "{words} J를 누르면 이동합니다.")
            }
        };
        shown.map(alert).collect()
    }
}

/// None while the server is away, of which the room's own connection tells the player. A guest is never called.
async fn ask(server: Server, known: Vec<RoomCode>) -> Option<Vec<Call>> {
    if !server.has_key() {
        return std::future::pending().await;
    }
    let account = Club::of(&server).await_call(&known, CALL_WAIT).await;
    if account.is_err() {
        sleep(CALL_WAIT).await;
    }
    Some(account.ok()?.calls)
}

/// `age` is the time since the server gave the call.
pub(super) fn in_words(call: &Call, age: Duration) -> String {
    let [name, opponent] = [&call.name, &call.opponent].map(|text| unmarked(text.as_deref().unwrap_or("?")));
    let left = call.no_show_in_s.map(|left_s| {
        let left_s = u64::from(left_s).saturating_sub(age.as_secs());
        let clock = format!("{}:{:02}", left_s / 60, left_s % 60);
        tr!(" Walkover in {clock}.", " {clock} 뒤 기권 처리.")
    });
    let left = left.unwrap_or_default();
    tr!("Your match against {opponent}, in {name}.{left}", "{name}: {opponent} 님과 칠 차례입니다.{left}")
}
