//! What travels between a server and its clients.

mod encoding;
mod hello;
mod listing;
mod message;
mod refusal;

pub use encoding::{DecodeError, Encoding};
pub use hello::{Create, Entry, Guest, Hello, Password, Quick};
pub use listing::{MatchSummary, Page, RoomSummary, SeatSummary};
pub use message::{ClientMessage, ServerMessage, Welcome};
pub use refusal::{Code, Refusal};

/// Changes only if a client written for this version would stop working.
pub const VERSION: u32 = 1;

/// Where a server takes WebSocket connections.
pub const SOCKET_PATH: &str = "/ws";

/// The largest message that a server reads.
pub const MAX_MESSAGE_BYTES: usize = 4096;

/// An end that has heard nothing for this long sends a ping.
pub const PING_AFTER_MS: u64 = 12_000;

/// An end that has heard nothing for this long gives the connection up.
pub const SILENCE_MS: u64 = 25_000;
