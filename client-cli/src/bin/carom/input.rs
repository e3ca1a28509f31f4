//! Reading JSON Lines, however they were saved.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::marker::PhantomData;
use std::path::Path;

use anyhow::{Context, anyhow};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

const BUFFER_BYTES: usize = 256 << 10;

/// Lines of UTF-8, from text with or without a byte-order mark, in constant memory.
pub(crate) struct Lines {
    reader: BufReader<Box<dyn Read + Send>>,
    name: String,
    max_bytes: usize,
    number: u64,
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
        if is_stdin(path) {
            return Ok(Self::new(io::stdin(), "standard input".to_owned(), max_bytes));
        }
        let name = path.display().to_string();
        Ok(Self::new(File::open(path).with_context(|| format!("cannot open {name}"))?, name, max_bytes))
    }

    pub(crate) fn new(source: impl Read + Send + 'static, name: String, max_bytes: usize) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let text = LineFeeds { text, follows_cr: false };
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, Box::new(text)), name, max_bytes, number: 0 }
    }

    /// Appends the next line to `text` without its ending, if it is [`Line::Text`].
    pub(crate) fn read(&mut self, text: &mut Vec<u8>) -> anyhow::Result<Option<Line>> {
        self.read_line(text).with_context(|| format!("cannot read {}", self.name))
    }

    /// That of the last line read, from 1.
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Whether another line can be read without waiting.
    pub(crate) fn has_more_at_hand(&self) -> bool {
        self.reader.buffer().contains(&b'\n')
    }

    fn read_line(&mut self, text: &mut Vec<u8>) -> io::Result<Option<Line>> {
        let (start, room_bytes) = (text.len(), self.max_bytes + "\n".len());
        let read_bytes = self.reader.by_ref().take(room_bytes as u64).read_until(b'\n', text)?;
        if read_bytes == 0 {
            return Ok(None);
        }
        self.number += 1;
        let is_cut = read_bytes == room_bytes && !text.ends_with(b"\n");
        if is_cut {
            self.reader.skip_until(b'\n')?;
        }
        let (line, kept_bytes) = match text[start..].trim_ascii_end().len() {
            bytes if is_cut || bytes > self.max_bytes => (Line::TooLong, 0),
            0 => (Line::Blank, 0),
            bytes => (Line::Text, bytes),
        };
        text.truncate(start + kept_bytes);
        Ok(Some(line))
    }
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

/// A struct that must be written as a JSON object. serde would also take an array's items for its fields.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Object<T>(pub(crate) T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(PhantomData)).map(Self)
    }
}

struct Fields<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fields<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with named fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// serde_json places an error in "line 1" of the one line that it was given, which would mislead.
pub(crate) fn without_line_number(cause: impl ToString) -> String {
    cause.to_string().replace(" at line 1 column ", " at column ")
}

pub(crate) fn at_line(lines: &Lines, error: impl ToString) -> anyhow::Error {
    anyhow!("line {}: {}", lines.number(), without_line_number(error))
}
