//! The player's language, and the game's terms in it. They follow the browser's.

use std::sync::atomic::{AtomicBool, Ordering};

use carom_shared::carom::{
    Ball, Cloth, Cushion, Discipline, Foul, Match, MatchEvent, Preset, Reason, Rules, StartingSpot, Stroke,
    Table, Touch, Verdict,
};
use carom_shared::club::MemberId;
use carom_shared::game::{Forfeit, Lineup};
use carom_shared::room::{Level, Name, PlayerId, PlayerKind, RoomState, Seat, Seating};

use crate::names::{marked, told_apart};

static IS_KOREAN: AtomicBool = AtomicBool::new(false);

pub(super) fn is_korean() -> bool {
    IS_KOREAN.load(Ordering::Relaxed)
}

pub(super) fn set_korean(is_korean: bool) {
    IS_KOREAN.store(is_korean, Ordering::Relaxed);
}

pub(super) fn t<T>(english: T, korean: T) -> T {
    if is_korean() { korean } else { english }
}

/// Like [`t`], for two format strings.
macro_rules! tr {
    ($english:literal, $korean:literal $(,)?) => {
        if $crate::terminal::words::is_korean() { format!($korean) } else { format!($english) }
    };
}
pub(super) use tr;

pub(super) fn verdict(verdict: &Verdict) -> String {
    let (made, needed) = verdict.cushions.map_or((0, 0), |count| (count.made, count.needed));
    let cushions = crate::output::counted(needed.into(), "cushion");
    let text = match (verdict.reason, verdict.foul) {
        (None, _) => tr!("Scored!", "득점!"),
        _ if matches!(verdict.played_into, Some(Touch::Ball(_))) => {
            tr!("Foul: played into a frozen ball.", "반칙: 붙은 공 쪽으로 쳤습니다.")
        }
        _ if verdict.played_into.is_some() => {
            tr!("Foul: played into the cushion that the ball touched.", "반칙: 붙은 쿠션 쪽으로 쳤습니다.")
        }
        (_, Some(Foul::Opening)) => {
            tr!("Foul: the opening must hit the far red first.", "반칙: 초구는 먼 빨간 공부터 맞혀야 합니다.")
        }
        (_, Some(Foul::Unknown)) => tr!("Foul.", "반칙."),
        (Some(Reason::Foul), _) => tr!("Foul: touched the other cue ball.", "반칙: 상대 공을 맞혔습니다."),
        (Some(Reason::NothingHit), _) => tr!("Miss: nothing hit.", "실패: 목적구를 못 맞혔습니다."),
        (Some(Reason::OneBall), _) => tr!("Miss: one ball only.", "실패: 하나만 맞혔습니다."),
        (Some(Reason::SameBallTwice), _) => {
            tr!("Miss: the same ball twice.", "실패: 같은 공을 두 번 맞혔습니다.")
        }
        (Some(Reason::TooFewCushions), _) => {
            tr!("Miss: {made} of {cushions}.", "실패: 쿠션 {needed}번 중 {made}번.")
        }
        (Some(Reason::TooFewCushionsFirst), _) => {
            tr!("Miss: {made} of {cushions} first.", "실패: 가락 {needed}번 중 {made}번.")
        }
        _ => tr!("Miss.", "실패."),
    };
    match verdict.near_miss_mm.map(|gap_mm| gap_mm.max(0.1)) {
        Some(gap_mm) => tr!("{text} Just {gap_mm:.1} mm away.", "{text} {gap_mm:.1} mm 차이!"),
        None => text,
    }
}

/// What the table itself does not show of an event.
pub(super) fn news(lineup: &Lineup<Match>, event: &MatchEvent) -> Option<String> {
    let name = match event {
        MatchEvent::Passed { seat, .. }
        | MatchEvent::Out { seat, .. }
        | MatchEvent::TimeOutSpent { seat, .. }
        | MatchEvent::Respotted { seat, .. }
        | MatchEvent::TakeBackAnswered { seat, agrees: false, .. } => seat_name(lineup, *seat),
        MatchEvent::TakenBack { .. } => {
            return Some(tr!("The last shot was taken back.", "샷을 물렀습니다."));
        }
        _ => return None,
    };
    Some(match event {
        MatchEvent::TimeOutSpent { .. } => {
            tr!("{name} spent a time-out.", "{name} 님이 타임아웃을 썼습니다.")
        }
        MatchEvent::Respotted { .. } => {
            tr!("{name} had the frozen balls respotted.", "{name} 님이 붙은 공을 재배치했습니다.")
        }
        MatchEvent::TakeBackAnswered { .. } => {
            tr!("{name} refused the take-back.", "{name} 님이 무르기를 거절했습니다.")
        }
        MatchEvent::Passed { timed_out: true, .. } => {
            tr!("{name} ran out of time.", "{name} 님의 시간이 다 됐습니다.")
        }
        MatchEvent::Passed { .. } => tr!("{name} passed.", "{name} 님이 차례를 넘겼습니다."),
        MatchEvent::Out { cause: Forfeit::Resigned, .. } => {
            tr!("{name} resigned.", "{name} 님이 기권했습니다.")
        }
        _ => tr!("{name} forfeited.", "{name} 님이 기권 처리됐습니다."),
    })
}

