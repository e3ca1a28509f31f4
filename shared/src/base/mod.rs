//! The small types that games, rooms and the protocol all build on. They are public through `room` and
//! `protocol`.

mod encoding;
mod ids;
mod known;
mod korean;
mod player_kind;
mod refusal;
mod seating;
mod text;

pub use encoding::{DecodeError, Encoding};
pub use ids::{IdError, PlayerId, RecordId, RoomCode, Token};
pub use known::Known;
pub(crate) use known::known;
pub use player_kind::{Level, PlayerKind};
pub use refusal::{Code, Refusal};
pub use seating::{Seat, Seating};
pub use text::{ChatText, MAX_CHAT_CHARS, MAX_NAME_CHARS, Name, Text, TextError};
