//! A client on a [`Outbox`]. It replays all that it hears, and holds it against the journal.

use std::sync::Arc;

use carom_shared::carom::{Match, Turn};
use carom_shared::game::Game;
use carom_shared::protocol::{Code, ServerMessage, Welcome};
use carom_shared::room::{Event, Player, PlayerId, RoomCode, RoomState};
use serde_json::{Value, json};

use super::cable::Cable;
use super::disk::Disk;
use super::journal::replay;
use crate::mailbox::{Mailbox, hang_up, post};
use crate::outbox::Outbox;

pub(super) type Message<G = Match> = ServerMessage<G>;

#[derive(Debug, Clone)]
pub(super) struct Socket {
    pub(super) outbox: Outbox,
    pub(super) mailbox: Mailbox,
    pub(super) cable: Arc<Cable>,
}

impl Socket {
    pub(super) async fn send(&self, message: &Value) {
        post(&self.mailbox, &self.outbox, self.outbox.encoding().encode(message).into()).await;
    }

    pub(super) async fn close(&self) {
        hang_up(&self.mailbox, &self.outbox).await;
    }

    async fn next<G: Game>(&self) -> Result<Message<G>, Code> {
        let frame = self.outbox.next().await.map_err(|reason| reason.code)?;
        Ok(self.outbox.encoding().decode(&frame).unwrap())
    }
}

#[derive(Debug)]
pub(super) struct Client<G: Game = Match> {
    disk: Arc<Disk>,
    pub(super) socket: Socket,
    pub(super) id: Option<PlayerId>,
    pub(super) device: Option<u64>,
    pub(super) state: RoomState<G>,
    pub(super) got_snapshot: bool,
    /// What the last welcome brought of the chat, as `name: text`.
    pub(super) earlier_chat: Vec<String>,
    /// Each number of spectators that it was told.
    pub(super) counts: Vec<u32>,
    /// Room time at the last welcome or pong.
    pub(super) now_ms: u64,
    pub(super) closed: Option<Code>,
    /// Since the last [`Self::news`].
    heard: Vec<Message<G>>,
}

impl<G: Game> Client<G> {
    /// Fails with the code that closed the socket first.
    pub(super) async fn welcomed(
        disk: Arc<Disk>,
        socket: Socket,
        known: Option<RoomState<G>>,
    ) -> Result<Self, Code> {
        let Message::Welcome(welcome) = socket.next::<G>().await? else { panic!("no welcome came first") };
        let state = welcome.snapshot.as_deref().cloned().or(known).expect("a newcomer gets a snapshot");
        let (id, device, got_snapshot) = (welcome.player, welcome.device, welcome.snapshot.is_some());
        let mut client = Self {
            disk,
            socket,
            id,
            device,
            state,
            got_snapshot,
            earlier_chat: Vec::new(),
            counts: Vec::new(),
            now_ms: 0,
            closed: None,
            heard: Vec::new(),
        };
        client.catch_up(&welcome);
        Ok(client)
    }

    fn catch_up(&mut self, welcome: &Welcome<G>) {
        assert_eq!((welcome.player, welcome.device), (self.id, self.device), "a move changes neither");
        self.now_ms = welcome.now_ms;
        self.earlier_chat = welcome.chat.iter().map(|line| format!("{}: {}", line.name, line.text)).collect();
        self.counts.extend(welcome.spectators);
        self.disk.journal.lock().confirm(&self.state, None);
        welcome.missed.iter().for_each(|event| self.apply(event));
        assert_eq!((welcome.room, welcome.last_n), (self.room(), self.me().map_or(0, |me| me.last_n)));
    }

    /// Cancel-safe.
    pub(super) async fn hear(&mut self) -> Result<Message<G>, Code> {
        let message = self.socket.next().await.inspect_err(|code| self.closed = Some(code.clone()))?;
        match &message {
            Message::Welcome(welcome) => {
                self.state = *welcome.snapshot.clone().expect("a move brings a snapshot");
                self.catch_up(welcome);
            }
            Message::Event(event) => self.apply(event),
            Message::Pong { now_ms } => self.now_ms = *now_ms,
            Message::Spectators { count } => self.counts.push(*count),
            _ => {}
        }
        Ok(message)
    }

    fn apply(&mut self, event: &Event<G>) {
        replay(&mut self.state, event);
        self.disk.journal.lock().confirm(&self.state, Some(event));
    }

    /// Hears all that the room has to say by now.
    pub(super) async fn sync(&mut self) -> &RoomState<G> {
        self.socket.send(&json!({"type": "ping"})).await;
        while let Ok(message) = self.hear().await
            && !matches!(message, Message::Pong { .. })
        {
            self.heard.push(message);
        }
        &self.state
    }

    /// The types of the events and other messages that have come since the last call.
    pub(super) async fn news(&mut self) -> Vec<String> {
        self.sync().await;
        let type_of = |message: Value| {
            let types = [&message["room"]["type"], &message["game"]["type"], &message["type"]];
            types.into_iter().find_map(Value::as_str).unwrap().to_owned()
        };
        self.heard.drain(..).map(|message| type_of(json!(message))).collect()
    }

    /// Fails with the code that refused the message, or closed the socket.
    pub(super) async fn say(&mut self, message: Value) -> Result<(), Code> {
        let earlier = self.heard.len();
        self.socket.send(&message).await;
        self.sync().await;
        let refused = self.heard[earlier..].iter().find_map(|message| match message {
            Message::Refused { refusal, .. } => Some(refusal.code.clone()),
            _ => None,
        });
        refused.or(self.closed.clone()).map_or(Ok(()), Err)
    }

    pub(super) async fn ask(&mut self, command: Value) -> Result<(), Code> {
        self.say(self.command(json!({"room": command}))).await
    }

    pub(super) fn command(&self, body: Value) -> Value {
        super::rig::with(body, json!({"type": "command", "n": self.me().map_or(0, |me| me.last_n) + 1}))
    }

    pub(super) fn me(&self) -> Option<&Player<G>> {
        self.state.player(self.id?)
    }

    pub(super) fn room(&self) -> RoomCode {
        self.state.charter.code
    }

    pub(super) fn winner(&self) -> Option<u8> {
        self.state.play.as_ref().and_then(|play| play.outcome.as_ref()).expect("the match has ended").winner
    }
}

impl Client {
    pub(super) async fn shoot(&mut self) -> Result<(), Code> {
        self.sync().await;
        self.say(self.soft_shot()).await
    }

    /// Too soft to reach another ball from the opening layout, so the turn passes.
    pub(super) fn soft_shot(&self) -> Value {
        let shot = json!({"aim_mdeg": 180_000, "power_permille": 10});
        self.command(json!({"game": {"type": "shoot", "turn": self.turn().number, "shot": shot}}))
    }

    pub(super) fn turn(&self) -> Turn {
        self.state.game().and_then(|game| game.position.turn).expect("a match is being played")
    }
}
