//! A knock-out, drawn as a tree from left to right.

use carom_client::printable;
use carom_shared::club::{BracketPlace, Tournament};
use unicode_width::UnicodeWidthStr;

use super::matches::knock_out_round;
use crate::scoreboard::padded;

/// Empty if there is no knock-out. The match for third place is left to the list of matches.
pub(super) fn bracket(tournament: &Tournament) -> String {
    let places = Vec::from_iter(tournament.bracket.iter().filter(|place| !place.third_place));
    let rounds = Vec::from_iter(places.chunk_by(|one, next| one.round == next.round));
    let is_tree = rounds.iter().rev().zip(0..8).filter(|(round, depth)| round.len() == 1 << depth).count();
    let Some(last) = places.last().filter(|_| is_tree == rounds.len()) else { return String::new() };
    let mut lines = vec![String::new(); 4 * rounds[0].len()];
    for (depth, round) in rounds.iter().enumerate() {
        let earlier = depth.checked_sub(1).map(|earlier| rounds[earlier]);
        let names = Vec::from_iter((0..2 * round.len()).map(|index| {
            let (place, side) = (round[index / 2], index % 2);
            name(place, side, earlier.map(|earlier| earlier[index]))
        }));
        add_column(&mut lines, &knock_out_round(names.len() as u32), &names, 1 << depth);
    }
    let played = tournament.matches.iter().find(|played| played.number == last.number);
    let winner = played.and_then(|played| played.winner.as_ref()).or(tournament.summary.winner.as_ref());
    let middle = lines.len() / 2;
    lines[0] += "winner";
    lines[middle] += &winner.map_or_else(|| awaited(last), |winner| printable(winner));
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

/// Whoever has this side of a place, or else where they will come from.
fn name(place: &BracketPlace, side: usize, feeder: Option<&BracketPlace>) -> String {
    match (&place.entrants[side], &place.from[side], feeder) {
        (Some(entrant), ..) => printable(entrant),
        (None, Some(from), _) => format!("({})", printable(from)),
        (None, None, Some(feeder)) => awaited(feeder),
        (None, None, None) => "(bye)".to_owned(),
    }
}

fn awaited(feeder: &BracketPlace) -> String {
    let has_someone = feeder.entrants.iter().chain(&feeder.from).any(Option::is_some);
    match feeder.from.iter().flatten().next() {
        _ if !feeder.bye => format!("(match {})", feeder.number),
        Some(from) => format!("({})", printable(from)),
        None if has_someone => "(to come)".to_owned(),
        None => "(bye)".to_owned(),
    }
}

/// The first line has the heading. The names are `2 * step` lines apart, and each two are joined halfway.
fn add_column(lines: &mut [String], heading: &str, names: &[String], step: usize) {
    let width = names.iter().map(|name| name.width()).fold(heading.width(), usize::max) + 2;
    let named = |row: usize| {
        let name = &names[row / (2 * step)];
        format!("{name} {}", "─".repeat(width - 1 - name.width()))
    };
    for (row, line) in lines.iter_mut().enumerate() {
        let offset = row % (4 * step);
        *line += &match offset {
            _ if row == 0 => padded(heading, width + 2),
            _ if offset == step => named(row) + "┐ ",
            _ if offset == 3 * step => named(row) + "┘ ",
            _ if offset == 2 * step => padded("", width) + "├ ",
            _ if (step..3 * step).contains(&offset) => padded("", width) + "│ ",
            _ => padded("", width + 2),
        };
    }
}
