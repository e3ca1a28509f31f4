//! A room as a pure state machine. It is handed the time and random bits, and gives changes or a
//! refusal. It changes only when those changes come back, committed, as events.

mod booked;
mod clients;
mod commands;
mod connections;
mod exits;
mod gathering;
mod pairs;
mod presence;
mod queue;
mod rated;
mod seats;
mod spec;
mod timers;
mod untyped;

use carom_shared::game::Game;
use carom_shared::protocol::{Code, Exit, Refusal};
use carom_shared::room::{Change, Event, Phase, Player, PlayerId, RoomEvent, RoomState};

pub(crate) use clients::{check_client, check_features};
pub(crate) use commands::Order;
pub(crate) use connections::replaced;
use exits::{exit_by, seats_out};
pub(crate) use gathering::{is_gathering, open_queue, seekers};
use presence::Presence;
pub(crate) use queue::{Carried, Queue, Search, searcher_id};
pub(crate) use seats::no_free_seat;
pub(crate) use spec::{NewRoom, Reservation, RoomSpec};
pub(crate) use timers::is_set_to_start;
pub(crate) use untyped::{typed, unknown_game};

pub(crate) type Changes<G> = Vec<Change<G>>;

#[derive(Debug)]
pub(crate) struct Room<G: Game> {
    state: RoomState<G>,
    /// One for each player who is not the AI.
    presences: Vec<Presence>,
    last_game_seq: u64,
    /// Oldest first.
    lapsed: Vec<Lapsed<G>>,
    /// Of the match in play. Those that came before the snapshot from which the room was loaded have no cause.
    exits: Vec<Exit>,
}

/// A search that has left the room and may go on.
#[derive(Debug)]
struct Lapsed<G: Game> {
    player: Player<G>,
    at_ms: u64,
}

impl<G: Game> Room<G> {
    pub(crate) fn new(state: RoomState<G>) -> Self {
        let exits = seats_out(&state).map(|seat| Exit::new(seat, None)).collect();
        let mut room =
            Self { last_game_seq: state.seq, state, presences: Vec::new(), lapsed: Vec::new(), exits };
        room.match_presences();
        room
    }

    /// The room once its stored events have been applied, with nobody connected.
    pub(crate) fn into_loaded(self) -> Self {
        Self { lapsed: self.lapsed, exits: self.exits, ..Self::new(self.state) }
    }

    pub(crate) fn state(&self) -> &RoomState<G> {
        &self.state
    }

    pub(crate) fn exits(&self) -> &[Exit] {
        &self.exits
    }

    pub(crate) fn apply(&mut self, event: &Event<G>) {
        if let Change::Room(room_event) = &event.change {
            self.note_searches(room_event, event.at_ms);
        }
        let out_before = seats_out(&self.state).count();
        self.state.apply(event);
        match &event.change {
            Change::Game(game_event) => {
                self.last_game_seq = event.seq;
                if seats_out(&self.state).count() > out_before {
                    self.exits.extend(exit_by::<G>(game_event));
                }
            }
            Change::Room(RoomEvent::Ended { .. }) => self.exits = Vec::new(),
            Change::Room(_) => self.match_presences(),
        }
    }

    fn player(&self, id: PlayerId) -> Result<&Player<G>, Refusal> {
        self.state.player(id).ok_or_else(|| {
            Refusal::new(Code::NO_SUCH_PLAYER, format!("there is no player {id} in this room"))
        })
    }

    fn game(&self) -> Result<&G, Refusal> {
        self.state.game().ok_or_else(|| Refusal::new(Code::WRONG_PHASE, "no match is being played"))
    }

    fn between_matches(&self) -> Result<(), Refusal> {
        match self.state.phase {
            Phase::Playing => Err(Refusal::new(Code::WRONG_PHASE, "that must wait until the match is over")),
            _ => Ok(()),
        }
    }
}

fn one<G: Game>(event: RoomEvent<G>) -> Changes<G> {
    vec![Change::Room(event)]
}

fn of_game<G: Game>(events: Vec<G::Event>) -> Changes<G> {
    events.into_iter().map(Change::Game).collect()
}
