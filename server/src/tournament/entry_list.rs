//! Reading an entry list as people keep it: a spreadsheet's CSV, or cells that were copied from one.

use std::io::Read;

use carom_shared::game::Charset;
use carom_shared::protocol::{Code, Refusal};
use carom_shared::sheet::{SEPARATORS, rows_of, text_of};
use csv::StringRecord;

use super::terms::refusal;

/// What heads a column of names, without its case, spaces, digits and marks.
#[rustfmt::skip]
const HEADINGS: [&str; 24] = [
    "name", "names", "member", "members", "membername", "player", "players", "playername", "entrant", "entrants",
    "partner", "partnername", "이름", "성명", "회원", "회원명", "회원이름", "선수", "선수명", "선수이름", "참가자",
    "참가자명", "파트너", "파트너이름",
];
/// Stands for a list of one column, whose names may hold any of the separators.
const NO_SEPARATOR: u8 = 0;
/// What people write between the two names of a pair in one cell, the least likely to be part of a name first.
const JOINERS: [&str; 7] = [" + ", " / ", " & ", "+", "/", "&", ","];

/// A row's number and its cells.
type Row = (u64, StringRecord);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct EntryList {
    pub(crate) rows: Vec<ListedRow>,
    /// The cells of every row that gives no entrant, such as the header. One of them may be a member after all.
    pub(crate) passed_over: Vec<ListedRow>,
    pub(crate) has_header: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ListedRow {
    /// As a spreadsheet shows it. Names that did not come in a list have none.
    pub(crate) number: Option<u64>,
    pub(crate) names: Vec<String>,
}

/// With a header, the names are in the columns that it heads as names. Without one, they are in every cell but those
/// that hold only a number. `charset` is for a list that is not in Unicode.
pub(crate) fn read_entry_list(
    bytes: &[u8],
    charset: Option<Charset>,
    pairs: bool,
) -> Result<EntryList, Refusal> {
    let text = decode(bytes, charset)?;
    let wanted = 1 + usize::from(pairs);
    let readings = [NO_SEPARATOR].into_iter().chain(SEPARATORS).map(|separator| {
        let rows = rows_of(&text, separator);
        let header = header_of(&rows);
        // Under a header of one cell, a comma is part of a name.
        let is_parted =
            header.map_or(&rows[..], |at| &rows[at..=at]).iter().any(|(_, cells)| cells.len() > 1);
        let mut list = list_of(&rows, header, wanted);
        list.passed_over.extend(rows.iter().filter_map(|row| swallowed_by(row, separator)));
        (list, is_parted)
    });
    // With no separator every row of a singles list looks sound, so a header that has cells counts for more.
    let merit = |(list, is_parted): &(EntryList, bool)| {
        let sound_rows = list.rows.iter().filter(|row| row.names.len() == wanted).count();
        (list.has_header, list.has_header && *is_parted, sound_rows, *is_parted)
    };
    // Of equals, this takes the first.
    let best = readings.rev().max_by_key(merit).map(|(list, _)| list);
    best.filter(|list| !list.rows.is_empty())
        .ok_or_else(|| refusal(Code::BAD_ENTRY, "the list has no names", "명단에 이름이 없습니다."))
}

fn decode(bytes: &[u8], charset: Option<Charset>) -> Result<String, Refusal> {
    let file = match charset {
        Some(charset) => charset.decode(bytes).map_err(|error| error.to_string()),
        None => Ok(Box::new(bytes) as Box<dyn Read>),
    };
    file.and_then(text_of).map_err(|cause| {
        let korean =
            "명단의 글자를 읽을 수 없습니다. \"CSV UTF-8\"로 저장하거나 문자 집합(cp949)을 지정하세요.";
        refusal(Code::MALFORMED, &format!("the list cannot be read: {cause}"), korean)
    })
}

/// The first row with a heading, since a later one may only say that someone is a "member". A title such as "Players"
/// gives way to a header with more cells, or to one just below it.
fn header_of(rows: &[Row]) -> Option<usize> {
    let mut headers = (0..rows.len()).filter(|at| rows[*at].1.iter().any(is_heading));
    let first = headers.clone().next()?;
    let is_bare = |cell: &str| is_heading(cell) && !cell.contains(char::is_numeric);
    let is_title = rows.get(first + 1).is_some_and(|(_, cells)| cells.iter().any(is_bare));
    headers.find(|at| filled(&rows[*at].1).len() > 1).or(Some(first + usize::from(is_title)))
}

fn list_of(rows: &[Row], header: Option<usize>, wanted: usize) -> EntryList {
    let (above, below) = rows.split_at(header.map_or(0, |at| at + 1));
    let mut passed_over: Vec<_> =
        above.iter().map(|(number, cells)| listed(*number, filled(cells))).collect();
    let mut entries = Vec::new();
    for (number, cells) in below {
        let names = match above.last() {
            Some((_, headings)) => {
                let named =
                    cells.iter().zip(headings).filter(|(cell, above)| !cell.is_empty() && is_heading(above));
                named.map(|(cell, _)| cell).collect()
            }
            None => names_among(cells, wanted),
        };
        match names[..] {
            // A numbered line that nobody has filled in. One with words but no name is at fault.
            [] if cells.iter().all(is_number) => passed_over.push(listed(*number, filled(cells))),
            [both] if wanted == 2 => entries.push(listed(*number, parted(both))),
            _ => entries.push(listed(*number, names)),
        }
    }
    EntryList { rows: entries, passed_over, has_header: header.is_some() }
}

/// What would be rows of their own, if a stray quotation mark had not made them part of one cell.
fn swallowed_by((number, cells): &Row, separator: u8) -> Option<ListedRow> {
    let lines = cells.iter().flat_map(|cell| cell.lines().skip(1));
    let names: Vec<_> = lines.flat_map(|line| line.split(char::from(separator))).flat_map(parted).collect();
    (!names.is_empty()).then(|| listed(*number, names))
}

fn listed(number: u64, names: Vec<&str>) -> ListedRow {
    ListedRow { number: Some(number), names: names.into_iter().map(str::to_owned).collect() }
}

fn filled(cells: &StringRecord) -> Vec<&str> {
    cells.iter().filter(|cell| !cell.is_empty()).collect()
}

fn is_number(cell: &str) -> bool {
    cell.chars().all(|letter| letter.is_ascii_digit() || " .,-+()".contains(letter))
}

fn is_heading(cell: &str) -> bool {
    let letters: String = cell.chars().filter(|letter| letter.is_alphabetic()).collect();
    HEADINGS.contains(&letters.to_lowercase().as_str())
}

/// Row numbers, handicaps and telephone numbers are left out, unless only they could be the names.
fn names_among(cells: &StringRecord, wanted: usize) -> Vec<&str> {
    let filled = filled(cells);
    let names: Vec<_> = filled.iter().copied().filter(|cell| !is_number(cell)).collect();
    let is_joined = wanted == 2 && names.len() == 1 && parted(names[0]).len() == 2;
    if names.is_empty() || names.len() < wanted && filled.len() == wanted && !is_joined {
        filled
    } else {
        names
    }
}

fn parted(both: &str) -> Vec<&str> {
    let two = JOINERS.iter().find_map(|joiner| both.split_once(joiner));
    two.map_or(vec![both], |(first, second)| vec![first.trim(), second.trim()])
}
