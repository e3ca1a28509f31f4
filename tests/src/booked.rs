//! A member who answers a call, on a server that may break off at any moment.

use carom_shared::protocol::FEATURES;
use serde_json::{Value, json};

use crate::{Encoding, RawSocket, TestMember, token};

/// A seat in a room that a tournament or the ladder has booked. Each step gives `None` if the server breaks off or
/// invites a retry, and the member can then come again.
#[derive(Debug)]
pub struct BookedSeat {
    socket: RawSocket,
    welcome: Value,
}

impl BookedSeat {
    /// Joins the room at `address`. Panics at a refusal that invites no retry.
    pub async fn take(member: &TestMember, address: &str, room: &str) -> Option<Self> {
        let hello =
            json!({ "protocol": 1, "type": "join", "room": room, "token": token(), "features": FEATURES });
        let mut socket = RawSocket::try_connect(address, Encoding::Json).await?;
        socket.try_send(member.hello(hello)).await;
        let welcome = socket.next().await?;
        assert!(welcome["type"] == "welcome" || welcome["retry_after_ms"].is_u64(), "{welcome}");
        (welcome["type"] == "welcome").then_some(Self { socket, welcome })
    }

    /// Plays four-ball to one score. The opener wins with the first shot, or misses and resigns.
    pub async fn play(self, is_to_win: bool) -> Option<()> {
        let miss =
            json!({ "type": "shoot", "turn": 1, "shot": { "aim_mdeg": 180_000, "power_permille": 10 } });
        let commands = match (self.opens(), is_to_win) {
            (true, true) => vec![json!({ "game": TestMember::scoring_opening() })],
            (true, false) => vec![json!({ "game": miss }), resignation()],
            (false, _) => Vec::new(),
        };
        self.finish(commands).await
    }

    /// Ends any match at once: the opener resigns, or whoever faces the AI.
    pub async fn cut_short(self) -> Option<()> {
        let resigns = self.opens() || self.players().any(|player| player["kind"] == "ai");
        self.finish(Vec::from_iter(resigns.then(resignation))).await
    }

    fn players(&self) -> impl Iterator<Item = &Value> {
        self.welcome["snapshot"]["players"].as_array().expect("a snapshot").iter()
    }

    fn opens(&self) -> bool {
        self.players().any(|player| player["id"] == self.welcome["player"] && player["seat"] == 0)
    }

    /// Waits for the start, sends those of the commands that the room has not had, and waits for the end.
    async fn finish(mut self, commands: Vec<Value>) -> Option<()> {
        match self.welcome["snapshot"]["phase"].as_str() {
            Some("finished") => return Some(()),
            Some("waiting") => self.hear("started").await?,
            _ => {}
        }
        for (n, mut command) in (1..).zip(commands).skip(self.welcome["last_n"].as_u64()? as usize) {
            (command["type"], command["n"]) = (json!("command"), json!(n));
            self.socket.try_send(command).await;
            self.hear_where(|message| message["by"]["n"] == n || message["n"] == n).await?;
        }
        self.hear("ended").await
    }

    async fn hear(&mut self, event: &str) -> Option<()> {
        self.hear_where(|message| message["room"]["type"] == event).await
    }

    async fn hear_where(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Option<()> {
        loop {
            let message = self.socket.next().await.filter(|message| message["retry_after_ms"].is_null())?;
            assert!(message["code"].is_null(), "{message}");
            if is_wanted(&message) {
                return Some(());
            }
        }
    }
}

fn resignation() -> Value {
    json!({ "room": { "type": "resign" } })
}
