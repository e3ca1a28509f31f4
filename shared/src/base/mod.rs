//! The small types that games, rooms and the protocol all build on. They are public through `room` and
//! `protocol`.

mod encoding;
mod ids;
mod korean;
mod player_kind;
mod refusal;
mod seating;
mod text;
mod tolerant;

pub use encoding::{DecodeError, Encoding};
pub use ids::{IdError, PlayerId, RecordId, RoomCode, Token};
pub use player_kind::{Level, PlayerKind};
pub use refusal::{Code, Refusal};
pub use seating::{Seat, Seating};
pub use text::{ChatText, MAX_CHAT_CHARS, MAX_NAME_CHARS, Name, Text, TextError};
pub(crate) use tolerant::{Tolerant, tolerant, tolerant_option};
