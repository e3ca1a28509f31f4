//! Runs the club's tournaments: stores their events, makes their rooms and takes their results.
//!
//! Every node does all of it, and none is in charge. They share one log, to which a node can add only if it has read
//! it to the end, and a booking can have only one room. So any step can be cut short, repeated or raced.

mod board;
mod log;
mod requests;
mod running;
mod showing;

use std::sync::Arc;

use carom_shared::club::TournamentId;
use carom_shared::protocol::{Code, Refusal};
use tokio::sync::{Mutex, watch};

use self::board::Board;
pub(crate) use self::log::no_such_tournament;
use crate::booking::{Bookings, Lookout};
use crate::limits;
use crate::store::Statement;
use crate::task::Services;
use crate::tournament::{Event, Tournament};

/// How often a change is decided again because another node got in first.
const ATTEMPTS: usize = 8;

#[derive(Debug)]
pub(crate) struct Director {
    services: Arc<Services>,
    bookings: Bookings,
    lookout: Lookout,
    /// None until the store has been read.
    board: watch::Sender<Option<Arc<Board>>>,
    /// So that this node's changes do not race each other.
    turn: Mutex<()>,
}

/// What is to be stored, in one transaction.
#[derive(Default)]
struct Decision {
    events: Vec<Event>,
    also: Vec<Statement>,
}

impl From<Vec<Event>> for Decision {
    fn from(events: Vec<Event>) -> Self {
        Self { events, also: Vec::new() }
    }
}

impl Director {
    pub(crate) fn new(services: Arc<Services>, bookings: Bookings, lookout: Lookout) -> Self {
        Self { services, bookings, lookout, board: watch::Sender::new(None), turn: Mutex::new(()) }
    }

    /// The one path by which a tournament changes. `decide` is given a blank one if there is none of that id.
    async fn commit(
        &self,
        id: TournamentId,
        mut decide: impl FnMut(&Board, &Tournament) -> Result<Decision, Refusal>,
    ) -> Result<Arc<Tournament>, Refusal> {
        let _turn = self.turn.lock().await;
        for _ in 0..ATTEMPTS {
            let board = self.catch_up().await?;
            let before = self.find_on(&board, id).await?;
            let Decision { events, also } = decide(&board, &before)?;
            if events.is_empty() {
                if !also.is_empty() {
                    self.services.club.change(also).await?;
                }
                return Ok(before);
            }
            let mut after = (*before).clone();
            after.apply(board.number + 1, &events);
            if self.services.club.change([log::append(&after, &events), also].concat()).await? {
                let after = Arc::new(after);
                self.publish(board.with(after.clone()));
                return Ok(after);
            }
        }
        Err(Refusal::new(Code::UNAVAILABLE, "tournaments are changing too fast just now; try again")
            .retry_after(limits::RETRY_MS))
    }

    /// Reads what other nodes have added to the log.
    async fn catch_up(&self) -> Result<Arc<Board>, Refusal> {
        let club = &self.services.club;
        loop {
            let Some(board) = self.known() else {
                self.publish(log::read_board(club).await?);
                continue;
            };
            match log::follow(club, &board).await? {
                Some(later) => self.publish(later),
                None => return Ok(board),
            }
        }
    }

    fn known(&self) -> Option<Arc<Board>> {
        self.board.borrow().clone()
    }

    /// The tournament as it stood when the board did. One from the past is then kept on it for a while.
    async fn find_on(&self, board: &Board, id: TournamentId) -> Result<Arc<Tournament>, Refusal> {
        if let Some(tournament) = board.get(id) {
            return Ok(tournament.clone());
        }
        let past = Arc::new(log::read(&self.services.club, id, board.number).await?);
        if past.version > 0 {
            self.publish(board.with(past.clone()));
        }
        Ok(past)
    }

    /// A board that another task has overtaken is dropped.
    fn publish(&self, board: Board) {
        self.board.send_if_modified(|known| {
            let is_current = known.as_ref().is_none_or(|known| known.number <= board.number);
            if is_current {
                *known = Some(Arc::new(board));
            }
            is_current
        });
    }
}
