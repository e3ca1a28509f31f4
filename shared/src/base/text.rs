//! What people type for others to read.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const MAX_NAME_CHARS: usize = 24;
pub const MAX_CHAT_CHARS: usize = 280;

pub type Name = Text<MAX_NAME_CHARS>;
pub type ChatText = Text<MAX_CHAT_CHARS>;

/// One trimmed line, with nothing in it that steers a terminal or reorders the text around it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, extend("minLength" = 1, "maxLength" = MAX_CHARS))]
pub struct Text<const MAX_CHARS: usize>(String);

impl<const MAX_CHARS: usize> Text<MAX_CHARS> {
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

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    #[error("the text's length is out of range: it must be 1 to {max_chars} characters")]
    Length { max_chars: usize },
    #[error("the text holds a control character")]
    ControlCharacter,
}
