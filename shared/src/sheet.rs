//! Reading CSV as spreadsheets save it. It is shared with the server, and is no part of this crate's promise.

use std::io::Read;

use csv::{ReaderBuilder, StringRecord, Trim};
use unicode_normalization::UnicodeNormalization;

use crate::base::bytes_of_sheet;

/// What spreadsheets part cells with.
pub const SEPARATORS: [u8; 3] = *b"\t;,";

/// Reads a sheet's text. It is composed to NFC, so that a name typed on macOS finds its row in a sheet from Windows.
pub fn text_of(file: impl Read) -> Result<String, String> {
    let bytes = bytes_of_sheet(file).map_err(|error| format!("cannot read it: {error}"))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(
            "its encoding is not UTF-8, or UTF-16 with a byte-order mark; save it as \"CSV UTF-8\", or \
                    name its encoding, as in --charset cp949 for Korean Excel's plain CSV"
                .into(),
        );
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect())
}

/// Gives the rows that are not empty, with the numbers that a spreadsheet shows beside them.
pub fn rows_of(text: &str, separator: u8) -> Vec<(u64, StringRecord)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    let mut number = 0;
    // `flatten` hides no error: the text is in memory, and rows may have any length.
    let numbered = builder.from_reader(text.as_bytes()).into_records().flatten().map(|cells| {
        // The reader passes over empty lines, which a spreadsheet counts.
        let start = cells.position().map_or(0, |position| position.byte() as usize);
        number += 1 + text.as_bytes()[start..].iter().take_while(|byte| **byte == b'\n').count() as u64;
        (number, cells)
    });
    numbered.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect()
}