pub(super) fn seat_name(lineup: &Lineup<Match>, seat: Seat) -> String {
    let names = names(lineup.entrants.iter().map(|entrant| (&entrant.name, entrant.kind, entrant.member)));
    names.into_iter().nth(seat.into()).unwrap_or_default()
}

/// As the seats stand now.
pub(super) fn player_name(state: &RoomState<Match>, id: PlayerId) -> Option<String> {
    let names = names(state.players.iter().map(|player| (&player.name, player.kind, player.member)));
    names.into_iter().nth(state.players.iter().position(|player| player.id == id)?)
}

/// Takes and gives them in seat order.
pub(super) fn names<'a>(
    players: impl Iterator<Item = (&'a Name, PlayerKind, Option<MemberId>)>,
) -> Vec<String> {
    told_apart(players.map(|(name, kind, member)| {
        Level::of_ai_name(name)
            .filter(|_| kind == PlayerKind::Ai)
            .map_or_else(|| marked(name.as_str(), member.is_some()), ai_name)
    }))
}

pub(super) fn rated() -> &'static str {
    t("Rated", "레이팅 경기")
}

pub(super) fn side_name(lineup: &Lineup<Match>, side: u8) -> String {
    Vec::from_iter(lineup.seating.seats_of(side).map(|seat| seat_name(lineup, seat))).join(" + ")
}

fn ai_name(ai_level: Level) -> String {
    format!("AI ({})", level(ai_level))
}

pub(super) fn touch(touch: Touch) -> &'static str {
    match touch {
        Touch::Ball(Ball::White) => t("White", "흰 공"),
        Touch::Ball(Ball::Yellow) => t("Yellow", "노란 공"),
        Touch::Ball(Ball::Red1) => t("Red 1", "빨간 공 1"),
        Touch::Ball(Ball::Red2) => t("Red 2", "빨간 공 2"),
        Touch::Cushion(Cushion::Near) => t("Near cushion", "가까운 쿠션"),
        Touch::Cushion(Cushion::Far) => t("Far cushion", "먼 쿠션"),
        Touch::Cushion(Cushion::Left) => t("Left cushion", "왼쪽 쿠션"),
        Touch::Cushion(Cushion::Right) => t("Right cushion", "오른쪽 쿠션"),
    }
}

pub(super) fn stroke(stroke: Stroke) -> &'static str {
    match stroke {
        Stroke::Punch => t("Punch", "끊어치기"),
        Stroke::Push => t("Push", "밀어치기"),
        _ => t("Normal", "보통"),
    }
}

pub(super) fn level(level: Level) -> &'static str {
    match level {
        Level::Easy => t("Easy", "쉬움"),
        Level::Hard => t("Hard", "어려움"),
        Level::Max => t("Max", "최강"),
        Level::Normal => t("Normal", "보통"),
        _ => "?",
    }
}

pub(super) fn game(game: Discipline) -> &'static str {
    if game == Discipline::FourBall { t("Four-ball", "4구") } else { t("Three-cushion", "3쿠션") }
}

pub(super) fn table(table: Table) -> &'static str {
    if table == Table::Medium { t("Medium table", "중대") } else { t("Match table", "대대") }
}

pub(super) fn cloth(cloth: Cloth) -> &'static str {
    if cloth == Cloth::Hall {
        t("Hall cloth", "일반 당구지")
    } else {
        t("Match cloth", "시합 당구지")
    }
}

pub(super) fn preset(preset: Option<Preset>) -> &'static str {
    match preset {
        Some(Preset::Hall) => t("Hall", "당구장"),
        Some(Preset::Federation) => t("Federation", "연맹 규칙"),
        _ => t("Custom", "직접 설정"),
    }
}

pub(super) fn spot(spot: StartingSpot) -> &'static str {
    if spot == StartingSpot::Left { t("left", "왼쪽") } else { t("right", "오른쪽") }
}

pub(super) fn seating(seating: Seating) -> &'static str {
    match seating {
        Seating::One => t("Solo", "혼자"),
        Seating::Three => t("Three", "3인"),
        Seating::Four => t("Four", "4인"),
        Seating::TwoVsTwo => t("2 v 2", "2 대 2"),
        Seating::Two => t("1 v 1", "1 대 1"),
        _ => "?",
    }
}

pub(super) fn switch(is_on: bool) -> &'static str {
    if is_on { t("On", "켬") } else { t("Off", "끔") }
}

/// The options that change what scores, how the balls run, or what help there is.
pub(super) fn options(rules: &Rules, seating: Seating) -> Vec<String> {
    if let federation @ Some(Preset::Federation) = Preset::of(rules, seating) {
        return vec![preset(federation).to_owned()];
    }
    let Rules { required_cushions: cushions, garak, .. } = *rules;
    let options = [
        (cushions > 0).then(|| tr!("Required cushions {cushions}", "필수 쿠션 {cushions}")),
        (garak > 0).then(|| tr!("Garak {garak}", "가락 {garak}")),
        (rules.cloth != Cloth::Hall).then(|| cloth(rules.cloth).to_owned()),
        rules.hints.then(|| tr!("Hints allowed", "힌트 허용")),
    ];
    options.into_iter().flatten().collect()
}
