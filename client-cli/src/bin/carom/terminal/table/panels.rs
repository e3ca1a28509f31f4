//! The table and what stands around it: the turn, the cue, the verdict, the scores and the contacts.

use carom_shared::carom::{Match, Shot, WrittenShot};
use carom_shared::game::{Game, Lineup};
use carom_shared::room::Seat;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::result::{result, stage};
use super::scene::Scene;
use super::view::{Moment, View};
use super::{advice, cloth, offers};
use crate::terminal::page::{self, AMBER, fitted_name};
use crate::terminal::words::{self, side_name, t, tr};

const SIDEBAR_COLUMNS: u16 = 22;
const WIDEST_SIDEBAR_COLUMNS: u16 = 34;
/// The turn, the cue, the verdict and three rows of notes.
const ROWS_BELOW: u16 = 6;

/// What a screen adds to the match itself.
pub(crate) struct Surround<'a> {
    pub(crate) lineup: &'a Lineup<Match>,
    pub(crate) own_seat: Option<Seat>,
    /// Room time, if the clock is live.
    pub(crate) now_ms: Option<u64>,
    pub(crate) corner: String,
    /// For when the balls stand still.
    pub(crate) keys: &'a str,
    /// The newest last.
    pub(crate) notes: Vec<Line<'a>>,
}

pub(crate) fn draw(frame: &mut Frame<'_>, view: &View, surround: Surround<'_>) {
    let keys = match view.moment {
        Moment::Now => surround.keys,
        Moment::Rolling { .. } => t("F Faster  Esc Skip  ? Help", "F 빠르게  Esc 건너뛰기  ? 도움말"),
        Moment::Contact(_) => t(
            "Tab Next  Shift+Tab Previous  Esc Back to the game",
            "Tab 다음  Shift+Tab 이전  Esc 경기로 돌아가기",
        ),
    };
    let game = view.shown_game();
    let title = [words::game(game.rules.game).to_owned()].into_iter().chain(stage(game));
    let title = Vec::from_iter(title.chain(words::options(&game.rules, game.position.seating)));
    let body = page::frame(frame, &title.join(" · "), &surround.corner, keys);
    let (columns, rows) = cloth::size(body.width - SIDEBAR_COLUMNS, body.height - ROWS_BELOW);
    let sidebar_columns = (body.width - columns).min(WIDEST_SIDEBAR_COLUMNS);
    let table = Rect::new(0, body.y, columns, rows);
    let is_own_turn = game.position.turn.is_some_and(|turn| Some(turn.seat) == surround.own_seat);
    let cue = if is_own_turn { Some(view.cue) } else { view.others_cue };
    let scene = Scene::of(view, cue);
    cloth::draw(frame.buffer_mut(), table, &scene);

    let mut sidebar = scoreboard(game, surround.lineup, sidebar_columns.into());
    sidebar.extend(advice::aim(view));
    sidebar.extend(contact_list(view, usize::from(rows).saturating_sub(sidebar.len())));
    page::lines(frame, Rect { x: table.right(), width: sidebar_columns, ..table }, sidebar);

    let below = Rect::new(1, table.bottom(), body.width - 1, body.bottom() - table.bottom());
    let last = view.last.as_ref();
    let verdict = match last {
        _ if view.is_rolling() => Line::from(if view.is_fast { "»»»" } else { "»" }),
        // The line above may already be another player's, so the ball says whose shot it was.
        Some(last) => {
            let text = words::verdict(&last.verdict).bold();
            let text = if last.verdict.scored { text.green() } else { text.red() };
            Line::from(vec![cloth::mark(last.cue_ball), " ".into(), text])
        }
        None => Line::default(),
    };
    let cue = scene.shot.map(|cue| cue_line(cue, game.rules.masse)).unwrap_or_default();
    let mut lines = vec![turn_line(view, &surround), cue, verdict];
    let mut offers = offers::lines(view, surround.lineup, surround.own_seat).into_iter();
    let prompts = offers.next().into_iter().chain(advice::lines(view, below.width.into())).chain(offers);
    // They take rows from the notes, but not the last, which may be a question.
    let spare_rows = usize::from(below.height) - lines.len() - surround.notes.len().min(1);
    lines.extend(prompts.take(spare_rows));
    let hidden = surround.notes.len().saturating_sub(usize::from(below.height) - lines.len());
    page::lines(frame, below, lines.into_iter().chain(surround.notes.into_iter().skip(hidden)));
}

