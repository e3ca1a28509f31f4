//! A tournament's matches, as a table for people.

use carom_shared::club::{Pairing, PairingStatus};

use crate::club::table::{self, or_dash, time};

pub(super) fn table(matches: &[Pairing]) -> String {
    table::table(["Match", "Round", "Entrant", "Score", "Entrant", "", ""], matches.iter().map(row), "")
}

fn row(pairing: &Pairing) -> [String; 7] {
    let [first, second] = pairing.entrants.clone();
    let score = pairing.sides.map(|[first, second]| format!("{} : {}", first.score, second.score));
    let room = pairing.room.map(|room| format!("room {room}"));
    let place = room.or(pairing.record.map(|record| record.to_string())).unwrap_or_default();
    [pairing.number.to_string(), round(pairing), first, or_dash(score), second, status(pairing), place]
}

fn round(pairing: &Pairing) -> String {
    match (&pairing.group, pairing.round_of) {
        _ if pairing.third_place => "third place".to_owned(),
        (_, Some(places)) => knock_out_round(places),
        (Some(group), None) => format!("group {group}, {}", pairing.round),
        (None, None) => pairing.round.to_string(),
    }
}

/// The round that has this many places for entrants.
pub(super) fn knock_out_round(places: u32) -> String {
    match places {
        2 => "final".to_owned(),
        4 => "semi-final".to_owned(),
        8 => "quarter-final".to_owned(),
        _ => format!("last {places}"),
    }
}

fn status(pairing: &Pairing) -> String {
    match pairing.status {
        PairingStatus::Waiting => "to come".to_owned(),
        PairingStatus::Called => {
            let awaited = match pairing.come {
                [true, false] => format!("waiting for {}", pairing.entrants[1]),
                [false, true] => format!("waiting for {}", pairing.entrants[0]),
                _ => "called".to_owned(),
            };
            let until = pairing.no_show_unix_s.map(|unix_s| format!(", until {} UTC", &time(unix_s)[11..]));
            awaited + &until.unwrap_or_default()
        }
        PairingStatus::Playing => "in play".to_owned(),
        PairingStatus::AtTable => "on a real table".to_owned(),
        PairingStatus::Over => {
            let result = match (&pairing.winner, pairing.walkover) {
                (Some(winner), false) => format!("{winner} won"),
                (Some(winner), true) => format!("walkover for {winner}"),
                (None, true) => "both lost by walkover".to_owned(),
                (None, false) => "drawn".to_owned(),
            };
            result + if pairing.entered { " (entered)" } else { "" }
        }
        _ => String::new(),
    }
}
