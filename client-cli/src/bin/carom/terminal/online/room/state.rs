//! What is kept during a stay, and the notes under the table.

use std::collections::VecDeque;
use std::io;
use std::time::Instant;

use carom_client::{Client, Server};
use carom_shared::carom::{Match, Shot};
use carom_shared::room::{ChatText, Name, Phase, PlayerId, RoomCode, Token};
use ratatui::style::Style;

use crate::keyring::{self, Who};
use crate::names::unmarked;
use crate::terminal::keys::Field;
use crate::terminal::online::calls::Calls;
use crate::terminal::online::members::{self, Members};
use crate::terminal::online::seats::KeptSeat;
use crate::terminal::online::standing;
use crate::terminal::online::waiting::Waiting;
use crate::terminal::table::View;
use crate::terminal::words::tr;

const KEPT_NOTES: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    Resign,
    Leave,
    /// Like `Leave`, for the room to which a tournament calls.
    Answer(RoomCode),
    /// Asked of a person only, who cannot come back.
    Remove(PlayerId),
}

/// Where the player goes from here.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Out,
    Called(RoomCode),
}

pub(in crate::terminal::online) struct Room {
    pub(super) client: Client<Match>,
    pub(super) server: Server,
    pub(super) seat: Option<KeptSeat>,
    /// None in the waiting room.
    pub(super) view: Option<View>,
    pub(super) waiting: Waiting,
    pub(super) members: Members,
    pub(super) calls: Calls,
    pub(super) notes: VecDeque<(String, Style)>,
    pub(super) chat: Option<Field>,
    pub(super) question: Option<Question>,
    pub(super) is_connected: bool,
    /// Quick match may move the player to another.
    pub(super) code: RoomCode,
    pub(super) seen_seq: u64,
    /// The turn and the cue that the others last heard of.
    pub(super) sent_aim: Option<(u32, Shot)>,
    pub(super) aim_sent_at: Instant,
}

impl Room {
    pub(in crate::terminal::online) fn new(
        client: Client<Match>,
        server: &Server,
        seat: Option<io::Result<KeptSeat>>,
    ) -> Self {
        let mut room = Self {
            code: client.state().charter.code,
            client,
            server: server.clone(),
            seat: None,
            view: None,
            waiting: Waiting::new(),
            members: Members::new(server),
            calls: Calls::new(server),
            notes: VecDeque::new(),
            chat: None,
            question: None,
            is_connected: true,
            seen_seq: 0,
            sent_aim: None,
            aim_sent_at: Instant::now(),
        };
        for line in Vec::from_iter(room.client.recent_chat().cloned()) {
            room.note_chat(line.player, &line.name, &line.text);
        }
        match seat.transpose() {
            Ok(seat) => room.seat = seat,
            Err(error) => room.warn(tr!(
                "Your seat cannot be saved, so a restart would lose it: {error}",
                "자리를 저장할 수 없어 다시 시작하면 돌아올 수 없습니다: {error}"
            )),
        }
        if room.client.player().is_some() && keyring::is_kept_back(Who::Person, server) {
            room.warn(tr!(
                "You are a guest here: your key is not sent to a link's server. To use it, add --server {server}",
                "링크의 서버에는 키를 보내지 않아 손님으로 앉았습니다. 회원으로 치려면 --server {server} 옵션을 붙이세요."
            ));
        }
        room.note_handicaps();
        let state = room.client.state();
        let play = state.play.as_ref().filter(|_| state.phase != Phase::Waiting);
        room.view = play.map(|play| View::new(play.game.clone()));
        room
    }

    pub(in crate::terminal::online) fn challenge(&mut self, name: String) {
        self.members.challenge(name, self.code);
    }

    pub(in crate::terminal::online) fn offer_pair(&mut self, secret: Token) {
        self.waiting.pair = Some(secret);
    }

    /// Its number, unless a command for it is already on its way.
    pub(super) fn own_turn(&self) -> Option<u32> {
        let turn = self.client.state().game()?.position.turn?;
        (turn.seat == self.client.player()?.seat && !self.client.awaits_answer()).then_some(turn.number)
    }

    pub(super) fn is_booked(&self) -> bool {
        self.client.state().charter.policy().is_booked
    }

    pub(super) fn is_rolling(&self) -> bool {
        self.view.as_ref().is_some_and(View::is_rolling)
    }

    pub(super) fn note_chat(&mut self, player: PlayerId, name: &Name, text: &ChatText) {
        let name = standing::name_of(&self.client, player).unwrap_or_else(|| unmarked(name.as_str()));
        self.note(format!("{name}: {}", unmarked(text.as_str())), Style::new())
    }

    pub(super) fn note_handicaps(&mut self) {
        if let Some(given) = members::given_handicaps(self.client.state()) {
            self.note(given, Style::new().italic());
        }
    }

    pub(super) fn warn(&mut self, text: String) {
        self.note(text, Style::new().red());
    }

    pub(super) fn note(&mut self, text: String, style: Style) {
        self.notes.push_back((text, style));
        self.notes.drain(..self.notes.len().saturating_sub(KEPT_NOTES));
    }
}
