//! Before a room: a name, then create, quick match, a code, or the public list.

mod choosing;
mod drawing;
mod state;
mod stay;

pub(super) use state::Lobby;
