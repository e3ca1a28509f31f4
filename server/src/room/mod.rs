//! A room as a pure state machine. It is handed the time and random bits, and gives changes or a
//! refusal. It changes only when those changes come back, committed, as events.

mod clients;
mod commands;
mod seats;
mod spec;
mod timers;
mod untyped;

use carom_shared::game::Game;
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::{Change, Event, Phase, Player, PlayerId, PlayerKind, RoomEvent, RoomState};

pub(crate) use clients::{check_client, check_features};
pub(crate) use commands::Order;
pub(crate) use spec::{NewRoom, Reservation, RoomSpec};
pub(crate) use untyped::{queue_of, typed, unknown_game};

use crate::limits::{self, Tally};

pub(crate) type Changes<G> = Vec<Change<G>>;

#[derive(Debug)]
pub(crate) struct Room<G: Game> {
    state: RoomState<G>,
    /// One for each player who is not the AI.
    presences: Vec<Presence>,
    last_game_seq: u64,
}

/// What is known of a player's connection. It is not stored, and starts afresh when a room is loaded.
#[derive(Debug)]
struct Presence {
    player: PlayerId,
    lost_at_ms: Option<u64>,
    seen_seq: u64,
    chat: Tally,
    /// What the player's last hello listed.
    features: Box<[String]>,
}

impl<G: Game> Room<G> {
    pub(crate) fn new(state: RoomState<G>) -> Self {
        let mut room = Self { last_game_seq: state.seq, state, presences: Vec::new() };
        room.match_presences();
        room
    }

    pub(crate) fn state(&self) -> &RoomState<G> {
        &self.state
    }

    pub(crate) fn apply(&mut self, event: &Event<G>) {
        self.state.apply(event);
        match event.change {
            Change::Game(_) => self.last_game_seq = event.seq,
            Change::Room(_) => self.match_presences(),
        }
    }

    pub(crate) fn connect(&mut self, player: PlayerId, features: &[String]) {
        self.edit_presence(player, |presence| {
            (presence.lost_at_ms, presence.features) = (None, features.into())
        });
    }

    pub(crate) fn disconnect(&mut self, player: PlayerId, now_ms: u64) {
        self.edit_presence(player, |presence| presence.lost_at_ms = Some(now_ms));
    }

    pub(crate) fn note_seen(&mut self, player: PlayerId, seq: u64) {
        let seq = seq.min(self.state.seq);
        self.edit_presence(player, |presence| presence.seen_seq = seq);
    }

    /// Counts a line of chat, and gives its speaker.
    pub(crate) fn allow_chat(&mut self, id: PlayerId, now_ms: u64) -> Result<&Player<G>, Refusal> {
        if self.player(id)?.muted {
            return Err(Refusal::new(Code::MUTED, "the server's operator has muted you"));
        }
        let taken = self.edit_presence(id, |presence| presence.chat.take(limits::CHAT_LINES, now_ms));
        match taken {
            Some(Err(wait_ms)) => {
                Err(Refusal::new(Code::TOO_FAST, "you are chatting too fast").retry_after(wait_ms))
            }
            _ => self.player(id),
        }
    }

    pub(crate) fn allows_signal(&self, id: PlayerId, signal: &G::Signal) -> bool {
        self.state
            .player(id)
            .zip(self.state.game())
            .is_some_and(|(player, game)| game.allows_signal(player.seat, signal))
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

    fn edit_presence<T>(&mut self, player: PlayerId, edit: impl FnOnce(&mut Presence) -> T) -> Option<T> {
        self.presences.iter_mut().find(|presence| presence.player == player).map(edit)
    }

    fn match_presences(&mut self) {
        self.presences.retain(|presence| self.state.player(presence.player).is_some());
        for player in self.state.players.iter().filter(|player| player.kind != PlayerKind::Ai) {
            if self.presences.iter().all(|presence| presence.player != player.id) {
                let lost_at_ms = Some(self.state.at_ms);
                self.presences.push(Presence {
                    player: player.id,
                    lost_at_ms,
                    seen_seq: 0,
                    chat: Tally::default(),
                    features: Box::default(),
                });
            }
        }
    }
}

fn one<G: Game>(event: RoomEvent<G>) -> Changes<G> {
    vec![Change::Room(event)]
}

fn of_game<G: Game>(events: Vec<G::Event>) -> Changes<G> {
    events.into_iter().map(Change::Game).collect()
}
