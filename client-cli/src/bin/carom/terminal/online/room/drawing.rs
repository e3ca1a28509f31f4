//! The table or the waiting room, with the notes and the row of keys.

use carom_shared::room::Phase;
use ratatui::Frame;
use ratatui::style::Style;
use ratatui::text::Line;

use super::state::{Question, Room};
use crate::terminal::online::{standing, terms};
use crate::terminal::page::{AMBER, wrapped};
use crate::terminal::table::{self, Surround};
use crate::terminal::words::{self, t, tr};

impl Room {
    pub(super) fn draw(&self, frame: &mut Frame<'_>) {
        let (state, me) = (self.client.state(), self.client.player());
        let code = state.charter.code;
        let corner = match (me, self.client.spectators()) {
            (Some(_), 0) => tr!("Room {code}", "방 {code}"),
            (Some(_), count) => tr!("{count} watching · Room {code}", "관전 {count}명 · 방 {code}"),
            (None, 0 | 1) => tr!("Watching · {code}", "관전 중 · {code}"),
            (None, count) => tr!("Watching ({count}) · {code}", "관전 중 ({count}명) · {code}"),
        };
        let corner = if state.rated { format!("{} · {corner}", words::rated()) } else { corner };
        let notes = self.note_lines(usize::from(frame.area().width) - 2);
        match self.view.as_ref().zip(state.play.as_ref()) {
            Some((view, play)) => {
                let seat = play
                    .lineup
                    .entrants
                    .iter()
                    .position(|entrant| me.is_some_and(|me| me.id == entrant.player));
                let (own_seat, now_ms) = (seat.map(|seat| seat as u8), Some(self.client.now_ms()));
                table::draw(
                    frame,
                    view,
                    Surround { lineup: &play.lineup, own_seat, now_ms, corner, keys: self.keys(), notes },
                );
            }
            None => self.waiting.draw(frame, &self.client, &self.members, &corner, notes),
        }
        self.chat.iter().for_each(|chat| chat.draw(frame, t("Chat", "채팅")));
    }

    fn note_lines(&self, columns: usize) -> Vec<Line<'static>> {
        let mut alerts = standing::absences(&self.client);
        alerts.extend(standing::replay_link(&self.client).filter(|_| !self.is_rolling()));
        alerts.extend(self.members.alerts(&self.client).into_iter().filter(|_| !self.is_rolling()));
        alerts.extend(terms::changes(self.client.state()));
        alerts.extend(self.calls.alerts(self.code, self.client.state().phase == Phase::Waiting));
        alerts.extend(
            (!self.is_connected)
                .then(|| tr!("Connection lost. Reconnecting…", "연결이 끊겼습니다. 다시 연결하는 중…")),
        );
        alerts.extend(self.question.map(|question| match question {
            Question::Resign => tr!("Resign this match? Y / N", "이 경기를 기권할까요? Y / N"),
            Question::Leave => tr!("Resign and leave? Y / N", "기권하고 나갈까요? Y / N"),
            Question::Answer(_) => {
                tr!("Resign, and go to the tournament's match? Y / N", "기권하고 대회 경기로 갈까요? Y / N")
            }
            Question::Remove(player) => {
                let name = standing::name_of(&self.client, player).unwrap_or_default();
                tr!(
                    "Remove {name}? They cannot come back. Y / N",
                    "{name} 님을 내보낼까요? 다시 들어올 수 없습니다. Y / N"
                )
            }
        }));
        let notes = self
            .notes
            .iter()
            .cloned()
            .chain(alerts.into_iter().map(|text| (text, Style::new().fg(AMBER).bold())));
        notes
            .flat_map(|(text, style)| {
                wrapped(&text, columns).into_iter().map(move |row| Line::styled(row, style))
            })
            .collect()
    }

    fn keys(&self) -> &'static str {
        match (self.client.player(), self.client.state().phase) {
            (None, _) => t(
                "P Preview  Tab Contact list  Q Leave  ? Help",
                "P 예상 경로  Tab 접촉 순서  Q 나가기  ? 도움말",
            ),
            (_, Phase::Playing) if self.own_turn().and(standing::coached_seat(&self.client)).is_some() => t(
                "←→ <> ,. Aim  ↑↓ Power  WASD Tip  Space Shoot  H Hint  T Chat  G Resign  ? Help",
                "←→ <> ,. 조준  ↑↓ 힘  WASD 당점  Space 치기  H 힌트  T 채팅  G 기권  ? 도움말",
            ),
            (_, Phase::Playing) if self.own_turn().is_some() => t(
                "←→ <> ,. Aim  ↑↓ Power  WASD Tip  Space Shoot  T Chat  G Resign  ? Help",
                "←→ <> ,. 조준  ↑↓ 힘  WASD 당점  Space 치기  T 채팅  G 기권  ? 도움말",
            ),
            (_, Phase::Playing) => {
                t("T Chat  G Resign  Q Leave  ? Help", "T 채팅  G 기권  Q 나가기  ? 도움말")
            }
            _ if self.is_booked() => t("T Chat  Q Leave  ? Help", "T 채팅  Q 나가기  ? 도움말"),
            _ if terms::changes(self.client.state()).is_some() => t(
                "N See the new terms  T Chat  Q Leave  ? Help",
                "N 바뀐 조건 보기  T 채팅  Q 나가기  ? 도움말",
            ),
            _ => t(
                "N Rematch  B Waiting room  T Chat  Q Leave  ? Help",
                "N 한 게임 더  B 대기실로  T 채팅  Q 나가기  ? 도움말",
            ),
        }
    }
}
