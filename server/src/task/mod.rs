//! The task that owns one room. It carries messages to the state machine, commits what that decides,
//! and only then tells the clients.

mod account;
mod audience;
mod barring;
mod catching_up;
mod ceilings;
mod chat;
mod commit;
mod entry;
mod heavy;
mod listing;
mod members;
mod messages;
mod opening;
mod peeking;
mod room_task;
mod searches;
mod services;
mod signals;
mod snapshot;

pub(crate) use opening::{Runnable, create, load};
pub(crate) use peeking::peek;
pub(crate) use services::Services;
