//! The small types that games, rooms and the protocol all build on. They are public through `room` and
//! `protocol`.

mod charset;
mod encoding;
mod ids;
mod key;
mod korean;
mod player_kind;
mod refusal;
mod seating;
mod text;
mod tolerant;

pub use charset::Charset;
pub(crate) use charset::bytes_of_sheet;
pub use encoding::{DecodeError, Encoding};
pub use ids::{IdError, PlayerId, RecordId, RoomCode, Token};
pub use key::{Key, MemberId};
pub use player_kind::{Level, PlayerKind};
pub use refusal::{Code, Refusal};
pub use seating::{Seat, Seating};
pub(crate) use text::typed;
pub use text::{ChatText, MAX_CHAT_CHARS, MAX_NAME_CHARS, Name, Text, TextError, steers_display};
pub(crate) use tolerant::{Tolerant, tolerant, tolerant_option};

/// For `skip_serializing_if`, so that a field which the first release lacked is left out at its default.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
