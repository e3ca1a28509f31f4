//! The task that owns the socket: heartbeats, one command in flight, resuming, and shortcuts.

use std::pin::pin;
use std::time::Duration;

use carom_shared::game::Game;
use carom_shared::protocol::{ClientMessage, Code, Entry, Hello, ServerMessage, Welcome};
use carom_shared::room::{Command, Event, PlayerId};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, OptionFuture};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use super::heartbeat::{Beat, Heartbeat};
use super::shortcuts::Shortcuts;
use super::socket::{Socket, silence};
use crate::{Error, Server};

/// When this many are unread, the socket is left unread too.
const MAX_UNREAD_REPORTS: usize = 1024;
const MAX_QUEUED_COMMANDS: usize = 64;
const MAX_QUEUED_ASIDES: usize = 64;
/// A refused command is sent again if the server asks for no longer a wait. Otherwise the caller hears of it.
const LONGEST_RETRY_MS: u64 = 60_000;
/// For each of the two answers that commands are held back for, on the way to a shortcut.
const CROSSING_LIMIT: Duration = Duration::from_secs(5);

/// What the task tells its client.
#[derive(Debug)]
pub(super) enum Report<G: Game> {
    Message(ServerMessage<G>, Instant),
    /// The welcome on a shortcut, which is no news in itself.
    Crossed(Welcome<G>, Instant),
    Reconnecting(Error),
    Stopped(Error),
}

/// The client's end. The task stops when this is dropped.
#[derive(Debug)]
pub(super) struct Handle<G: Game> {
    pub(super) commands: mpsc::Sender<(u64, Command<G>)>,
    /// Messages that need no answer, and so do not wait behind commands.
    pub(super) asides: mpsc::Sender<ClientMessage<G>>,
    /// Boxed, because a channel allocates for 32 at a time.
    pub(super) reports: mpsc::Receiver<Box<Report<G>>>,
}

pub(super) struct Connection<G: Game> {
    server: Server,
    /// Returns to the same place, after the last event received.
    hello: Hello,
    player: Option<PlayerId>,
    in_flight: Option<InFlight<G>>,
    shortcuts: Shortcuts,
    commands: mpsc::Receiver<(u64, Command<G>)>,
    asides: mpsc::Receiver<ClientMessage<G>>,
    reports: mpsc::Sender<Box<Report<G>>>,
}

struct InFlight<G: Game> {
    n: u64,
    command: Command<G>,
    /// Set while it waits to be sent again.
    resend_at: Option<Instant>,
}

impl<G: Game> Connection<G> {
    pub(super) fn spawn(
        server: Server,
        socket: Socket,
        hello: Hello,
        player: Option<PlayerId>,
        shortcuts: Shortcuts,
    ) -> Handle<G> {
        let (command_sender, commands) = mpsc::channel(MAX_QUEUED_COMMANDS);
        let (aside_sender, asides) = mpsc::channel(MAX_QUEUED_ASIDES);
        let (reports, report_receiver) = mpsc::channel(MAX_UNREAD_REPORTS);
        tokio::spawn(
            Self { server, hello, player, in_flight: None, shortcuts, commands, asides, reports }.run(socket),
        );
        Handle { commands: command_sender, asides: aside_sender, reports: report_receiver }
    }

    async fn run(mut self, mut socket: Socket) {
        while let Err(failure) = self.converse(&mut socket).await {
            drop(socket);
            let failure = match failure {
                Error::Refused(refusal) if refusal.code == Code::REPLACED && self.shortcuts.take_blame() => {
                    Error::lost("an abandoned connection took the seat")
                }
                failure => failure,
            };
            socket = match Box::pin(self.resume(failure)).await {
                Ok(socket) => socket,
                Err(error) => return self.report(Report::Stopped(error)).await,
            };
        }
        socket.close().await;
    }

