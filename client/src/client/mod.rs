//! A place in one room, as a player or a spectator.

mod chat;
mod connection;
mod heartbeat;
mod shortcuts;
mod socket;
mod update;

use std::time::Duration;

use carom_shared::game::{Check, Game};
use carom_shared::protocol::{ChatLine, ClientMessage, Code, Entry, Guest, Hello, ServerMessage, Welcome};
use carom_shared::room::{
    ChatText, Command, Event, Player, PlayerId, RoomCode, RoomCommand, RoomState, Token,
};
use tokio::sync::mpsc::error::TrySendError;
use tokio::time::Instant;

use crate::{Error, Server, new_token, printable};
use chat::HeardChat;
use connection::{Connection, Handle, Report};
use shortcuts::Shortcuts;
use socket::Socket;
pub use update::Update;

/// Mirrors a room and checks each event. A background task keeps the connection alive and resumes it,
/// so the caller may take its time between calls to [`Client::next`].
///
/// Dropping it closes the connection and keeps the seat for its grace period.
#[derive(Debug)]
pub struct Client<G: Game> {
    connection: Handle<G>,
    state: RoomState<G>,
    server: Server,
    invitation: String,
    seated: Option<(PlayerId, Token)>,
    /// From the last welcome, and not yet handed out.
    missed: std::vec::IntoIter<Event<G>>,
    missed_chat: std::vec::IntoIter<ChatLine>,
    heard_chat: HeardChat,
    spectators: u32,
    /// A reading of room time, and when it arrived.
    clock: (u64, Instant),
    sent_n: u64,
    answered_n: u64,
    mismatches: u64,
}

impl<G: Game> Client<G> {
    /// Creates, joins, resumes or watches a room, or asks for a quick match.
    ///
    /// Fails at once if `server` has never answered. After that, outages are waited out.
    pub async fn enter(server: &Server, entry: Entry) -> Result<Self, Error> {
        let token = match &entry {
            Entry::Create(create) => Some(create.token),
            Entry::Quick(quick) => Some(quick.token),
            Entry::Join { token, .. } | Entry::Resume { token, .. } => Some(*token),
            _ => None,
        };
        let mut hello = Hello::new::<G>(entry);
        (hello.password, hello.roll_call) = (server.password.clone(), true);
        (hello.key, hello.shortcuts) = (server.key.clone(), true);
        (hello.identity, hello.spectator_count) = (server.identity, true);
        let (socket, welcome) = server.persist(None, || Socket::enter::<G>(server, &hello)).await?;
        let Welcome { room, link, player, last_n, now_ms, snapshot, device, chat, spectators, .. } = welcome;
        let state = *snapshot.ok_or(Error::NoWelcome)?;
        let seated = player.zip(token);
        hello.entry = seated.map_or(Entry::Watch { room }, |(_, token)| Entry::Resume { room, token });
        (hello.after, hello.after_ms, hello.device) = (Some(state.seq), Some(state.at_ms), device);
        Ok(Self {
            connection: Connection::spawn(server.clone(), socket, hello, player, Shortcuts::new(&state)),
            state,
            server: server.clone(),
            invitation: invitation(server, room, link),
            seated,
            missed: Default::default(),
            missed_chat: Default::default(),
            heard_chat: HeardChat(chat.into()),
            spectators: spectators.unwrap_or(0),
            clock: (now_ms, Instant::now()),
            sent_n: last_n,
            answered_n: last_n,
            mismatches: 0,
        })
    }

    /// Takes a seat with a fresh token.
    pub async fn join(server: &Server, room: RoomCode, player: Guest) -> Result<Self, Error> {
        Self::enter(server, Entry::Join { room, token: new_token(), player }).await
    }

    /// The room as of the last update handed out.
    pub fn state(&self) -> &RoomState<G> {
        &self.state
    }

    /// None for a spectator.
    pub fn player(&self) -> Option<&Player<G>> {
        self.state.player(self.seated?.0)
    }

