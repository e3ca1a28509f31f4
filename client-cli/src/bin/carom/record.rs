//! Finding a match's record, in a file or on a server, and reading its lines.

use std::fmt;
use std::io::Cursor;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use carom_client::RecordLink;

use crate::flags::ServerFlags;
use crate::input::{Line, Lines, is_stdin};

const MAX_LINE_BYTES: usize = 1 << 20;
/// About twice the longest match's record.
const MAX_RECORD_BYTES: u64 = 128 << 20;

/// `place` is a file, `-`, a replay link or a match's id. A file of that name comes first.
pub(crate) async fn open(place: &Path, flags: &ServerFlags) -> anyhow::Result<Lines> {
    let Some(RecordLink { id, server, .. }) = link_in(place)? else {
        return Lines::open(place, MAX_LINE_BYTES);
    };
    let record = flags.server_of(server.as_ref()).record(id).await?;
    Ok(Lines::new(Cursor::new(record), "the record".to_owned(), MAX_LINE_BYTES))
}

/// How another command would find the same record, with no flags. None for standard input.
pub(crate) fn address(place: &Path, flags: &ServerFlags) -> Option<String> {
    match link_in(place) {
        Ok(Some(link)) => Some(format!("{}/m/{}", flags.server_of(link.server.as_ref()), link.id)),
        _ => (!is_stdin(place)).then(|| place.display().to_string()),
    }
}

fn link_in(place: &Path) -> anyhow::Result<Option<RecordLink>> {
    let text = place.to_string_lossy();
    match text.parse::<RecordLink>() {
        _ if place.exists() => Ok(None),
        Err(error) if text.contains("://") => bail!(error),
        link => Ok(link.ok()),
    }
}

/// The next that is not blank.
pub(crate) fn next_line(lines: &mut Lines) -> anyhow::Result<Option<String>> {
    let mut text = Vec::new();
    loop {
        let line = lines.read(&mut text)?;
        ensure!(lines.total_bytes() <= MAX_RECORD_BYTES, "a record has at most {MAX_RECORD_BYTES} bytes");
        match line {
            Some(Line::Blank) => {}
            Some(Line::Text) => {
                let not_text = || format!("line {} is not UTF-8 text", lines.number());
                return String::from_utf8(text).ok().with_context(not_text).map(Some);
            }
            Some(Line::TooLong) => bail!("line {} is longer than {MAX_LINE_BYTES} bytes", lines.number()),
            None => return Ok(None),
        }
    }
}

/// Shots whose outcomes had to be taken on trust.
#[derive(Debug, thiserror::Error)]
pub(crate) struct NotReplayed {
    /// What the numbers count: shots, or in another game the record's lines.
    unit: &'static str,
    /// Shots in a row, and the physics version that played them.
    stretches: Vec<(RangeInclusive<u64>, u32)>,
}

impl NotReplayed {
    pub(crate) fn new(unit: &'static str) -> Self {
        Self { unit, stretches: Vec::new() }
    }

    pub(crate) fn into_result(self) -> Result<(), Self> {
        if self.stretches.is_empty() { Ok(()) } else { Err(self) }
    }

    pub(crate) fn add(&mut self, shot: u64, physics: u32) {
        match self.stretches.last_mut() {
            Some((shots, version)) if *version == physics && shot <= shots.end() + 1 => {
                *shots = *shots.start()..=shot
            }
            _ => self.stretches.push((shot..=shot, physics)),
        }
    }
}

impl fmt::Display for NotReplayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = self.unit;
        let stretches = self.stretches.iter().map(|(shots, physics)| match (shots.start(), shots.end()) {
            (first, last) if first == last => format!("{unit} {first} (physics {physics})"),
            (first, last) => format!("{unit}s {first} to {last} (physics {physics})"),
        });
        write!(
            f,
            "the scores follow from the recorded verdicts, but this release lacks the physics and cannot replay {}",
            stretches.collect::<Vec<_>>().join(", ")
        )
    }
}