    /// Ends well only when the client has been dropped.
    async fn converse(&mut self, socket: &mut Socket) -> Result<(), Error> {
        let now = Instant::now();
        let mut heartbeat = Heartbeat::heard(now);
        let mut next_beat = pin!(sleep_until(heartbeat.next_beat(now)));
        // Play goes on meanwhile, so a shortcut that cannot be opened costs nothing.
        let mut opening = None;
        loop {
            opening = opening.or_else(|| self.open_shortcut());
            let resend_at = self.in_flight.as_ref().and_then(|in_flight| in_flight.resend_at);
            let outgoing = tokio::select! {
                // Whatever has arrived counts before the silence is judged.
                biased;
                command = self.commands.recv(), if self.in_flight.is_none() => {
                    let Some((n, command)) = command else { return Ok(()) };
                    self.in_flight = Some(InFlight { n, command, resend_at: None });
                    self.launch()
                }
                aside = self.asides.recv() => {
                    let Some(aside) = aside else { return Ok(()) };
                    Some(aside)
                }
                () = sleep_until(resend_at.unwrap_or(now)), if resend_at.is_some() => self.launch(),
                message = socket.receive() => {
                    let answer = self.hear(message?).await;
                    heartbeat = Heartbeat::heard(Instant::now());
                    answer
                }
                Some(opened) = OptionFuture::from(opening.as_mut()) => {
                    opening = None;
                    if let Ok(shortcut) = opened {
                        Box::pin(self.cross(socket, *shortcut)).await?;
                        heartbeat = Heartbeat::heard(Instant::now());
                    }
                    None
                }
                () = &mut next_beat => {
                    let now = Instant::now();
                    let beat = heartbeat.beat(now);
                    next_beat.as_mut().reset(heartbeat.next_beat(now));
                    match beat {
                        Beat::Wait => None,
                        Beat::Ping => Some(ClientMessage::Ping),
                        Beat::GiveUp => return Err(silence()),
                    }
                }
            };
            if let Some(message) = outgoing {
                socket.say(&message).await?;
            }
        }
    }

