//! A member of a server's club, with the key of one device.

use serde_json::{Value, json};

use crate::{Answer, Encoding, RawSeat, TestServer, request_with_body};

/// Someone who has signed in. In a cluster, any node takes them.
#[derive(Debug, Clone)]
pub struct TestMember {
    /// Their name, as the server has it.
    pub name: String,
    /// The key of this device.
    pub key: String,
}

impl TestMember {
    /// Every test member's password.
    pub const PASSWORD: &str = "cue and blue chalk";

    /// Takes the name and the key from the answer to signing up or in, which must have succeeded.
    #[track_caller]
    pub fn of(answer: &Answer) -> Self {
        let signed_in = answer.succeeded();
        let [name, key] = ["member", "key"].map(|field| signed_in[field].as_str().expect("text").to_owned());
        Self { name, key }
    }

    /// Gives the body with which someone of this name signs up or in.
    pub fn credentials(name: &str) -> Value {
        json!({ "name": name, "password": Self::PASSWORD })
    }

    /// Signs these people up, in order.
    pub async fn sign_up<const COUNT: usize>(server: &TestServer, names: [&str; COUNT]) -> [Self; COUNT] {
        let mut members = Vec::new();
        for name in names {
            members.push(Self::of(&server.ask("POST /api/members", Self::credentials(name)).await));
        }
        members.try_into().expect("as many")
    }

    /// Signs in on a new device.
    pub async fn sign_in(server: &TestServer, name: &str) -> Self {
        Self::of(&server.ask("POST /api/keys", Self::credentials(name)).await)
    }

    /// Has the operator make them an organiser.
    pub async fn promote(&self, server: &TestServer) {
        server.admin(&format!("PUT /members/{}/organiser", self.name), &[]).await.succeeded();
    }

    /// Makes a bot account of theirs.
    pub async fn add_bot(&self, server: &TestServer, name: &str) -> Self {
        Self::of(&self.send(server, "POST /api/me/bots", json!({ "name": name })).await)
    }

    /// Gives the codes of the rooms to which they are called.
    pub async fn calls(&self, server: &TestServer) -> Vec<String> {
        let account = self.ask(server, "GET /api/me").await.succeeded();
        let calls = account["calls"].as_array().into_iter().flatten();
        calls.map(|call| call["room"].as_str().expect("a code").to_owned()).collect()
    }

    /// Has a bot account stay online on these terms.
    pub async fn reside(&self, server: &TestServer, terms: Value) {
        self.send(server, "PUT /api/me/residence", terms).await.succeeded();
    }

    /// Sends a request with their key and no body. `line` is a method and a path.
    pub async fn ask(&self, server: &TestServer, line: &str) -> Answer {
        self.send(server, line, Value::Null).await
    }

    /// Sends a request with their key and a body.
    pub async fn send(&self, server: &TestServer, line: &str, body: Value) -> Answer {
        request_with_body(&server.address, line, &[&format!("Authorization: Bearer {}", self.key)], &body)
            .await
    }

    /// Asks for a one-time link, and gives its secret.
    pub async fn link_secret(&self, server: &TestServer, line: &str) -> String {
        let made = self.ask(server, line).await.succeeded();
        made["link"].as_str().and_then(|link| link.split_once('#')).expect("a link").1.to_owned()
    }

    /// Adds their key to a hello, and a name for the server to replace.
    pub fn hello(&self, mut hello: Value) -> Value {
        (hello["key"], hello["player"]["name"]) = (json!(self.key), json!("Typed"));
        hello
    }

    /// Sends a hello with their key, and asserts that it is welcomed.
    pub async fn sit(&self, server: &TestServer, hello: Value) -> RawSeat {
        RawSeat::enter(server, Encoding::Json, self.hello(hello)).await
    }

    /// Starts a match of four-ball to one score, in a room with these `options`. Gives the seats, of which this
    /// member's is first and to shoot, and the id of the record.
    pub async fn face(&self, server: &TestServer, other: &Self, options: Value) -> ([RawSeat; 2], String) {
        let ready = |mut hello: Value, entry: &str| {
            (hello["player"]["ready"], hello["player"]["setup"]) = (json!(true), json!({ "target": 10 }));
            hello["type"] = json!(entry);
            hello
        };
        let first = self.sit(server, ready(options, "create")).await;
        let second = other.sit(server, ready(json!({ "room": first.room() }), "join")).await;
        let (mut seats, mut record) = ([first, second], String::new());
        for seat in &mut seats {
            let started = seat.socket.receive_where(|message| message["room"]["type"] == "started").await;
            record = started["room"]["lineup"]["record"].as_str().expect("an id").to_owned();
        }
        (seats, record)
    }

    /// Wins such a match with its opening shot, and gives the id of its record.
    pub async fn beat(&self, server: &TestServer, other: &Self, options: Value) -> String {
        let ([mut seat, _other], record) = self.face(server, other, options).await;
        seat.command(json!({ "game": Self::scoring_opening() })).await;
        seat.socket.receive_where(|message| message["room"]["type"] == "ended").await;
        record
    }

    /// Gives a first shot that scores in four-ball.
    pub fn scoring_opening() -> Value {
        json!({ "type": "shoot", "turn": 1, "shot": { "aim_mdeg": 5481, "power_permille": 450, "top_pct": 50 } })
    }
}
