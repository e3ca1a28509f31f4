//! The waiting room: seats and sides, targets, ready, and the host's rules.

use carom_client::Client;
use carom_shared::carom::{Match, Rules, Setup};
use carom_shared::protocol::QueueSummary;
use carom_shared::room::{AiSeat, Level, Player, PlayerKind, RoomCommand, RoomState, Seat, Seating, Token};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::members::Members;
use super::options::{Rule, stepped_target};
use super::search::{awaits_friend, is_searching, pair_link, who_waits};
use super::standing::is_host;
use crate::terminal::page::{self, Menu, Rows, cycled, fitted, fitted_name, setting, sideways};
use crate::terminal::words::{self, t, tr};

const LEAST_NOTE_ROWS: u16 = 3;
const MOST_LINK_ROWS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Ready,
    Target,
    Handicap,
    Challenge,
    Rated,
    Seat(Seat),
    Rule(Rule),
}

pub(super) struct Waiting {
    menu: Menu<Item>,
    /// As last asked for, so that a key pressed before the answer comes builds on it.
    asked: Option<(Rules, Setup)>,
    /// Who was last known to be searching for a quick match.
    pub(super) queues: Option<Vec<QueueSummary>>,
    /// The secret that a friend needs, to search as this player's partner.
    pub(super) pair: Option<Token>,
}

impl Waiting {
    pub(super) fn new() -> Self {
        Self { menu: Menu(Item::Ready), asked: None, queues: None, pair: None }
    }

    pub(super) fn press(
        &mut self,
        client: &Client<Match>,
        members: &mut Members,
        code: KeyCode,
    ) -> Option<RoomCommand<Match>> {
        self.menu.press(&rows(client, members), code);
        let (state, me) = (client.state(), chooser(client)?);
        self.asked.take_if(|_| !client.awaits_answer());
        let (rules, setup) = self.asked.get_or_insert((state.rules, me.setup));
        match (self.menu.0, code) {
            (_, KeyCode::Char('k')) if is_host(client) => Some(RoomCommand::Lock { locked: !state.locked }),
            (Item::Ready, KeyCode::Enter) | (_, KeyCode::Char('r')) => {
                Some(if me.ready { RoomCommand::Unready } else { RoomCommand::Ready })
            }
            (Item::Target, _) => {
                setup.target = stepped_target(rules.game, setup.target, sideways(code)?);
                Some(RoomCommand::Setup { setup: *setup })
            }
            (Item::Handicap, KeyCode::Enter) => {
                setup.target = members.handicap_of(me)?.target;
                Some(RoomCommand::Setup { setup: *setup })
            }
            (Item::Challenge, _) => {
                members.press(state, code);
                None
            }
            (Item::Rated, _) => sideways(code).map(|_| RoomCommand::Rated { rated: !state.rated }),
            (Item::Rule(_), _) if !is_host(client) => None,
            (Item::Rule(rule), _) => {
                *rules = rule.stepped(*rules, state.charter.seating, sideways(code)?);
                Some(RoomCommand::Rules { rules: *rules })
            }
            (Item::Seat(seat), _) => {
                seat_command(state, seat, code).filter(|_| state.player_in(seat) != Some(me))
            }
            (Item::Ready | Item::Handicap, _) => None,
        }
    }