fn turn_line(view: &View, surround: &Surround<'_>) -> Line<'static> {
    let game = view.shown_game();
    let Some(turn) = game.position.turn else {
        return Line::from(result(game, surround.lineup, surround.own_seat)).bold().fg(AMBER);
    };
    let name = words::seat_name(surround.lineup, turn.seat);
    let who = match Some(turn.seat) == surround.own_seat {
        _ if view.is_rolling() => {
            return Line::from(vec![cloth::mark(turn.cue_ball), " ".into(), name.into()]);
        }
        true => t("Your turn", "내 차례").bold().fg(AMBER),
        false => tr!("{name} to shoot", "{name} 차례").bold(),
    };
    let mut spans = vec![cloth::mark(turn.cue_ball), " ".into(), who];
    if let Some(now_ms) = game.rules.clock_s.and(surround.now_ms) {
        let from_ms = now_ms.max(game.clock.starts_at_ms);
        let left_s = game.deadline_ms().map(|at_ms| at_ms.saturating_sub(from_ms).div_ceil(1000));
        spans.push(match left_s {
            Some(left_s @ ..=10) => tr!("  {left_s} s", "  {left_s}초").red().bold(),
            Some(left_s) => tr!("  {left_s} s", "  {left_s}초").into(),
            None => t("  Clock stopped", "  시간 멈춤").into(),
        });
    }
    let time_outs = game.time_outs_left(turn.seat);
    spans.extend(
        (game.rules.time_outs > 0).then(|| tr!("  Time-outs {time_outs}", "  타임아웃 {time_outs}").into()),
    );
    let opening = if game.rules.federation_opening {
        t("  Opening: straight to the red", "  초구: 쿠션 없이 빨간 공부터")
    } else {
        t("  Opening: far red first", "  초구: 먼 빨간 공부터")
    };
    spans.extend(turn.opening.then(|| opening.dim()));
    spans.extend(turn.finishing.then(|| t("  Finishing: three cushions", "  마무리: 3쿠션").dim()));
    Line::from(spans)
}

fn cue_line(shot: Shot, has_masse: bool) -> Line<'static> {
    let WrittenShot { aim_deg, power_pct, side, top, stroke, elevation_deg, .. } = shot.into();
    let filled = (power_pct / 10.0).round() as usize;
    let gauge = "█".repeat(filled) + &"░".repeat(10 - filled);
    let parts = [
        (t("Aim ", "조준 "), format!("{aim_deg:.2}°")),
        (t("  Power ", "  힘 "), format!("{gauge} {power_pct:.0} %")),
        (t("  Side ", "  회전 "), format!("{side:+.2}")),
        (t("  Top ", "  상하 "), format!("{top:+.2}")),
        // There is no room for both labels.
        (if has_masse { "  " } else { t("  Stroke ", "  ") }, words::stroke(stroke).to_owned()),
    ];
    let masse = has_masse.then(|| (t("  Massé ", "  맛세이 "), format!("{elevation_deg}°")));
    parts.into_iter().chain(masse).flat_map(|(label, value)| [label.dim(), Span::from(value)]).collect()
}

fn scoreboard(game: &Match, lineup: &Lineup<Match>, columns: usize) -> Vec<Line<'static>> {
    let position = &game.position;
    let mut lines = Vec::new();
    for (side, index) in position.sides.iter().zip(0..4) {
        let is_shooting = position.turn.is_some_and(|turn| position.seating.side_of(turn.seat) == index);
        let marker = match side.out_on_turn {
            Some(_) => '×',
            None if is_shooting => '>',
            None => ' ',
        };
        let finishing = if side.finishing_shots_left > 0 {
            format!("+{}", side.finishing_shots_left)
        } else {
            String::new()
        };
        let score = format!(" {}/{}{finishing}", side.score, side.target);
        let (name_columns, whole) = (columns.saturating_sub(score.width() + 2), side_name(lineup, index));
        // Partners who do not fit on one row take one each.
        let names = if whole.width() <= name_columns {
            vec![whole]
        } else {
            lineup.seating.seats_of(index).map(|seat| words::seat_name(lineup, seat)).collect()
        };
        lines.extend(names.iter().enumerate().map(|(row, name)| {
            let line = Line::from(match row {
                0 => format!(" {marker}{}{score}", fitted_name(name, name_columns)),
                _ => format!("  + {}", fitted_name(name, columns - 4)),
            });
            if is_shooting { line.bold().fg(AMBER) } else { line.bold() }
        }));
        let (innings, average, run, high_run, fouls) =
            (side.innings, side.average(), side.run, side.high_run, side.fouls);
        lines.push(
            Line::from(tr!("  Inn {innings}  Avg {average:.3}", "  이닝 {innings}  에버 {average:.3}")).dim(),
        );
        if let Some(runs) = position.shoot_out.as_ref().and_then(|it| it.runs.get(usize::from(index))) {
            let runs = Vec::from_iter(runs.iter().map(u8::to_string)).join(" ");
            lines.extend((!runs.is_empty()).then(|| tr!("  Shoot-out {runs}", "  승부치기 {runs}").into()));
        // Four sides must leave room for the contact list.
        } else if position.sides.len() <= 2 || columns > SIDEBAR_COLUMNS.into() {
            lines.push(
                Line::from(tr!(
                    "  Run {run} High {high_run} Foul {fouls}",
                    "  연속{run} 하이런{high_run} 반칙{fouls}"
                ))
                .dim(),
            );
        }
    }
    lines
}

fn contact_list(view: &View, rows: usize) -> Vec<Line<'static>> {
    let Some(last) = &view.last else { return Vec::new() };
    let (contacts, rows) = (view.contacts(), rows.saturating_sub(2));
    let in_sight = match view.moment {
        Moment::Now => last.scoring_contact.map_or(0, |index| index + 1),
        Moment::Rolling { .. } => contacts.len(),
        Moment::Contact(index) => index + 1,
    };
    let listed = contacts.iter().enumerate().skip(in_sight.saturating_sub(rows)).map(|(index, contact)| {
        let is_point = last.scoring_contact == Some(index) && !view.is_rolling();
        let (time, with) =
            (format!("{}{:5.2} ", if is_point { '*' } else { ' ' }, contact.t_s), words::touch(contact.with));
        let line = Line::from(vec![time.into(), cloth::mark(contact.ball), " ".into(), with.into()]);
        let line = if is_point { line.green().bold() } else { line };
        if view.moment == Moment::Contact(index) { line.reversed() } else { line }
    });
    let heading = Line::from(vec![t("  Contact list", "  접촉 순서").bold(), " Tab".dim()]);
    [Line::default(), heading].into_iter().chain(listed).collect()
}