    /// The seat's secret, for [`Entry::Resume`] in another process.
    pub fn token(&self) -> Option<Token> {
        self.seated.map(|(_, token)| token)
    }

    /// The link that invites others to the room.
    pub fn invitation(&self) -> &str {
        &self.invitation
    }

    /// The last lines of chat, oldest first. On entering, these are what was said before, which no update
    /// brings.
    pub fn recent_chat(&self) -> impl Iterator<Item = &ChatLine> {
        self.heard_chat.0.iter()
    }

    /// How many are watching. A spectator is one of them.
    pub fn spectators(&self) -> u32 {
        self.spectators
    }

    /// Room time. It trails the server's by the time that a message takes to arrive.
    pub fn now_ms(&self) -> u64 {
        self.time_ms_at(Instant::now())
    }

    /// How many events have differed from their replay.
    pub fn mismatches(&self) -> u64 {
        self.mismatches
    }

    /// Whether the answer to some command has yet to be handed out.
    pub fn awaits_answer(&self) -> bool {
        self.answered_n < self.sent_n
    }

    /// Queues a command and gives its number, which the event or refusal that answers it names. It acts
    /// at most once, however often the connection drops. A refusal that may pass is retried unseen.
    pub fn send(&mut self, command: Command<G>) -> Result<u64, Error> {
        let n = self.sent_n.saturating_add(1);
        // If the task has stopped, `next` is about to say why.
        if let Err(TrySendError::Full(_)) = self.connection.commands.try_send((n, command)) {
            return Err(Error::Backlog);
        }
        self.sent_n = n;
        Ok(n)
    }

    /// Like [`Client::signal`] and [`Client::seen`], this has no answer and may be lost in an outage.
    pub fn chat(&self, text: ChatText) {
        self.aside(ClientMessage::Chat { text });
    }

    /// Shows the others something that is not stored, such as live aim.
    pub fn signal(&self, signal: G::Signal) {
        self.aside(ClientMessage::Signal { signal });
    }

    /// Says that the screen has shown everything up to this event, so that nobody need wait for it.
    pub fn seen(&self, seq: u64) {
        self.aside(ClientMessage::Seen { seq });
    }

    /// Waits for the next update. Cancel-safe. An error is final.
    pub async fn next(&mut self) -> Result<Update<G>, Error> {
        loop {
            if let Some(event) = self.missed.next() {
                return Ok(self.apply(event));
            }
            if let Some(line) = self.missed_chat.next() {
                return Ok(self.hear(line));
            }
            match *self.connection.reports.recv().await.ok_or(Error::Stopped)? {
                Report::Message(message, arrived) => {
                    if let Some(update) = self.take_in(message, arrived) {
                        return Ok(update);
                    }
                }
                Report::Crossed(welcome, arrived) => {
                    if let Some(update) = self.catch_up_quietly(welcome, arrived) {
                        return Ok(update);
                    }
                }
                Report::Reconnecting(cause) => return Ok(Update::Reconnecting(cause)),
                Report::Stopped(error) => return Err(error),
            }
        }
    }

