//! What people type for others to read.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most characters that a player's name may have.
pub const MAX_NAME_CHARS: usize = 24;
/// The most characters that a line of chat may have.
pub const MAX_CHAT_CHARS: usize = 280;

/// A player's name, checked so that it is safe to show.
pub type Name = Text<MAX_NAME_CHARS>;
/// A line of chat, checked so that it is safe to show.
pub type ChatText = Text<MAX_CHAT_CHARS>;

/// One trimmed line, with nothing in it that steers a terminal or reorders the text around it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, extend("minLength" = 1, "maxLength" = MAX_CHARS))]
pub struct Text<const MAX_CHARS: usize>(String);

impl<const MAX_CHARS: usize> Text<MAX_CHARS> {
    /// Gives the text, which has no white space at either end.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<const MAX_CHARS: usize> FromStr for Text<MAX_CHARS> {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        let text = text.trim();
        let breaks_or_reorders = |c: char| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if !(1..=MAX_CHARS).contains(&text.chars().count()) {
            Err(TextError::Length { max_chars: MAX_CHARS })
        } else if text.chars().any(|c| c.is_control() || breaks_or_reorders(c)) {
            Err(TextError::ControlCharacter)
        } else {
            Ok(Self(text.to_owned()))
        }
    }
}

impl<const MAX_CHARS: usize> TryFrom<String> for Text<MAX_CHARS> {
    type Error = TextError;

    fn try_from(text: String) -> Result<Self, TextError> {
        text.parse()
    }
}

impl<const MAX_CHARS: usize> fmt::Display for Text<MAX_CHARS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Why a name or a line of chat was not accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// The text is empty or too long once it has been trimmed.
    #[error("the text's length is out of range: it must be 1 to {max_chars} characters")]
    Length {
        /// The most characters that this kind of text may have.
        max_chars: usize,
    },
    /// The text has a control character, a line break, or a mark that overrides the direction of writing.
    #[error("the text holds a control character")]
    ControlCharacter,
}
