//! What the coach shows: the thickness beside the table, and a hint or a correction under it.

use carom_shared::carom::Ball;
use carom_shared::carom::coach::{self, Hand, Route, Thickness, Tip};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::cloth;
use super::coach::{Hints, Miss};
use super::view::{Moment, View};
use crate::terminal::page::wrapped;
use crate::terminal::words::{t, tr};

const EIGHTHS: usize = 8;

/// For the sidebar, while the player aims. Like the preview, it helps to aim, and so goes with the aim line.
pub(super) fn aim(view: &View) -> Vec<Line<'static>> {
    let game = view.game();
    let is_shown = view.moment == Moment::Now && view.coach.helps_shooter(game) && !game.rules.no_aim_line;
    let Some(turn) = game.position.turn.filter(|_| is_shown) else { return Vec::new() };
    let thickness = coach::thickness(&game.position.layout, turn.cue_ball, view.cue.aim_mdeg());
    let heading =
        thickness.map_or(tr!("Cushion first", "쿠션 먼저"), |Thickness { eighths, side, .. }| {
            let side = side.map_or("", |side| {
                if side == Hand::Left { t(" left", " 왼쪽") } else { t(" right", " 오른쪽") }
            });
            tr!("Thickness {eighths}/8{side}", "두께 {eighths}/8{side}")
        });
    vec![
        Line::default(),
        Line::from(format!("  {heading}")).bold(),
        thickness.map(|thickness| overlap(turn.cue_ball, thickness)).unwrap_or_default(),
        Line::from(format!("  {}", tip(Tip::of(view.cue)))),
    ]
}

/// The two balls as the shooter sees them, a cell an eighth, with `#` where the cue ball covers the other.
fn overlap(cue_ball: Ball, thickness: Thickness) -> Line<'static> {
    let covered = usize::from(thickness.eighths);
    let bare = |ball| vec![cloth::mark(ball); EIGHTHS - covered];
    let mut cells = [bare(cue_ball), vec!["#".bold(); covered], bare(thickness.ball)].concat();
    if thickness.side == Some(Hand::Right) {
        cells.reverse();
    }
    [Span::from(" ".repeat(2 + covered / 2))].into_iter().chain(cells).collect()
}

/// For under the table.
pub(super) fn lines(view: &View, columns: usize) -> Vec<Line<'static>> {
    let texts = match (&view.coach.hints, &view.coach.correction) {
        _ if view.is_rolling() => Vec::new(),
        (Some(hints), _) => hint(hints),
        (None, Some(miss)) => wrapped(&correction(miss), columns),
        (None, None) => Vec::new(),
    };
    texts.into_iter().map(|text| Line::from(text).cyan()).collect()
}

fn hint(Hints { routes, index }: &Hints) -> Vec<String> {
    let Some(route) = routes.get(*index) else {
        return vec![tr!("Hint: no scoring shot was found.", "힌트: 득점하는 샷을 찾지 못했습니다.")];
    };
    let (number, count) = (index + 1, routes.len());
    let next = named(&routes[number % count]);
    let next = if count > 1 { tr!("  H Next: {next}", "  H 다음: {next}") } else { String::new() };
    let (named, tip, power_pct) = (named(route), tip(route.tip), route.shot.power_permille() as f64 / 10.0);
    let aim =
        route.thickness.map_or(tr!("Cushion first", "쿠션 먼저"), |it| t(it.english(), it.korean()));
    vec![
        tr!("Hint {number}/{count}: {named}{next}", "힌트 {number}/{count}: {named}{next}"),
        tr!("{aim} · {tip} · power {power_pct:.0} %", "{aim} · {tip} · 힘 {power_pct:.0} %"),
    ]
}

fn named(route: &Route) -> String {
    let (name, chance_pct) = (t(route.name.english(), route.name.korean()), 100.0 * route.chance);
    tr!("{name}, chance {chance_pct:.0} %", "{name}, 성공률 {chance_pct:.0} %")
}

fn tip(tip: Tip) -> String {
    match tip.clock {
        Some(_) => t(tip.english(), tip.korean()),
        None => tr!("Centre tip", "중앙 당점"),
    }
}

fn correction(miss: &Miss) -> String {
    let Miss::Needed(changes) = miss else {
        return tr!(
            "As you aimed it, it would have scored. Cue error made it miss.",
            "겨냥한 대로였다면 득점이었습니다. 큐 오차로 빗나갔습니다."
        );
    };
    if changes.is_empty() {
        return tr!(
            "No small change would have scored your shot.",
            "조금 바꿔서는 득점할 수 없는 샷이었습니다."
        );
    }
    let changes =
        Vec::from_iter(changes.iter().map(|it| t(it.english(), it.korean()))).join(t(" and ", ", "));
    tr!("To score that: {changes}.", "득점하려면: {changes}.")
}
