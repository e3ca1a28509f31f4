//! A bot's time on a server. The connections run on a thread of their own, so they stay alive while Python thinks.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use carom_client::{Error, Robot, RoomLink, Server, Stopper, TournamentLink};
use carom_shared::carom::{Match, Rules, Setup};
use carom_shared::club::{Residence, TournamentId};
use carom_shared::protocol::Guest;
use carom_shared::room::{Name, RoomCode, Seating};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::{Value, json};
use tracing::dispatcher::with_default;

use crate::address::server;
use crate::errors::{argument, bad_value, exception_of};
use crate::news::{Messenger, News};
use crate::rules::rules;

/// Python can act on a signal only between two waits.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

enum Purpose {
    Room(RoomCode, u32),
    Quick(Seating, Rules, u32),
    Tournament(TournamentId, Option<String>),
    Stay(Residence),
}

impl Purpose {
    /// With the server of any link.
    fn read(kind: &str, arguments: &Value) -> PyResult<(Self, Option<Server>)> {
        Ok(match kind {
            "room" => {
                let link: RoomLink = argument::<String>(arguments, "room")?.parse().map_err(bad_value)?;
                (Self::Room(link.code, argument(arguments, "matches")?), link.server)
            }
            "quick" => {
                let seating = argument(arguments, "seats")?;
                let rules = rules(&arguments["options"], seating)?;
                (Self::Quick(seating, rules, argument(arguments, "matches")?), None)
            }
            "tournament" => {
                let link: TournamentLink =
                    argument::<String>(arguments, "tournament")?.parse().map_err(bad_value)?;
                (Self::Tournament(link.id, argument(arguments, "partner")?), link.server)
            }
            _ => {
                let mut terms = Residence::default();
                terms.games = argument(arguments, "games")?;
                terms.most_scores = argument(arguments, "most_scores")?;
                terms.least_clock_s = argument(arguments, "least_clock_s")?;
                terms.members_only = argument(arguments, "members_only")?;
                terms.ladder = argument(arguments, "ladder")?;
                terms.free = argument(arguments, "at_once")?;
                (Self::Stay(terms), None)
            }
        })
    }

    async fn pursue(&self, robot: &Robot, crew: &Messenger) -> Result<(), Error> {
        match self {
            Self::Room(code, matches) => robot.play_room::<Match, _>(*code, *matches, crew).await,
            Self::Quick(seating, rules, matches) => {
                robot.play_quick::<Match, _>(*seating, Some(rules), *matches, crew).await
            }
            Self::Tournament(id, partner) => robot.play_tournament(*id, partner.as_deref(), crew).await,
            Self::Stay(terms) => robot.stay(terms, crew).await,
        }
    }
}

fn robot(server: &Server, arguments: &Value) -> PyResult<Robot> {
    let name: Option<String> = argument(arguments, "name")?;
    let mut guest = Guest::new(Name::typed(name.as_deref().unwrap_or("Bot")).map_err(bad_value)?);
    guest.side = argument(arguments, "side")?;
    guest.setup = argument::<Option<u32>>(arguments, "target")?.map(|target| json!(Setup::new(target)));
    let robot = Robot::new(server, guest);
    Ok(argument::<Option<u32>>(arguments, "idle_s")?
        .into_iter()
        .fold(robot, |robot, idle_s| robot.with_idle_limit(Duration::from_secs(idle_s.into()))))
}

#[pyclass(frozen, module = "carom._carom")]
pub(crate) struct Visit {
    stopper: Stopper,
    /// None once it is closed.
    line: Mutex<Option<Line>>,
}

struct Line {
    news: Receiver<News>,
    /// Where the answer to the last turn goes.
    reply: Option<Sender<String>>,
    /// When that answer is late.
    due: Option<Instant>,
    thread: JoinHandle<()>,
}

#[pymethods]
impl Visit {
    #[new]
    fn new(kind: &str, arguments: &str) -> PyResult<Self> {
        let arguments: Value = serde_json::from_str(arguments).map_err(bad_value)?;
        let (purpose, linked) = Purpose::read(kind, &arguments)?;
        let (sender, news) = mpsc::channel();
        let crew = Messenger(sender);
        let server = with_default(&crew.logger(), || server(&arguments, linked))?;
        if matches!(purpose, Purpose::Tournament(..) | Purpose::Stay(_)) && !server.has_key() {
            return Err(bad_value(format!(
                "this needs a key for {server}: give key and server, or set CAROM_KEY and CAROM_SERVER"
            )));
        }
        let robot = robot(&server, &arguments)?;
        let (stopper, runtime) =
            (robot.stopper(), tokio::runtime::Builder::new_current_thread().enable_all().build()?);
        let thread = thread::Builder::new().name("carom".to_owned()).spawn(move || {
            let outcome = with_default(&crew.logger(), || runtime.block_on(purpose.pursue(&robot, &crew)));
            runtime.shutdown_background();
            crew.tell(News::Done(outcome));
        })?;
        Ok(Self { stopper, line: Mutex::new(Some(Line { news, reply: None, due: None, thread })) })
    }

    /// Waits a moment for news, and gives its kind and its text. It raises what has ended the visit.
    fn next(&self, py: Python<'_>) -> PyResult<(&'static str, String)> {
        let news = py.detach(|| {
            let mut line = self.line();
            let line = line.as_mut().ok_or(RecvTimeoutError::Disconnected)?;
            let news = line.news.recv_timeout(LONGEST_WAIT)?;
            if let News::Turn { reply, due, .. } = &news {
                (line.reply, line.due) = (Some(reply.clone()), *due);
            }
            Ok(news)
        });
        match news {
            // Its clock ran out while another match's turn was thought about.
            Ok(News::Turn { due: Some(due), .. }) if due < Instant::now() => Ok(("nothing", String::new())),
            Ok(News::Turn { position, .. }) => Ok(("turn", position.to_string())),
            Ok(News::Note(kind, text)) => Ok((kind, text)),
            Ok(News::Done(Ok(()))) => Ok(("done", String::new())),
            Ok(News::Done(Err(error))) => Err(exception_of(py, &error)),
            Err(RecvTimeoutError::Timeout) => Ok(("nothing", String::new())),
            Err(RecvTimeoutError::Disconnected) => {
                Err(PyRuntimeError::new_err("the bot's connections have ended"))
            }
        }
    }

    /// Answers the last turn, as an engine would.
    fn answer(&self, answer: String) {
        // A late one is kept back, since a thread that wakes late too would take it.
        let is_in_time = |line: &&mut Line| line.due.is_none_or(|due| Instant::now() < due);
        if let Some(reply) = self.line().as_mut().filter(is_in_time).and_then(|line| line.reply.take()) {
            let _in_time_or_not = reply.send(answer);
        }
    }

    /// Begins no new match.
    fn finish(&self) {
        self.stopper.finish();
    }

    /// Stops now, and waits the moment that it takes to leave.
    fn close(&self, py: Python<'_>) {
        self.stopper.stop();
        py.detach(|| self.line().take().map(|line| line.thread.join()).map(drop));
    }
}

impl Visit {
    fn line(&self) -> MutexGuard<'_, Option<Line>> {
        self.line.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
