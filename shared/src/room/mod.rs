//! A room as everyone sees it: seats, players, commands, and the events that make up its state.
//! Nothing here knows any one game.

mod command;
mod event;
mod ids;
mod player;
mod seating;
mod state;
mod text;

pub use command::{AbsenceChoice, AiSeat, Command, RoomCommand};
pub use event::{Cause, Change, Departure, Event, RoomEvent};
pub use ids::{IdError, RecordId, RoomCode, Token};
pub use player::{Level, Player, PlayerId, PlayerKind};
pub use seating::{Seat, Seating};
pub use state::{Access, Charter, Phase, Play, RoomState};
pub use text::{ChatText, MAX_CHAT_CHARS, MAX_NAME_CHARS, Name, Text, TextError};

/// How long a seat is kept for a player who is away.
pub const GRACE_MS: u64 = 60_000;
