//! The page behind `?`.

use ratatui::Frame;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::page;
use super::words::t;
use crate::scoreboard::padded;

const KEYS: [[&str; 3]; 16] = [
    ["← →   < >", "Aim by 0.5°; by 5°", "조준 0.5°, 5°"],
    [", .   [ ]", "Aim by 0.1°; by 0.05°, as Shift with ← → does", "조준 0.1°, 0.05° (Shift와 ← →도 0.05°)"],
    ["↑ ↓", "Power, by 5 %", "힘 5 %"],
    ["W A S D   C", "Tip, by 0.1; back to the centre", "당점 0.1, 가운데로"],
    ["X", "Stroke: normal, punch, push", "치는 방법: 보통, 끊어치기, 밀어치기"],
    ["= -   + _", "With massé, raise and lower the cue by 5°; by 1°", "맛세이: 큐 세우기·눕히기 5°, 1°"],
    [
        "M   B   #",
        "Other opening spot; respot frozen balls; diamond numbers",
        "초구 자리 바꾸기, 붙은 공 재배치, 포인트 숫자",
    ],
    ["Space   H", "Shoot; load a hint's route, and again for the next", "치기, 힌트 (다시 누르면 다음 경로)"],
    ["P   V", "Preview; cue view, close to the first ball", "예상 경로, 큐 시점 (첫 목적구 확대)"],
    ["F   Esc", "Faster; skip to the end of the shot", "빠르게, 건너뛰기"],
    ["Tab", "Step through the contact list; Shift goes back", "접촉 순서 따라가기 (Shift는 거꾸로)"],
    [
        "R   N",
        "Retry, or ask for a take-back; new game, or rematch",
        "다시 치기·무르기 요청, 새 게임·한 게임 더",
    ],
    ["O   G", "Pass; resign", "차례 넘기기, 기권"],
    ["T   L", "Chat; 한국어", "채팅, English"],
    ["Q   J", "Leave; go to the match that a tournament calls you to", "나가기, 대회가 부른 경기로 가기"],
    ["Ctrl+C", "Quit, and keep your seat", "자리를 남겨 두고 끝내기"],
];

const RULES: [[&str; 2]; 5] = [
    ["W is white, Y is yellow, and 1 and 2 are the reds.", "W는 흰 공, Y는 노란 공, 1과 2는 빨간 공입니다."],
    [
        "Four-ball: hit both reds with your cue ball, for 10 points.",
        "4구: 수구로 빨간 공 둘을 모두 맞히면 10점입니다.",
    ],
    [
        "Three-cushion: hit both balls, with three cushions before the second.",
        "3쿠션: 두 번째 목적구를 맞히기 전에 쿠션을 세 번 맞혀야 합니다.",
    ],
    [
        "Score, and you shoot again. To score the opening: → → → . . W W W W W Space",
        "득점하면 계속 칩니다. 초구 득점: → → → . . W W W W W Space",
    ],
    [
        "Replay: Space plays a shot and A all; ← → Home End choose one; T tries it.",
        "다시 보기: Space 한 샷, A 이어 보기, ← → Home End 샷 고르기, T 직접 쳐 보기",
    ],
];

pub(super) fn draw(frame: &mut Frame<'_>) {
    let body =
        page::frame(frame, t("Help", "도움말"), "", t("Any key closes this.", "아무 키나 누르면 닫힙니다."));
    let keys = KEYS.map(|[keys, english, korean]| {
        Line::from(vec![padded(&format!("  {keys}"), 16).bold(), t(english, korean).into()])
    });
    let rules = RULES.map(|[english, korean]| Line::from(format!("  {}", t(english, korean))));
    page::lines(frame, body, keys.into_iter().chain([Line::default()]).chain(rules));
}