    pub(super) fn draw(
        &self,
        frame: &mut Frame<'_>,
        client: &Client<Match>,
        members: &Members,
        corner: &str,
        notes: Vec<Line<'_>>,
    ) {
        let state = client.state();
        let body = page::frame(frame, t("Waiting room", "대기실"), corner, self.keys(client));
        let missing = state.charter.seating.seats().len().saturating_sub(state.players.len());
        let players = crate::output::counted(missing as u64, "more player");
        let status = match (missing, state.charter.policy().is_matchmade) {
            _ if is_booked(client) => {
                tr!("The match starts when everyone has come.", "모두 입장하면 시작합니다.")
            }
            (0, _) => tr!("The match starts when everyone is ready.", "모두 준비하면 시작합니다."),
            _ if state.locked => tr!(
                "The room is locked, so nobody else can sit down.",
                "방이 잠겨 있어 다른 사람은 앉을 수 없습니다."
            ),
            (_, true) if client.player().is_some_and(|me| !me.ready) => {
                tr!(
                    "You are not searching just now. Press R to search.",
                    "지금은 찾고 있지 않습니다. R을 누르면 찾습니다."
                )
            }
            _ if awaits_friend(client) => tr!(
                "Waiting for your friend. Send them the link above.",
                "친구를 기다리는 중입니다. 위의 링크를 보내세요."
            ),
            (_, true) => tr!("Looking for {players}…", "{missing}명을 더 찾는 중…"),
            _ => tr!("Waiting for {players}.", "{missing}명을 더 기다리고 있습니다."),
        };
        // Nobody can be invited into a search.
        let pair_link =
            self.pair.filter(|_| awaits_friend(client)).and_then(|secret| pair_link(client, secret));
        let mut heading = if let Some(link) = pair_link {
            // From edge to edge, so that a copy of it takes in no spaces.
            let link = Vec::from_iter(link.chars());
            let rows = link.chunks(body.width.into()).take(MOST_LINK_ROWS);
            rows.map(|row| Line::from(String::from_iter(row))).collect()
        } else if is_searching(client) {
            let count = self.queues.as_deref().and_then(|queues| who_waits(client, queues));
            vec![Line::from(format!(" {}", count.unwrap_or_default()))]
        } else {
            let label =
                if is_booked(client) { t(" To watch  ", " 관전  ") } else { t(" Invite  ", " 초대  ") };
            vec![Line::from(vec![label.dim(), client.invitation().into()])]
        };
        heading.push(Line::from(format!(" {status}")).fg(page::AMBER));
        let heading_rows = heading.len() as u16;
        page::lines(frame, body, heading);
        let rows = rows(client, members);
        let menu = Rect {
            y: body.y + heading_rows,
            height: (rows.len() as u16).min(body.height - heading_rows - LEAST_NOTE_ROWS),
            ..body
        };
        self.menu.draw(frame, menu, rows);
        let below = Rect::new(1, menu.bottom(), body.width - 1, body.bottom() - menu.bottom());
        let hidden = notes.len().saturating_sub(below.height.into());
        page::lines(frame, below, notes.into_iter().skip(hidden));
    }

    fn keys(&self, client: &Client<Match>) -> &'static str {
        let Some(me) = client.player() else { return t("Q Leave  ? Help", "Q 나가기  ? 도움말") };
        if is_booked(client) {
            return t("T Chat  Q Leave for now  ? Help", "T 채팅  Q 잠시 나가기  ? 도움말");
        }
        let usual = match (is_host(client), client.state().locked) {
            (false, _) => t(
                "↑↓ Move  ←→ Change  R Ready  T Chat  Q Leave  ? Help",
                "↑↓ 이동  ←→ 바꾸기  R 준비  T 채팅  Q 나가기  ? 도움말",
            ),
            (true, false) => t(
                "↑↓ Move  ←→ Change  R Ready  T Chat  K Lock  Q Leave  ? Help",
                "↑↓ 이동  ←→ 바꾸기  R 준비  T 채팅  K 잠그기  Q 나가기  ? 도움말",
            ),
            (true, true) => t(
                "↑↓ Move  ←→ Change  R Ready  T Chat  K Unlock  Q Leave  ? Help",
                "↑↓ 이동  ←→ 바꾸기  R 준비  T 채팅  K 잠금 풀기  Q 나가기  ? 도움말",
            ),
        };
        let seat = match self.menu.0 {
            Item::Seat(seat) => seat,
            Item::Handicap => return t("↑↓ Move  Enter Play to it", "↑↓ 이동  Enter 이 다마수로 치기"),
            Item::Challenge => {
                return t(
                    "↑↓ Move  ←→ Choose  Enter Send  X Withdraw",
                    "↑↓ 이동  ←→ 고르기  Enter 신청  X 신청 취소",
                );
            }
            _ => return usual,
        };
        match (client.state().player_in(seat), is_host(client)) {
            (None, true) => t("↑↓ Move  Enter Sit here  A Add AI", "↑↓ 이동  Enter 여기 앉기  A AI 넣기"),
            (None, false) => t("↑↓ Move  Enter Sit here", "↑↓ 이동  Enter 여기 앉기"),
            (Some(player), true) if player.kind == PlayerKind::Ai => {
                t("↑↓ Move  A Level  ←→ AI's target  X Remove", "↑↓ 이동  A 난이도  ←→ AI 다마수  X 내보내기")
            }
            (Some(player), true) if player.id != me.id => t("↑↓ Move  X Remove", "↑↓ 이동  X 내보내기"),
            _ => usual,
        }
    }
}

fn is_booked(client: &Client<Match>) -> bool {
    client.state().charter.policy().is_booked
}

