//! The lobby's rows, and its screen.

use std::time::Duration;

use carom_shared::carom::Match;
use carom_shared::game::Game;
use carom_shared::protocol::RoomSummary;
use carom_shared::room::Phase;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::state::{Item, Lobby};
use crate::names::{marked, unmarked};
use crate::terminal::online::calls;
use crate::terminal::online::listing::{self, has_free_seat, room_row};
use crate::terminal::online::options::Rule;
use crate::terminal::online::presence::Presence;
use crate::terminal::page::{self, Rows, fitted, setting};
use crate::terminal::words::{self, t, tr};

impl Lobby<'_> {
    pub(super) fn rows(&self) -> Rows<Item> {
        let gap = || (None, String::new());
        let rule = |rule: Rule| {
            let (name, value) = rule.words(&self.rules, self.seating);
            (Some(Item::Rule(rule)), setting(name, value))
        };
        let presence = self.presence.as_ref();
        let mut rows =
            presence.map_or_else(|| vec![gap()], |presence| member_rows(presence, self.listed_at.elapsed()));
        rows.extend([
            (Some(Item::Create), tr!("Create a room", "방 만들기")),
            (
                Some(Item::Quick),
                tr!("Quick match (F: 2 v 2 with a friend)", "빠른 대전 (F: 친구와 한 팀으로)"),
            ),
            (Some(Item::Join), tr!("Join by code or link", "코드나 링크로 참가")),
            (Some(Item::Watch), tr!("Watch by code or link", "코드나 링크로 관전")),
        ]);
        rows.extend(presence.map(|presence| (Some(Item::Challenge), presence.row(&[]))));
        rows.extend(self.residents.row().map(|row| (Some(Item::Bot), row)));
        rows.push(gap());
        if presence.is_none() {
            rows.push((Some(Item::Name), fitted(t("Your name", "이름"), 26) + &unmarked(self.name.as_str())));
            let hint =
                t("Members keep their figures: carom sign-up", "회원은 기록이 남습니다: carom sign-up");
            rows.push((None, " ".repeat(28) + hint));
        }
        rows.extend([
            rule(Rule::Preset),
            rule(Rule::Game),
            rule(Rule::Table),
            rule(Rule::Cloth),
            (Some(Item::Seats), setting(t("Players", "인원"), words::seating(self.seating))),
            (Some(Item::Target), setting(t("Your target", "내 다마수"), self.setup.target)),
            (
                Some(Item::Public),
                setting(t("List this room", "공개 방으로 만들기"), words::switch(self.is_public)),
            ),
        ]);
        rows.extend(
            presence.map(|_| (Some(Item::Rated), setting(words::rated(), words::switch(self.is_rated)))),
        );
        rows.push(gap());
        let rooms = Vec::from_iter(self.listed.items.iter().filter(|room| room.charter.kind == Match::KIND));
        rows.push(match rooms[..] {
            [] => (None, tr!("No public room is open just now.", "지금 열린 공개 방이 없습니다.")),
            _ => (None, tr!("Public rooms", "공개 방")),
        });
        rows.extend(rooms.iter().map(|room| {
            let action = if has_free_seat(room) { t("Join", "참가") } else { t("Watch", "관전") };
            (Some(Item::Room(room.charter.code)), room_row(room, action))
        }));
        if self.listed.next.is_some() || self.after.is_some() {
            let label = if self.listed.next.is_some() {
                tr!("More", "더 보기")
            } else {
                tr!("First page", "처음으로")
            };
            rows.push((Some(Item::TurnPage), label));
        }
        rows
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>) {
        let keys = match self.menu.0 {
            Item::Room(_) => {
                t("↑↓ Move  Enter Choose  W Watch  Q Quit", "↑↓ 이동  Enter 선택  W 관전  Q 끝내기")
            }
            Item::Accept(_) => {
                t("↑↓ Move  Enter Accept  X Decline  Q Quit", "↑↓ 이동  Enter 수락  X 거절  Q 끝내기")
            }
            Item::Challenge | Item::Bot => {
                t("↑↓ Move  ←→ Choose  Enter Send  Q Quit", "↑↓ 이동  ←→ 고르기  Enter 신청  Q 끝내기")
            }
            _ => t(
                "↑↓ Move  Enter Choose  ←→ Change  L 한국어  Q Quit  ? Help",
                "↑↓ 이동  Enter 선택  ←→ 바꾸기  L English  Q 끝내기  ? 도움말",
            ),
        };
        let member = self.presence.as_ref().map(|it| format!(" · {}", marked(&it.account.member.name, true)));
        let title = format!("{}{}", t("Lobby", "로비"), member.unwrap_or_default());
        let body = page::frame(frame, &title, &self.server.to_string(), keys);
        self.menu.draw(frame, Rect { height: body.height - 2, ..body }, self.rows());
        let notice = Paragraph::new(Line::from(self.notice.as_str()).red()).wrap(Wrap { trim: true });
        frame.render_widget(notice, Rect::new(1, body.bottom() - 2, body.width - 1, 2));
        if let Some(field) = &self.field {
            field.draw(
                frame,
                if self.menu.0 == Item::Name {
                    t("Your name", "이름")
                } else {
                    t("Code or link", "코드 또는 링크")
                },
            );
        }
    }
}

/// What waits for the member, above the menu.
fn member_rows(presence: &Presence, age: Duration) -> Rows<Item> {
    let calls = &presence.account.calls;
    let answers = calls
        .iter()
        .map(|call| (Some(Item::Answer(call.room)), format!("J  {}", calls::in_words(call, age))));
    let challenges = presence
        .received()
        .map(|(from, room)| (Some(Item::Accept(room.charter.code)), listing::challenge_row(from, room)));
    // A search is not returned to by a key, and another game cannot be played here.
    let is_seat = |room: &&RoomSummary| {
        room.charter.kind == Match::KIND
            && calls.iter().all(|call| call.room != room.charter.code)
            && !(room.charter.policy().is_matchmade && room.phase == Phase::Waiting)
    };
    let seats = presence.account.rooms.iter().filter(is_seat);
    let seats =
        seats.map(|room| (Some(Item::Return(room.charter.code)), room_row(room, t("Return", "복귀"))));
    let mut rows =
        Vec::from_iter([(None, String::new())].into_iter().chain(answers).chain(challenges).chain(seats));
    rows.extend((rows.len() > 1).then(|| (None, String::new())));
    rows
}
