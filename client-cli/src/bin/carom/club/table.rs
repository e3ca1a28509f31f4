//! Lists for people.

use std::time::{Duration, UNIX_EPOCH};

use carom_client::printable;
use carom_shared::club::MemberSummary;
use carom_shared::protocol::SeatSummary;
use unicode_width::UnicodeWidthStr;

use crate::names::{marked, unmarked};
use crate::scoreboard::padded;

/// The last second of the year 9999, after which a date cannot be written.
const LATEST_UNIX_S: u64 = 253_402_300_799;

/// No cell can steer the terminal. `none` stands for a table without rows.
pub(crate) fn table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
    none: &str,
) -> String {
    let rows = rows.into_iter().map(|row| row.map(|cell| printable(&cell)));
    let rows = Vec::from_iter([headings.map(String::from)].into_iter().chain(rows));
    if rows.len() == 1 {
        return none.to_owned();
    }
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; COLUMNS]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| padded(cell, width + 2));
        cells.collect::<String>().trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// To the minute.
pub(crate) fn time(unix_s: u64) -> String {
    let time = UNIX_EPOCH + Duration::from_secs(unix_s.min(LATEST_UNIX_S));
    humantime::format_rfc3339_seconds(time).to_string()[..16].replace('T', " ")
}

pub(crate) fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}

pub(super) fn seat_name(seat: &SeatSummary) -> String {
    marked(seat.name.as_str(), seat.member.is_some())
}

/// What sets a member apart, if anything.
pub(super) fn standing(member: &MemberSummary) -> String {
    let marks = [
        (member.organiser, "organiser"),
        (member.online, "online"),
        (member.muted, "muted"),
        (member.banned, "banned"),
    ];
    let marks = marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark.to_owned());
    let owner = member.owner.as_deref().map(|owner| format!("bot of {}", unmarked(owner)));
    Vec::from_iter(owner.into_iter().chain(marks)).join(", ")
}

pub(super) fn heading(member: &MemberSummary) -> String {
    let (name, joined) = (marked(&member.name, true), time(member.joined_unix_s));
    format!("{name}  joined {}  {}", &joined[..10], standing(member)).trim_end().to_owned()
}

pub(super) fn members(members: &[MemberSummary], none: &str) -> String {
    let rows =
        members.iter().map(|member| [member.name.clone(), time(member.joined_unix_s), standing(member)]);
    table(["Name", "Joined (UTC)", ""], rows, none)
}

/// A discipline of billiards, or else the kind of game.
pub(super) fn game(kind: &str, rules: &serde_json::Value, is_rated: bool) -> String {
    format!("{}{}", rules["game"].as_str().unwrap_or(kind), if is_rated { ", rated" } else { "" })
}