/// The player, unless all has been chosen for them.
fn chooser(client: &Client<Match>) -> Option<&Player<Match>> {
    client.player().filter(|_| !is_booked(client))
}

fn seat_command(state: &RoomState<Match>, seat: Seat, code: KeyCode) -> Option<RoomCommand<Match>> {
    let ai = |level, setup| RoomCommand::AddAi(AiSeat::new(seat, level, setup));
    match (state.player_in(seat), code) {
        (None, KeyCode::Enter) => Some(RoomCommand::Sit { seat }),
        (None, KeyCode::Char('a')) => Some(ai(Level::default(), None)),
        (None, _) => None,
        (Some(player), KeyCode::Char('x')) => Some(RoomCommand::Remove { player: player.id }),
        (Some(player), KeyCode::Char('a')) => {
            let level = cycled(Level::ALL, player.ai_level?, 1);
            Some(ai(level, Some(player.setup)))
        }
        (Some(player), _) => {
            let target = stepped_target(state.rules.game, player.setup.target, sideways(code)?);
            Some(ai(player.ai_level?, Some(Setup::new(target))))
        }
    }
}

fn rows(client: &Client<Match>, members: &Members) -> Rows<Item> {
    let (state, me) = (client.state(), chooser(client));
    let mut rows = vec![(None, String::new())];
    if let Some(me) = me {
        let ready = match (me.ready, is_searching(client)) {
            (true, true) => tr!("Pause the search", "찾기 멈춤"),
            (false, true) => tr!("Search", "상대 찾기"),
            (true, false) => tr!("Not ready yet", "준비 취소"),
            (false, false) => tr!("I'm ready", "준비"),
        };
        rows.push((Some(Item::Ready), ready));
        rows.push((Some(Item::Target), setting(t("Your target", "내 다마수"), me.setup.target)));
        rows.extend(
            members.handicap_row(client).map(|(can_take, row)| (can_take.then_some(Item::Handicap), row)),
        );
        rows.extend(members.challenge_row(state).map(|row| (Some(Item::Challenge), row)));
        if is_host(client) && me.member.is_some() && state.charter.seating != Seating::One {
            rows.push((Some(Item::Rated), setting(words::rated(), words::switch(state.rated))));
        }
    }
    let seating = state.charter.seating;
    rows.extend(seating.seats().map(|seat| {
        let team = seating.side_of(seat) + 1;
        let side = if seating == Seating::TwoVsTwo {
            tr!("Team {team}  ", "{team}팀  ")
        } else {
            format!("{team}  ")
        };
        let who = state
            .player_in(seat)
            .map_or(tr!("Free seat", "빈자리"), |player| player_row(client, members, player));
        (me.map(|_| Item::Seat(seat)), format!("{}{side}{who}", if me.is_some() { "" } else { "  " }))
    }));
    rows.push((None, String::new()));
    // Anyone may move through them, since they need not all fit on the screen.
    rows.extend(Rule::of(&state.rules, seating).into_iter().filter_map(|rule| {
        let (name, value) = rule.words(&state.rules, seating);
        let text = if is_host(client) { setting(name, value) } else { fitted(name, 26) + &value };
        (is_host(client) || rule.is_worth_telling(&state.rules, seating))
            .then_some((Some(Item::Rule(rule)), text))
    }));
    rows
}

fn player_row(client: &Client<Match>, members: &Members, player: &Player<Match>) -> String {
    let name = words::player_name(client.state(), player.id).unwrap_or_default();
    let (count, wins) = (player.wins, crate::output::counted(player.wins.into(), "win"));
    let wins = tr!("{wins}", "{count}승");
    let handicap = members.handicap_of(player).map_or(0, |handicap| handicap.target);
    let fair = tr!("Handicap {handicap}", "적정 {handicap}");
    let badges = [
        (player.ready, t("Ready", "준비 완료")),
        (client.player() == Some(player), t("You", "나")),
        (client.state().host == Some(player.id), t("Host", "방장")),
        (player.kind == PlayerKind::Bot, t("Bot", "봇")),
        (player.away_since_ms.is_some(), t("Away", "자리 비움")),
        (count > 0, &wins),
        (handicap > 0, &fair),
    ];
    let badges = Vec::from_iter(badges.into_iter().filter_map(|(applies, badge)| applies.then_some(badge)));
    format!("{}{:>4}  {}", fitted_name(&name, 24), player.setup.target, badges.join(" · "))
}
