//! A stay in one room, as a player or a spectator.

mod drawing;
mod hearing;
mod pressing;
mod state;
mod stay;
mod telling;

pub(super) use state::Room;
