//! A tournament's tables, for people.

use carom_shared::club::{Ground, Standing};

use crate::club::table::{or_dash, table};

/// Before the start.
pub(super) fn entry_list(entrants: &[Standing]) -> String {
    let rows = entrants.iter().map(|entrant| [entrant.rank.to_string(), entrant.entrant.clone()]);
    table(["", "Entrant"], rows, "Nobody has entered yet.")
}

pub(super) fn standings(standings: &[Standing]) -> String {
    let has_handicaps = standings.iter().any(|standing| standing.share.is_some());
    let average = if has_handicaps { "Average (of target)" } else { "Average" };
    let headings =
        ["Rank", "Entrant", "Target", "Played", "W-D-L", "Points", average, "High run", "Above the next by"];
    table(headings, standings.iter().map(row), "Nobody has entered.")
}

fn row(standing: &Standing) -> [String; 9] {
    let mark = match (standing.withdrawn, standing.advances) {
        (true, _) => " (withdrawn)",
        (false, true) => " (goes on)",
        (false, false) => "",
    };
    let share = standing.share.map(|share| format!(" ({:.2} %)", 100.0 * share)).unwrap_or_default();
    [
        standing.rank.to_string(),
        format!("{}{mark}", standing.entrant),
        or_dash(standing.target),
        standing.played.to_string(),
        format!("{}-{}-{}", standing.won, standing.drawn, standing.lost),
        standing.points.to_string(),
        format!("{:.3}{share}", standing.average),
        standing.high_run.to_string(),
        ground(standing).to_owned(),
    ]
}

fn ground(standing: &Standing) -> &'static str {
    match standing.above_by {
        Some(Ground::KnockOut) => "the knock-out",
        Some(Ground::GroupPlace) => "place in the group",
        Some(Ground::Points) => "points",
        Some(Ground::Average) if standing.share.is_some() => "share of the target",
        Some(Ground::Average) => "average",
        Some(Ground::HighRun) => "high run",
        Some(Ground::HeadToHead) => "head-to-head",
        Some(Ground::Lot) => "lot",
        _ => "",
    }
}
