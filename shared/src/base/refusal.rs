//! How the server says no.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DecodeError;

/// A refused command has changed nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// Stable, for programs.
    pub code: Code,
    /// For people; its wording may change.
    pub message: String,
    /// Present if the same request may succeed after this long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
}

impl Refusal {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), retry_after_ms: None }
    }

    pub fn out_of_range(message: impl Into<String>) -> Self {
        Self::new(Code::OUT_OF_RANGE, message)
    }

    pub fn retry_after(self, wait_ms: u64) -> Self {
        Self { retry_after_ms: Some(wait_ms), ..self }
    }
}

impl From<DecodeError> for Refusal {
    fn from(error: DecodeError) -> Self {
        // Checked types refuse while they are decoded, and serde hands on only their words.
        let cause = error.to_string();
        if cause.contains("is out of range: ") {
            Self::out_of_range(cause)
        } else {
            Self::new(Code::MALFORMED, format!("the message is malformed: {cause}"))
        }
    }
}

/// Text rather than an enum, so that games and later releases can add their own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Code(Cow<'static, str>);

macro_rules! codes {
    ($($name:ident = $text:literal,)*) => {
        impl Code {
            $(pub const $name: Self = Self::new($text);)*
            /// The codes that any room may give.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

codes! {
    MALFORMED = "malformed",
    OUT_OF_RANGE = "out-of-range",
    TOO_LARGE = "too-large",
    PROTOCOL_VERSION = "protocol-version",
    PHYSICS_VERSION = "physics-version",
    WRONG_PASSWORD = "wrong-password",
    WRONG_GAME = "wrong-game",
    NO_SUCH_ROOM = "no-such-room",
    NO_SUCH_RECORD = "no-such-record",
    NO_SUCH_PLAYER = "no-such-player",
    WRONG_TOKEN = "wrong-token",
    TOKEN_IN_USE = "token-in-use",
    ROOM_FULL = "room-full",
    SEAT_TAKEN = "seat-taken",
    NOT_SEATED = "not-seated",
    NOT_HOST = "not-host",
    WRONG_PHASE = "wrong-phase",
    NOT_YOUR_TURN = "not-your-turn",
    STALE_TURN = "stale-turn",
    TOO_EARLY = "too-early",
    NOT_ALLOWED = "not-allowed",
    MUTED = "muted",
    TOO_FAST = "too-fast",
    TOO_MANY_SOCKETS = "too-many-sockets",
    TOO_MANY_ROOMS = "too-many-rooms",
    TOO_MANY_SPECTATORS = "too-many-spectators",
    TOO_MANY_REFUSALS = "too-many-refusals",
    TOO_SLOW = "too-slow",
    TIMED_OUT = "timed-out",
    UNAVAILABLE = "unavailable",
    RESTARTING = "restarting",
    REPLACED = "replaced",
    LEFT = "left",
    REMOVED = "removed",
    ROOM_CLOSED = "room-closed",
}

impl Code {
    pub const fn new(text: &'static str) -> Self {
        Self(Cow::Borrowed(text))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
