//! What a bot's connections tell the Python thread: turns to play, results, and the client library's log.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Instant;

use carom_client::tools::{Fault, replay_link};
use carom_client::{Bot, Client, Crew, Error, printable};
use carom_shared::carom::{Match, MatchCommand};
use carom_shared::requests::engine_request;
use carom_shared::room::Seat;
use serde_json::{Value, json};
use tracing::{Dispatch, Level, Metadata};
use tracing_subscriber::fmt::MakeWriter;

use crate::chooser::{command, in_words, time_allowed};

pub(crate) enum News {
    Turn {
        position: Value,
        due: Option<Instant>,
        reply: Sender<String>,
    },
    /// A kind and its text, for Python to act on.
    Note(&'static str, String),
    Done(Result<(), Error>),
}

/// It sits in for the Python function at every table. Once Python has stopped listening, it falls silent.
#[derive(Clone)]
pub(crate) struct Messenger(pub(crate) Sender<News>);

impl Messenger {
    pub(crate) fn tell(&self, news: News) {
        let _heard_or_not = self.0.send(news);
    }

    pub(crate) fn logger(&self) -> Dispatch {
        tracing_subscriber::fmt()
            .without_time()
            .with_level(false)
            .with_target(false)
            .with_writer(self.clone())
            .into()
    }
}

impl Bot<Match> for Messenger {
    fn choose(&mut self, game: &Match, seat: Seat) -> Option<MatchCommand> {
        let (allowed, (reply, replies)) = (time_allowed(game, seat), mpsc::channel());
        let due = allowed.map(|allowed| Instant::now() + allowed);
        self.tell(News::Turn { position: engine_request(game, seat)?, due, reply });
        let answer = match allowed.map(|allowed| (allowed, replies.recv_timeout(allowed))) {
            None => Ok(replies.recv().ok()?),
            Some((_, Ok(answer))) => Ok(answer),
            Some((allowed, Err(RecvTimeoutError::Timeout))) => Err(Fault::Late(allowed)),
            Some((_, Err(RecvTimeoutError::Disconnected))) => return None,
        };
        let (command, fault) = command(game, seat, answer);
        if let (MatchCommand::Pass { turn }, Some(fault)) = (command, fault) {
            self.tell(News::Note("warning", format!("Turn {turn} is passed: {}", in_words(&fault))));
        }
        Some(command)
    }
}

impl Crew<Match> for Messenger {
    type Bot = Self;
    type Error = Error;

    fn bot(&self) -> Result<Self, Error> {
        Ok(self.clone())
    }

    fn seated(&self, client: &Client<Match>) {
        self.tell(News::Note("info", format!("Seated at {}", printable(client.invitation()))));
    }

    async fn ended(&self, client: &Client<Match>) -> Result<(), Error> {
        result(client).into_iter().for_each(|result| self.tell(News::Note("result", result.to_string())));
        Ok(())
    }
}

fn result(client: &Client<Match>) -> Option<Value> {
    let play = client.state().play.as_ref()?;
    let (lineup, position) = (&play.lineup, &play.game.position);
    Some(json!({
        "room": client.state().charter.code,
        "replay": printable(&replay_link(client)?),
        "players": Vec::from_iter(lineup.entrants.iter().map(|entrant| &entrant.name)),
        "own_side": lineup.seating.side_of(client.player()?.seat),
        "winner": play.outcome.as_ref()?.winner,
        "scores": position.scores(),
        "targets": Vec::from_iter(position.sides.iter().map(|side| side.target)),
        "mismatches": client.mismatches(),
    }))
}

/// One line of the log.
pub(crate) struct LogLine(Messenger, &'static str);

impl MakeWriter<'_> for Messenger {
    type Writer = LogLine;

    fn make_writer(&self) -> LogLine {
        LogLine(self.clone(), "info")
    }

    fn make_writer_for(&self, event: &Metadata<'_>) -> LogLine {
        LogLine(self.clone(), if *event.level() <= Level::WARN { "warning" } else { "info" })
    }
}

impl io::Write for LogLine {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.tell(News::Note(self.1, String::from_utf8_lossy(line).trim().to_owned()));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