    /// Gives up the seat, resigning first if need be, and waits until the server has taken that in.
    pub async fn leave(mut self) -> Result<(), Error> {
        let leave_n = self.send(Command::Room(RoomCommand::Leave))?;
        while self.player().is_some() {
            match self.next().await {
                Ok(Update::Refused { n, refusal }) if n == Some(leave_n) => {
                    return Err(Error::Refused(refusal));
                }
                Ok(_) => {}
                // After a lost answer, the token no longer finds a seat.
                Err(Error::Refused(refusal)) if [Code::LEFT, Code::WRONG_TOKEN].contains(&refusal.code) => {
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub(crate) fn time_until(&self, room_ms: u64) -> Duration {
        Duration::from_millis(room_ms.saturating_sub(self.now_ms()))
    }

    fn aside(&self, message: ClientMessage<G>) {
        let _dropped_if_full = self.connection.asides.try_send(message);
    }

    fn take_in(&mut self, message: ServerMessage<G>, arrived: Instant) -> Option<Update<G>> {
        match message {
            ServerMessage::Welcome(welcome) => Some(self.catch_up(welcome, arrived)),
            ServerMessage::Event(event) => {
                self.note_time(event.at_ms, arrived);
                Some(self.apply(event))
            }
            ServerMessage::Refused { n, refusal } => {
                self.note_answer(n.unwrap_or(0));
                Some(Update::Refused { n, refusal })
            }
            ServerMessage::Repeat { n } => self.note_answer(n).then_some(Update::Repeat { n }),
            ServerMessage::Chat { player, name, text } => Some(self.hear(ChatLine::new(player, name, text))),
            ServerMessage::Spectators { count } => {
                self.spectators = count;
                Some(Update::Spectators { count })
            }
            ServerMessage::Signal { player, signal } => Some(Update::Signal { player, signal }),
            ServerMessage::Pong { now_ms } => {
                self.note_time(now_ms, arrived);
                None
            }
            _ => None,
        }
    }

    fn catch_up(&mut self, welcome: Welcome<G>, arrived: Instant) -> Update<G> {
        // Room time stands still while a server is down, so the old reading may be ahead.
        self.clock = (welcome.now_ms, arrived);
        self.missed = welcome.missed.into_iter();
        self.missed_chat = self.heard_chat.unheard(welcome.chat).into_iter();
        self.spectators = welcome.spectators.unwrap_or(0);
        self.invitation = invitation(&self.server, welcome.room, welcome.link);
        // When quick match has moved the player, nothing of the new room was missed.
        let had_seq = if welcome.room == self.state.charter.code { self.state.seq } else { u64::MAX };
        if let Some(snapshot) = welcome.snapshot {
            self.state = *snapshot;
            self.note_answer(welcome.last_n);
        }
        Update::Resumed { skipped: self.state.seq.saturating_sub(had_seq) }
    }

    /// The caller hears of a shortcut's welcome only what it would have heard on the old socket.
    fn catch_up_quietly(&mut self, welcome: Welcome<G>, arrived: Instant) -> Option<Update<G>> {
        let (has_jumped, had_spectators) = (welcome.snapshot.is_some(), self.spectators);
        let resumed = self.catch_up(welcome, arrived);
        let recount =
            (self.spectators != had_spectators).then_some(Update::Spectators { count: self.spectators });
        has_jumped.then_some(resumed).or(recount)
    }

    fn hear(&mut self, line: ChatLine) -> Update<G> {
        self.heard_chat.add(line.clone());
        Update::Chat { player: line.player, name: line.name, text: line.text }
    }

    fn apply(&mut self, event: Event<G>) -> Update<G> {
        let check = self.state.check(&event);
        self.mismatches += u64::from(matches!(check, Check::Differs(_)));
        if let Some(by) = event.by.filter(|by| self.seated.is_some_and(|(id, _)| id == by.player)) {
            self.note_answer(by.n);
        }
        self.state.apply(&event);
        Update::Event { event, check }
    }

    /// Whether that is news.
    fn note_answer(&mut self, n: u64) -> bool {
        let is_news = n > self.answered_n;
        self.answered_n = self.answered_n.max(n);
        is_news
    }

    /// The reading that was delayed least is the best.
    fn note_time(&mut self, room_ms: u64, arrived: Instant) {
        if room_ms > self.time_ms_at(arrived) {
            self.clock = (room_ms, arrived);
        }
    }

    fn time_ms_at(&self, instant: Instant) -> u64 {
        let (room_ms, arrived) = self.clock;
        room_ms.saturating_add(instant.duration_since(arrived).as_millis() as u64)
    }
}

fn invitation(server: &Server, room: RoomCode, link: Option<String>) -> String {
    link.map_or_else(|| server.room_link(room), |link| printable(&link))
}
