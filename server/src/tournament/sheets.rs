//! A tournament's results as CSV.

use carom_shared::club::{Pairing, PairingStatus, ScoreLine, Standing, Tournament};
use serde_json::json;

use crate::spreadsheet::{as_text, csv_of};

pub(crate) fn matches_csv(tournament: &Tournament) -> Vec<u8> {
    #[rustfmt::skip]
    let header = [
        "match", "stage", "round", "entrant_1", "entrant_2", "result", "winner", "score_1", "score_2",
        "scoring_shots_1", "scoring_shots_2", "innings_1", "innings_2", "high_run_1", "high_run_2", "record",
    ];
    let row = |pairing: &Pairing| {
        let sides = pairing.sides.filter(|_| pairing.status == PairingStatus::Over);
        let figures = |of: fn(ScoreLine) -> u32| sides.map(|sides| sides.map(|side| of(side).to_string()));
        let [[score_1, score_2], [shots_1, shots_2], [innings_1, innings_2], [run_1, run_2]] = [
            figures(|side| side.score),
            figures(|side| side.scoring_shots),
            figures(|side| side.innings),
            figures(|side| side.high_run),
        ]
        .map(Option::unwrap_or_default);
        [
            pairing.number.to_string(),
            stage_of(pairing),
            pairing.round.to_string(),
            as_text(&pairing.entrants[0]),
            as_text(&pairing.entrants[1]),
            result_of(pairing).to_owned(),
            as_text(pairing.winner.as_deref().unwrap_or_default()),
            score_1,
            score_2,
            shots_1,
            shots_2,
            innings_1,
            innings_2,
            run_1,
            run_2,
            text_of(pairing.record),
        ]
    };
    csv_of(Some(header), tournament.matches.iter().map(row))
}

pub(crate) fn standings_csv(tournament: &Tournament) -> Vec<u8> {
    #[rustfmt::skip]
    let header = [
        "rank", "entrant", "seed", "target", "played", "won", "drawn", "lost", "points", "average", "share",
        "high_run", "above_next_by", "withdrawn",
    ];
    let row = |line: &Standing| {
        [
            line.rank.to_string(),
            as_text(&line.entrant),
            text_of(line.seed),
            text_of(line.target),
            line.played.to_string(),
            line.won.to_string(),
            line.drawn.to_string(),
            line.lost.to_string(),
            line.points.to_string(),
            format!("{:.3}", line.average),
            text_of(line.share.map(|share| format!("{share:.5}"))),
            line.high_run.to_string(),
            text_of(json!(line.above_by).as_str()),
            line.withdrawn.to_string(),
        ]
    };
    csv_of(Some(header), tournament.standings.iter().map(row))
}

fn stage_of(pairing: &Pairing) -> String {
    match (&pairing.group, pairing.round_of) {
        (Some(group), _) => format!("group {group}"),
        (_, None) => "round robin".to_owned(),
        _ if pairing.third_place => "third place".to_owned(),
        (_, Some(2)) => "final".to_owned(),
        (_, Some(count)) => format!("last {count}"),
    }
}

fn result_of(pairing: &Pairing) -> &'static str {
    match pairing.status {
        PairingStatus::Over if pairing.walkover => "walkover",
        PairingStatus::Over if pairing.entered => "entered",
        PairingStatus::Over => "played",
        _ => "",
    }
}

fn text_of(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
