//! Writing CSV that a spreadsheet opens as it is meant.

/// With a header it is the start of a file, and otherwise a later part.
pub(crate) fn csv_of<const COLUMNS: usize>(
    header: Option<[&str; COLUMNS]>,
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> Vec<u8> {
    // Without the byte-order mark, Excel garbles Korean.
    let mut csv = csv::Writer::from_writer(Vec::from(if header.is_some() { "\u{feff}" } else { "" }));
    for row in header.map(|names| names.map(str::to_owned)).into_iter().chain(rows) {
        csv.write_record(row).expect("the rows are equally long, and go to memory");
    }
    csv.into_inner().expect("it goes to memory")
}

/// A spreadsheet runs a cell that begins like a formula. Where it parts cells at semicolons, one can begin there.
pub(crate) fn as_text(names: &str) -> String {
    let guard = |part: &str| {
        let is_formula =
            part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    names.split(';').map(guard).collect::<Vec<_>>().join(";")
}
