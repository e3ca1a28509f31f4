//! What each key does.

use carom_shared::carom::{Match, MatchCommand};
use carom_shared::game::Game;
use carom_shared::room::{
    AbsenceChoice, ChatText, Command, MAX_CHAT_CHARS, Phase, PlayerId, PlayerKind, RoomCommand,
};
use ratatui::crossterm::event::KeyCode;
use ratatui::style::Style;

use super::state::{Exit, Question, Room};
use crate::terminal::keys::{Field, Key};
use crate::terminal::online::{refusals, standing, terms};
use crate::terminal::table;
use crate::terminal::words::tr;

impl Room {
    /// None if the player stays.
    pub(super) fn press(&mut self, key: Key) -> Option<Exit> {
        if let Some(question) = self.question.take() {
            match (key.code == KeyCode::Char('y')).then_some(question)? {
                Question::Resign => self.send(Command::Room(RoomCommand::Resign)),
                Question::Remove(player) => self.send(Command::Room(RoomCommand::Remove { player })),
                Question::Leave => return Some(Exit::Out),
                Question::Answer(room) => return Some(Exit::Called(room)),
            }
            return None;
        }
        let (state, me) = (self.client.state(), self.client.player());
        let is_playing = state.game().zip(me).is_some_and(|(game, me)| game.is_playing(me.seat));
        match key.code {
            KeyCode::Char('q') if is_playing => self.question = Some(Question::Leave),
            KeyCode::Char('q') => return Some(Exit::Out),
            KeyCode::Char('j') if is_playing => {
                self.question = self.calls.away_from(self.code).map(Question::Answer)
            }
            KeyCode::Char('j') => return self.calls.away_from(self.code).map(Exit::Called),
            KeyCode::Char('g') if is_playing => self.question = Some(Question::Resign),
            KeyCode::Char('h') if is_playing && standing::coached_seat(&self.client).is_none() => {
                self.refuse_hint()
            }
            KeyCode::Char('t') if me.is_some() => self.chat = Some(Field::new(MAX_CHAT_CHARS)),
            _ => match self.command(key) {
                Some(Command::Room(RoomCommand::Remove { player })) if self.is_person(player) => {
                    self.question = Some(Question::Remove(player))
                }
                command => command.into_iter().for_each(|command| self.send(command)),
            },
        }
        None
    }

    fn is_person(&self, id: PlayerId) -> bool {
        self.client.state().player(id).is_some_and(|player| player.kind == PlayerKind::Person)
    }

    fn refuse_hint(&mut self) {
        let text = tr!(
            "Hints are for rooms that allow them, and for a guest alone or with the AI.",
            "힌트는 허용한 방에서, 또는 손님이 혼자나 AI와 칠 때만 나옵니다."
        );
        self.note(text, Style::new().italic());
    }

    fn command(&mut self, key: Key) -> Option<Command<Match>> {
        let turn = self.own_turn().filter(|_| !self.is_rolling());
        let is_booked = self.is_booked();
        let Some(view) = &mut self.view else {
            return self.waiting.press(&self.client, &mut self.members, key.code).map(Command::Room);
        };
        let seat = self.client.player().filter(|_| !self.client.awaits_answer()).map(|me| me.seat);
        if let Some(command) = seat.and_then(|seat| table::offered(view, seat, key.code)) {
            return Some(Command::Game(command));
        }
        let absence = |choice| {
            Some(Command::Room(RoomCommand::Absence {
                player: standing::to_choose_for(&self.client)?,
                choice,
            }))
        };
        let is_between = self.client.state().phase != Phase::Playing && self.client.player().is_some();
        let can_rematch = is_between && !is_booked;
        match key.code {
            KeyCode::Char('1') => absence(AbsenceChoice::Wait),
            KeyCode::Char('2') => absence(AbsenceChoice::Ai),
            KeyCode::Char('3') => absence(AbsenceChoice::Forfeit),
            KeyCode::Char('n') if can_rematch && terms::changes(self.client.state()).is_none() => {
                Some(Command::Room(RoomCommand::Rematch))
            }
            // New terms are agreed to in the waiting room, where all of them can be seen.
            KeyCode::Char('n' | 'b') if can_rematch => {
                self.view = None;
                None
            }
            KeyCode::Char('o') => Some(Command::Game(MatchCommand::Pass { turn: turn? })),
            _ => Some(Command::Game(MatchCommand::Shoot {
                shot: view.press(key, turn.is_some())?,
                turn: turn?,
            })),
        }
    }

    fn send(&mut self, command: Command<Match>) {
        if let Err(error) = self.client.send(command) {
            self.warn(refusals::error(&error));
        }
    }

    pub(super) fn say(&mut self, text: &str) {
        match ChatText::typed(text) {
            Ok(text) if self.is_connected => self.client.chat(text),
            Ok(_) => self.warn(tr!("Not sent: {text}", "보내지 못했습니다: {text}")),
            Err(error) => self.warn(refusals::text(&error)),
        }
    }
}
