//! The two forms of the same messages.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How messages are written on a socket. The messages themselves are the same either way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// MessagePack with named fields, sent in binary frames.
    #[default]
    MessagePack,
    /// JSON, sent in text frames.
    Json,
}

/// Nesting this deep is refused. It is serde_json's fixed limit, and MessagePack is held to the same.
const REFUSED_DEPTH: usize = 128;
/// Room for a shot's event, so that encoding one allocates once.
const USUAL_BYTES: usize = 512;
/// An error may quote the input, so it is cut short.
const MAX_ERROR_CHARS: usize = 300;

impl Encoding {
    /// Gives the WebSocket subprotocol by which a client asks for this encoding.
    pub const fn subprotocol(self) -> &'static str {
        match self {
            Self::MessagePack => "carom.msgpack",
            Self::Json => "carom.json",
        }
    }

    /// Turns a message into bytes. Panics if serde cannot write the value, which is never so for a message of
    /// the protocol.
    pub fn encode<T: Serialize>(self, message: &T) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        let is_written = match self {
            Self::MessagePack => rmp_serde::encode::write_named(&mut bytes, message).is_ok(),
            Self::Json => serde_json::to_writer(&mut bytes, message).is_ok(),
        };
        assert!(is_written, "messages are plain data with text keys");
        bytes
    }

    /// Reads exactly one message. Fails if it is malformed, nested too deeply, or followed by more data.
    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, DecodeError> {
        match self {
            Self::Json => serde_json::from_slice(bytes).map_err(DecodeError::new),
            Self::MessagePack => {
                let mut decoder = rmp_serde::Deserializer::from_read_ref(bytes);
                decoder.set_max_depth(REFUSED_DEPTH);
                let message = T::deserialize(&mut decoder).map_err(DecodeError::new)?;
                // This decoder borrows its strings but does not say where it is. Only at the very end does
                // it fail to read a further value's first byte.
                match <()>::deserialize(&mut decoder) {
                    Err(rmp_serde::decode::Error::InvalidMarkerRead(_)) => Ok(message),
                    _ => Err(DecodeError::new("bytes follow the end of the message")),
                }
            }
        }
    }
}

/// Why a message could not be decoded. Its text is short and has no control characters, so it is safe to log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DecodeError(String);

impl DecodeError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
        Self(cause.to_string().chars().take(MAX_ERROR_CHARS).map(printable).collect())
    }
}

impl From<serde_json::Error> for DecodeError {
    fn from(error: serde_json::Error) -> Self {
        Self::new(error)
    }
}