    fn open_shortcut(&mut self) -> Option<BoxFuture<'static, Result<Box<Socket>, Error>>> {
        let (route, server) = (self.shortcuts.take()?, self.server.clone());
        Some(async move { Socket::open(&server, Some(route)).await.map(Box::new) }.boxed())
    }

    /// Moves to the shortcut, or stays if it refuses. The old socket is kept until then, so the room never
    /// loses the player.
    async fn cross(&mut self, socket: &mut Socket, mut shortcut: Socket) -> Result<(), Error> {
        self.drain(socket).await?;
        match timeout(CROSSING_LIMIT, shortcut.greet(&self.hello)).await.unwrap_or_else(|_| Err(too_slow())) {
            Ok(welcome) => {
                *socket = shortcut;
                self.arrive(&welcome);
                self.report(Report::Crossed(welcome, Instant::now())).await;
                Ok(())
            }
            Err(Error::Refused(refusal)) if refusal.code != Code::RESTARTING => Ok(()),
            // The hello may have been taken, and the old socket would then hear only that it was replaced.
            Err(failure @ (Error::Refused(_) | Error::Lost(_))) => Err(self.fail_to_cross(failure)),
            Err(failure) => Err(self.fail_to_cross(Error::lost(failure))),
        }
    }

    fn fail_to_cross(&mut self, failure: Error) -> Error {
        self.shortcuts.note_failure();
        failure
    }

    /// A room answers in order, so at the last pong it has read all that was sent before.
    async fn drain(&mut self, socket: &mut Socket) -> Result<(), Error> {
        socket.say(&ClientMessage::<G>::Ping).await?;
        let deadline = Instant::now() + CROSSING_LIMIT;
        loop {
            // Only the read is timed. A message that has been read must reach the client, however slow that is.
            let message = timeout_at(deadline, socket.receive())
                .await
                .map_err(|_| self.fail_to_cross(too_slow()))??;
            if !socket.awaits_pong() {
                return Ok(());
            }
            if let Some(answer) = self.hear(message).await {
                socket.say(&answer).await?;
            }
        }
    }

    /// Gives what must be sent back at once.
    async fn hear(&mut self, message: Option<ServerMessage<G>>) -> Option<ClientMessage<G>> {
        match message? {
            ServerMessage::RollCall => return Some(ClientMessage::Here),
            ServerMessage::Shortcut { route } => self.shortcuts.note_route(route),
            message => self.take_in(message).await,
        }
        None
    }

    fn launch(&mut self) -> Option<ClientMessage<G>> {
        let in_flight = self.in_flight.as_mut()?;
        in_flight.resend_at = None;
        Some(ClientMessage::Command { n: in_flight.n, command: in_flight.command.clone() })
    }

    async fn resume(&mut self, failure: Error) -> Result<Socket, Error> {
        if failure.retry_after().is_some() {
            self.report(Report::Reconnecting(failure.clone())).await;
        }
        let (socket, welcome) = tokio::select! {
            entered = self.server.persist(Some(failure), || Socket::enter(&self.server, &self.hello)) => entered?,
            () = self.reports.closed() => return Err(Error::Stopped),
        };
        self.shortcuts.note_outage();
        self.arrive(&welcome);
        self.report(Report::Message(ServerMessage::Welcome(welcome), Instant::now())).await;
        Ok(socket)
    }

    /// For the first welcome on a new socket.
    fn arrive(&mut self, welcome: &Welcome<G>) {
        self.shortcuts.note_new_socket();
        self.note_welcome(welcome);
        if let Some(in_flight) = &mut self.in_flight {
            in_flight.resend_at = Some(Instant::now());
        }
    }

    async fn take_in(&mut self, message: ServerMessage<G>) {
        match &message {
            ServerMessage::Welcome(welcome) => self.note_welcome(welcome),
            ServerMessage::Event(event) => self.note_event(event),
            ServerMessage::Repeat { n } => self.note_answer(*n),
            ServerMessage::Refused { n: Some(n), refusal } => {
                match (self.in_flight.as_mut().filter(|sent| sent.n == *n), refusal.retry_after_ms) {
                    (Some(in_flight), Some(wait_ms)) if wait_ms <= LONGEST_RETRY_MS => {
                        let wait = Duration::from_millis(wait_ms.max(1));
                        in_flight.resend_at = Some(Instant::now() + wait);
                        return;
                    }
                    (Some(_), _) => self.in_flight = None,
                    // The second answer to a command that was sent twice.
                    (None, _) => return,
                }
            }
            // What is not stored gives way to events when the client falls behind.
            ServerMessage::Signal { .. } | ServerMessage::Chat { .. } | ServerMessage::Pong { .. }
                if self.reports.capacity() < MAX_UNREAD_REPORTS / 2 =>
            {
                return;
            }
            _ => {}
        }
        self.report(Report::Message(message, Instant::now())).await;
    }

    fn note_welcome(&mut self, welcome: &Welcome<G>) {
        let mut has_moved = false;
        if let Entry::Resume { room, .. } | Entry::Watch { room } = &mut self.hello.entry {
            has_moved = std::mem::replace(room, welcome.room) != welcome.room;
        }
        self.hello.device = welcome.device;
        if let Some(snapshot) = &welcome.snapshot {
            (self.hello.after, self.hello.after_ms) = (Some(snapshot.seq), Some(snapshot.at_ms));
            self.shortcuts.note_room(snapshot, has_moved);
        }
        welcome.missed.iter().for_each(|event| self.note_event(event));
        self.note_answer(welcome.last_n);
    }

    fn note_event(&mut self, event: &Event<G>) {
        (self.hello.after, self.hello.after_ms) = (Some(event.seq), Some(event.at_ms));
        self.shortcuts.note_event(event);
        if let Some(by) = event.by.filter(|by| Some(by.player) == self.player) {
            self.note_answer(by.n);
        }
    }

    fn note_answer(&mut self, n: u64) {
        self.in_flight.take_if(|in_flight| in_flight.n <= n);
    }

    async fn report(&self, report: Report<G>) {
        // If the client has gone, its other channels say so next.
        let _ = self.reports.send(Box::new(report)).await;
    }
}

fn too_slow() -> Error {
    Error::lost(format!("the server did not answer within {} s", CROSSING_LIMIT.as_secs()))
}
