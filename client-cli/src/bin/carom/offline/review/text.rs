//! A review for people.

use carom_client::printable;
use carom_shared::carom::coach::Reviewed;
use unicode_width::UnicodeWidthStr;

use super::findings::{Findings, Player, mean_chances};
use super::graph::{self, MAX_BARS};
use crate::offline::routes::{self, percent};
use crate::output::counted;
use crate::scoreboard::padded;

const HEADINGS: [&str; 8] = ["Shot", "Player", "Result", "Played", "Chance", "Best", "Chance", "Cost"];
const NUMBER_COLUMNS: [usize; 4] = [0, 4, 6, 7];

/// `address` is how `carom practice` would find the record.
pub(super) fn report(findings: &Findings, address: Option<&str>) -> String {
    let Some(first) = findings.places.first() else { return "The match has no shots to review.".to_owned() };
    let players = Vec::from_iter(findings.players());
    let costliest = players.iter().flat_map(|player| &player.costliest);
    let number = costliest.max_by(|a, b| a.1.cost.total_cmp(&b.1.cost)).map_or(first.number, |it| it.0);
    let address = printable(&shell_words::quote(address.unwrap_or("FILE")));
    let ending = format!("To try a position: carom practice --from {address} --shot {number}");
    Vec::from_iter([table(findings)].into_iter().chain(players.iter().map(player)).chain([ending]))
        .join("\n\n")
}

fn table(findings: &Findings) -> String {
    let mut rows = vec![HEADINGS.map(String::from)];
    rows.extend(findings.places.iter().zip(&findings.shots).map(|(place, shot)| {
        let best = shot.best.as_ref();
        [
            place.number.to_string(),
            findings.names.get(usize::from(shot.attempt.seat)).cloned().unwrap_or_default(),
            if shot.attempt.scored { "scored" } else { "missed" }.to_owned(),
            shot.name.english().to_owned(),
            percent(shot.chance),
            best.map_or("none found", |best| best.name.english()).to_owned(),
            best.map(|best| percent(best.chance)).unwrap_or_default(),
            cost_points(shot).to_string(),
        ]
    }));
    let widths: [usize; HEADINGS.len()] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; HEADINGS.len()]| {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            if NUMBER_COLUMNS.contains(&column) { format!("{cell:>width$}") } else { padded(cell, width) }
        });
        Vec::from_iter(cells).join("  ")
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

fn player(player: &Player<'_>) -> String {
    let (name, count) = (player.name, player.shots.len());
    let Some([mean, best_mean]) = mean_chances(&player.shots).map(|means| means.map(percent)) else {
        return format!("{name} played no shot.");
    };
    let (scored, shots) = (player.scoring_shots(), counted(count as u64, "shot"));
    let mut lines =
        vec![format!("{name} scored {scored} of {shots}. Mean chance {mean}, and {best_mean} at best.")];
    let shots_a_bar = count.div_ceil(MAX_BARS);
    lines.extend(graph::rows(&Vec::from_iter(player.shots.chunks(shots_a_bar).filter_map(mean_chances))));
    lines.push(format!("         █ as played  ░ the best  ({} a bar)", counted(shots_a_bar as u64, "shot")));
    lines.push(
        if player.costliest.is_empty() { "\nNo choice cost much." } else { "\nThe costliest choices:" }
            .to_owned(),
    );
    lines.extend(player.costliest.iter().flat_map(|(number, shot)| choice(*number, shot)));
    lines.join("\n")
}

fn choice(number: u64, shot: &Reviewed) -> impl Iterator<Item = String> {
    let result = if shot.attempt.scored { "scored" } else { "missed" };
    let played =
        format!("  Shot {number}: {}, chance {}, {result}", shot.name.english(), percent(shot.chance));
    let correction = shot.correction.as_ref().map(|correction| {
        let changes = Vec::from_iter(correction.changes.iter().map(|change| change.english()));
        format!("    To score it: {}", changes.join(" and "))
    });
    let best = shot.best.as_ref().map(|best| {
        let (name, chance) = (routes::name(best.name), percent(best.chance));
        format!("    Best: {name}, chance {chance}\n          {}", routes::how(best))
    });
    [played].into_iter().chain(correction).chain(best)
}

/// From the chances as they are printed, so that a row adds up.
fn cost_points(shot: &Reviewed) -> u32 {
    let points = |chance: f64| (100.0 * chance).round_ties_even() as u32;
    shot.best.as_ref().map_or(0, |best| points(best.chance).saturating_sub(points(shot.chance)))
}
