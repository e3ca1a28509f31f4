//! What the server's updates do to the screen.

use carom_client::Update;
use carom_shared::carom::{Match, MatchEvent, Signal};
use carom_shared::game::Check;
use carom_shared::room::{Change, Phase, RoomEvent};
use ratatui::style::Style;

use super::state::{Question, Room};
use crate::terminal::online::{refusals, terms};
use crate::terminal::table::View;
use crate::terminal::words::{self, tr};

impl Room {
    pub(super) fn hear(&mut self, update: Update<Match>) {
        match update {
            Update::Event { event, check, .. } => {
                if check != Check::Agrees {
                    self.warn(tr!(
                        "This replay differs from the server's result. The server's result stands.",
                        "이 화면의 계산이 서버의 결과와 다릅니다. 서버의 결과를 따릅니다."
                    ));
                }
                if terms::withdraws_agreement(&self.client, &event) {
                    self.warn(tr!(
                        "The terms have changed. Press R if you agree to them.",
                        "조건이 바뀌었습니다. 동의하면 R을 누르세요."
                    ));
                }
                self.show(&event.change);
                if matches!(event.change, Change::Room(RoomEvent::Started { .. })) {
                    self.note_handicaps();
                }
            }
            Update::Refused { refusal, .. } => self.warn(refusals::refusal(&refusal)),
            Update::Chat { player, name, text, .. } => self.note_chat(player, &name, &text),
            Update::Signal { signal: Signal::Aim { shot }, .. } => {
                self.view.iter_mut().for_each(|view| view.others_cue = Some(shot))
            }
            Update::Reconnecting(_) => self.is_connected = false,
            Update::Resumed { skipped, .. } => {
                (self.is_connected, self.seen_seq, self.sent_aim) = (true, 0, None);
                let code = self.client.state().charter.code;
                let has_moved = std::mem::replace(&mut self.code, code) != code;
                self.view.take_if(|_| skipped > 0 || has_moved);
                self.seat.iter_mut().for_each(|seat| seat.follow(&self.server, code));
            }
            _ => {}
        }
        self.follow();
    }

    fn show(&mut self, change: &Change<Match>) {
        let (Some(view), Some(play)) = (&mut self.view, &self.client.state().play) else { return };
        match change {
            Change::Room(RoomEvent::Started { .. }) => view.reset(play.game.clone()),
            Change::Game(MatchEvent::Shot(played)) => view.show(played),
            Change::Game(event) => {
                if matches!(event, MatchEvent::TakenBack { .. }) {
                    view.reset(play.game.clone());
                }
                if let Some(news) = words::news(&play.lineup, event) {
                    self.note(news, Style::new().italic());
                }
            }
            Change::Room(_) => {}
        }
    }

    /// A quicker player's rematch does not take the last shot and the result from this one.
    fn follow(&mut self) {
        let state = self.client.state();
        match (&mut self.view, &state.play) {
            (Some(view), Some(play)) => view.follow(play.game.clone()),
            (None, Some(play)) if state.phase == Phase::Playing => {
                self.view = Some(View::new(play.game.clone()))
            }
            _ => {}
        }
        let is_ready = self.client.player().is_none_or(|me| me.ready);
        self.view.take_if(|view| state.phase == Phase::Waiting && is_ready && !view.is_rolling());
        self.question.take_if(|question| match question {
            Question::Remove(player) => state.phase == Phase::Playing || state.player(*player).is_none(),
            Question::Resign | Question::Leave | Question::Answer(_) => state.phase != Phase::Playing,
        });
    }
}
