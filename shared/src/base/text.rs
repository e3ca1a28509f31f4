//! What people type for others to read.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

/// The most characters that a player's name may have.
pub const MAX_NAME_CHARS: usize = 24;
/// The most characters that a line of chat may have.
pub const MAX_CHAT_CHARS: usize = 280;

/// No character decomposes into more than this many.
const MAX_PARTS: usize = 4;
/// These take up room and draw nothing: a Hangul filler, the empty braille cell, two Egyptian blanks and the
/// null notehead.
const BLANKS: [char; 5] = ['\u{115f}', '\u{2800}', '\u{13441}', '\u{13442}', '\u{1d159}'];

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
    /// Takes text as someone gave it: composes it to NFC before it is counted, and refuses it if nothing in it
    /// can be seen. Parsing and decoding do neither, so that whatever a server has accepted can be read again.
    pub fn typed(text: &str) -> Result<Self, TextError> {
        let text = text.trim();
        if text.chars().nth(MAX_PARTS * MAX_CHARS).is_some() {
            return Err(TextError::Length { max_chars: MAX_CHARS });
        }
        // NFC splits a few letters, and text that fits only as it was typed is kept so.
        let text: Self = text.nfc().collect::<String>().parse().or_else(|_| text.parse())?;
        let is_visible = |c: char| c.width() > Some(0) && !c.is_whitespace() && !BLANKS.contains(&c);
        if text.0.chars().any(is_visible) { Ok(text) } else { Err(TextError::Invisible) }
    }

    /// Gives the text, which has no white space at either end.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether a character steers a terminal, breaks a line or reorders the text around it.
pub fn steers_display(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// For a field that a client sends, as `#[serde(deserialize_with = "typed")]`.
pub(crate) fn typed<'de, D: Deserializer<'de>, const MAX_CHARS: usize>(
    deserializer: D,
) -> Result<Text<MAX_CHARS>, D::Error> {
    Text::typed(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl<const MAX_CHARS: usize> FromStr for Text<MAX_CHARS> {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        let text = text.trim();
        if !(1..=MAX_CHARS).contains(&text.chars().count()) {
            Err(TextError::Length { max_chars: MAX_CHARS })
        } else if text.contains(steers_display) {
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
    /// The text has only characters that draw nothing, such as fillers and spaces of no width.
    #[error("the text is out of range: it must have a character that can be seen")]
    Invisible,
}
