//! Reading JSON and JSON Lines, however they were saved.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use carom_shared::requests::without_line_number;
use encoding_rs_io::DecodeReaderBytesBuilder;

const BUFFER_BYTES: usize = 256 << 10;
/// A line that is too long is passed over, but not without end.
const MAX_SKIPPED_BYTES: u64 = 128 << 20;
/// Of blank lines in a row.
const MAX_BLANK_BYTES: usize = 1 << 20;

/// Lines of UTF-8, from text with or without a byte-order mark, in constant memory.
pub(crate) struct Lines {
    reader: BufReader<Box<dyn Read + Send>>,
    name: String,
    max_bytes: usize,
    number: u64,
    total_bytes: u64,
    blank_bytes: usize,
    /// The rest of a line that was too long is skipped only if the caller goes on.
    is_inside_a_line: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Line {
    Text,
    Blank,
    TooLong,
}

impl Lines {
    /// `-` is standard input.
    pub(crate) fn open(path: &Path, max_bytes: usize) -> anyhow::Result<Self> {
        let (source, name) = source_at(path)?;
        Ok(Self::new(source, name, max_bytes))
    }

    pub(crate) fn new(source: impl Read + Send + 'static, name: String, max_bytes: usize) -> Self {
        Self {
            reader: BufReader::with_capacity(BUFFER_BYTES, Box::new(as_text(source))),
            name,
            max_bytes,
            number: 0,
            total_bytes: 0,
            blank_bytes: 0,
            is_inside_a_line: false,
        }
    }

    /// Appends the next line to `text` without its ending, if it is [`Line::Text`].
    pub(crate) fn read(&mut self, text: &mut Vec<u8>) -> anyhow::Result<Option<Line>> {
        self.read_line(text).with_context(|| format!("cannot read {}", self.name))
    }

    /// That of the last line read, from 1.
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Of all the lines read so far.
    pub(crate) fn total_bytes(&self) -> u64 {
        self.total_bytes
    }

    /// Whether another line can be read without waiting.
    pub(crate) fn has_more_at_hand(&self) -> bool {
        !self.is_inside_a_line && self.reader.buffer().contains(&b'\n')
    }

    fn read_line(&mut self, text: &mut Vec<u8>) -> anyhow::Result<Option<Line>> {
        if std::mem::take(&mut self.is_inside_a_line) {
            let skipped_bytes = self.reader.by_ref().take(MAX_SKIPPED_BYTES).skip_until(b'\n')? as u64;
            ensure!(
                skipped_bytes < MAX_SKIPPED_BYTES,
                "line {} is over {MAX_SKIPPED_BYTES} bytes long",
                self.number
            );
        }
        let (start, room_bytes) = (text.len(), self.max_bytes + "\n".len());
        let read_bytes = self.reader.by_ref().take(room_bytes as u64).read_until(b'\n', text)?;
        if read_bytes == 0 {
            return Ok(None);
        }
        self.number += 1;
        self.total_bytes += read_bytes as u64;
        self.is_inside_a_line = read_bytes == room_bytes && !text.ends_with(b"\n");
        let (line, kept_bytes) = match text[start..].trim_ascii_end().len() {
            bytes if self.is_inside_a_line || bytes > self.max_bytes => (Line::TooLong, 0),
            0 => (Line::Blank, 0),
            bytes => (Line::Text, bytes),
        };
        text.truncate(start + kept_bytes);
        self.blank_bytes = if line == Line::Blank { self.blank_bytes + read_bytes } else { 0 };
        ensure!(
            self.blank_bytes <= MAX_BLANK_BYTES,
            "it has over {MAX_BLANK_BYTES} bytes of blank lines in a row"
        );
        Ok(Some(line))
    }
}

/// A whole file as UTF-8, or None if it is longer than `max_bytes`.
pub(crate) fn read_whole(path: &Path, max_bytes: usize) -> anyhow::Result<Option<Vec<u8>>> {
    let ((source, name), mut text) = (source_at(path)?, Vec::new());
    as_text(source)
        .take(max_bytes as u64 + 1)
        .read_to_end(&mut text)
        .with_context(|| format!("cannot read {name}"))?;
    Ok(Some(text).filter(|text| text.len() <= max_bytes))
}

/// With its name for messages.
pub(crate) fn source_at(path: &Path) -> anyhow::Result<(Box<dyn Read + Send>, String)> {
    if is_stdin(path) {
        return Ok((Box::new(io::stdin()), "standard input".to_owned()));
    }
    let name = path.display().to_string();
    Ok((Box::new(File::open(path).with_context(|| format!("cannot open {name}"))?), name))
}

fn as_text(source: impl Read) -> impl Read {
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    LineFeeds { text, follows_cr: false }
}

/// Turns CRLF and a lone CR into LF, without waiting to see what follows a CR.
struct LineFeeds<R> {
    text: R,
    follows_cr: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read_bytes = self.text.read(buffer)?;
            if read_bytes == 0 || !(self.follows_cr || buffer[..read_bytes].contains(&b'\r')) {
                return Ok(read_bytes);
            }
            let mut kept_bytes = 0;
            for index in 0..read_bytes {
                let byte = buffer[index];
                if !(std::mem::replace(&mut self.follows_cr, byte == b'\r') && byte == b'\n') {
                    buffer[kept_bytes] = if byte == b'\r' { b'\n' } else { byte };
                    kept_bytes += 1;
                }
            }
            if kept_bytes > 0 {
                return Ok(kept_bytes);
            }
        }
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn at_line(lines: &Lines, error: impl ToString) -> anyhow::Error {
    anyhow!("line {}: {}", lines.number(), without_line_number(error))
}
