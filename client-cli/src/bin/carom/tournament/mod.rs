//! `carom tournament`.

mod acts;
mod bracket;
mod command;
mod create;
mod entries;
mod matches;
mod overview;
mod standings;

pub(crate) use command::Tournament;
