//! Tournaments for people: the list of them, and the whole of one.

use carom_client::printable;
use carom_shared::club::{
    Note, Tournament, TournamentFormat, TournamentPhase, TournamentSummary, TournamentTerms,
};

use super::bracket::bracket;
use super::matches;
use super::standings::{entry_list, standings};
use crate::club::table::{table, time};

pub(super) fn list(tournaments: &[TournamentSummary]) -> String {
    let row = |summary: &TournamentSummary| {
        let (id, terms) = (summary.tournament.to_string(), &summary.terms);
        let entrants = summary.entrants.to_string();
        [
            id,
            time(summary.made_unix_s),
            terms.name.clone(),
            format(terms).to_owned(),
            entrants,
            phase(summary),
        ]
    };
    let headings = ["ID", "Made (UTC)", "Name", "Format", "Entrants", ""];
    table(headings, tournaments.iter().map(row), "There is no tournament yet.")
}

pub(super) fn overview(tournament: &Tournament) -> String {
    let summary = &tournament.summary;
    let heading =
        [format!("{}: {}", summary.terms.name, phase(summary)), terms(&summary.terms), summary.link.clone()];
    let mut parts = vec![heading.map(|line| printable(&line)).join("\n")];
    for group in &tournament.groups {
        parts.push(format!("Group {}\n{}", printable(&group.name), standings(&group.standings)));
    }
    parts.push(bracket(tournament));
    // Until the end, the groups and the bracket say more than an order of everyone does.
    let is_one_table = summary.terms.format == TournamentFormat::RoundRobin;
    if tournament.standings.iter().all(|standing| standing.seed.is_none()) {
        parts.push(entry_list(&tournament.standings));
    } else if is_one_table || summary.phase == TournamentPhase::Finished {
        parts.push(standings(&tournament.standings));
    }
    parts.push(matches::table(&tournament.matches));
    parts.push(table(["When (UTC)", "By", "Act", "Reason"], tournament.notes.iter().map(note_row), ""));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn phase(summary: &TournamentSummary) -> String {
    match (summary.phase, &summary.winner) {
        _ if summary.cancelled => "cancelled",
        (_, Some(winner)) => return format!("won by {winner}"),
        (TournamentPhase::Finished, _) => "finished",
        _ if summary.paused => "paused",
        (TournamentPhase::Entering, _) => "taking entries",
        _ => "in play",
    }
    .to_owned()
}

fn format(terms: &TournamentTerms) -> &'static str {
    match terms.format {
        TournamentFormat::RoundRobin => "round robin",
        TournamentFormat::KnockOut => "knock-out",
        TournamentFormat::Groups => "groups and a knock-out",
        _ => "tournament",
    }
}

fn terms(terms: &TournamentTerms) -> String {
    let game = terms.rules["game"].as_str().unwrap_or("four-ball");
    let target = terms.target.map_or("handicaps".to_owned(), |target| target.to_string());
    let options = [
        (terms.twice, ", meeting twice"),
        (terms.pairs, ", for pairs"),
        (terms.bots, ", open to bots"),
        (terms.rated, ", rated"),
        (terms.closed, ", entered by an organiser"),
    ];
    let options =
        String::from_iter(options.into_iter().filter_map(|(applies, words)| applies.then_some(words)));
    format!("{game} to {target}, {}{options}; a walkover after {} s", format(terms), terms.no_show_s)
}

fn note_row(note: &Note) -> [String; 4] {
    let undid = Vec::from_iter(note.undid.iter().map(u32::to_string));
    let parts = [
        Some(note.act.clone()),
        note.number.map(|number| format!("match {number}")),
        (!note.entrants.is_empty()).then(|| format!("({})", note.entrants.join(", "))),
        (!undid.is_empty()).then(|| format!("undoing {}", undid.join(", "))),
    ];
    let by = if note.by.is_empty() { "(server)" } else { &note.by };
    let act = Vec::from_iter(parts.into_iter().flatten()).join(" ");
    [time(note.at_unix_s), by.to_owned(), act, note.reason.clone()]
}
