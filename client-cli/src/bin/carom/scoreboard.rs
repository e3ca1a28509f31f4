//! A match's standing, as a table for people.

use carom_shared::carom::Match;
use carom_shared::game::Lineup;
use carom_shared::room::Play;
use unicode_width::UnicodeWidthStr;

const HEADINGS: [&str; 7] = ["Score", "Remaining", "Innings", "Run", "High run", "Average", "Fouls"];

/// A line for each side, and the winner if there is one.
pub(crate) fn scoreboard(play: &Play<Match>) -> String {
    let sides = &play.game.position.sides;
    let names: Vec<String> = (0..sides.len() as u8).map(|side| side_name(&play.lineup, side)).collect();
    let name_columns = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let row = |name: &str, cells: [String; 7]| {
        let cells = cells.iter().zip(HEADINGS).map(|(cell, heading)| format!("  {cell:>0$}", heading.len()));
        padded(name, name_columns) + &cells.collect::<String>()
    };
    let mut lines = vec![row("", HEADINGS.map(String::from))];
    lines.extend(sides.iter().zip(&names).map(|(side, name)| {
        let [score, remaining, innings, run, high_run, fouls] =
            [side.score, side.remaining(), side.innings, side.run, side.high_run, side.fouls]
                .map(|count| count.to_string());
        row(name, [score, remaining, innings, run, high_run, format!("{:.3}", side.average()), fouls])
    }));
    if let Some(outcome) = &play.outcome {
        let winner = outcome.winner.map_or("nobody".to_owned(), |side| side_name(&play.lineup, side));
        lines.push(format!("\nWinner: {winner}"));
    }
    lines.join("\n")
}

pub(crate) fn side_name(lineup: &Lineup<Match>, side: u8) -> String {
    let entrants = lineup.seating.seats_of(side).filter_map(|seat| lineup.entrants.get(usize::from(seat)));
    entrants.map(|entrant| entrant.name.as_str()).collect::<Vec<_>>().join(" + ")
}

/// By the terminal's columns, of which a Korean syllable takes two.
pub(crate) fn padded(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(text.width()))
}
