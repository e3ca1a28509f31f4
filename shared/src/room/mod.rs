//! A room as everyone sees it: seats, players, commands, and the events that make up its state.
//! Nothing here knows any one game.

mod charter;
mod command;
mod event;
mod player;
mod state;

pub use charter::{Access, Booking, Charter, Policy};
pub use command::{AbsenceChoice, AiSeat, Command, RoomCommand};
pub use event::{Cause, Change, Departure, Event, RoomEvent};
pub use player::{GRACE_MS, Player};
pub use state::{Phase, Play, RoomState};

pub use crate::base::{
    ChatText, IdError, Level, MAX_CHAT_CHARS, MAX_NAME_CHARS, Name, PlayerId, PlayerKind, RecordId, RoomCode,
    Seat, Seating, Text, TextError, Token,
};
