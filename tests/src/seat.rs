//! A raw socket that holds a seat.

use serde_json::{Value, json};

use crate::{Encoding, RawSocket, TestServer, token};

/// A seated player whose commands are numbered for it.
#[derive(Debug)]
pub struct RawSeat {
    /// The player's connection, for anything that the methods here do not cover.
    pub socket: RawSocket,
    /// The secret that holds the seat, with which a test can resume it.
    pub token: String,
    /// The server's answer to the hello.
    pub welcome: Value,
    last_n: u64,
}

impl RawSeat {
    /// Connects, sends `hello` with the protocol and a new token filled in, and asserts that it is welcomed.
    pub async fn enter(server: &TestServer, encoding: Encoding, mut hello: Value) -> Self {
        let (mut socket, token) = (server.socket(encoding).await, token());
        hello["token"] = json!(token);
        let welcome = socket.greet(hello).await;
        assert_eq!(welcome["type"], "welcome", "{welcome}");
        Self { socket, token, welcome, last_n: 0 }
    }

    /// Seats two people in a new room, and waits until their match has started. The first is to shoot.
    pub async fn pair(server: &TestServer, encoding: Encoding) -> [Self; 2] {
        let player = |name: &str| json!({ "name": name, "ready": true });
        let first = Self::enter(server, encoding, json!({ "type": "create", "player": player("A") })).await;
        let join = json!({ "type": "join", "room": first.room(), "player": player("B") });
        let mut pair = [first, Self::enter(server, encoding, join).await];
        for seat in &mut pair {
            seat.socket.receive_where(|message| message["room"]["type"] == "started").await;
        }
        pair
    }

    /// Gives the code of the room that the seat is in.
    pub fn room(&self) -> &str {
        self.welcome["room"].as_str().expect("a welcome names its room")
    }

    /// Numbers and sends `{"room": ...}` or `{"game": ...}`, and gives the answer to it.
    pub async fn command(&mut self, mut command: Value) -> Value {
        self.last_n += 1;
        (command["type"], command["n"]) = (json!("command"), json!(self.last_n));
        self.socket.send(command).await;
        let by = json!({ "player": self.welcome["player"], "n": self.last_n });
        self.socket.receive_where(|message| message["by"] == by || message["n"] == by["n"]).await
    }

    /// Resigns, and gives the path of the match's record.
    pub async fn resign(&mut self, server: &TestServer) -> String {
        let record = server.snapshot(self.room()).await["play"]["lineup"]["record"].take();
        self.command(json!({ "room": { "type": "resign" } })).await;
        self.socket.receive_where(|message| message["room"]["type"] == "ended").await;
        format!("/matches/{}", record.as_str().expect("a match has begun"))
    }

    /// Plays a soft shot into the open table, which ends the inning, and gives the answer to it.
    pub async fn miss(&mut self, turn: u64) -> Value {
        let shot = json!({ "aim_mdeg": 180_000, "power_permille": 10 });
        self.command(json!({ "game": { "type": "shoot", "turn": turn, "shot": shot } })).await
    }
}
