//! Commands that need no server.

mod pipeline;
mod progress;
mod request;
mod simulate;
mod solve;
mod verify;

pub(crate) use simulate::Simulate;
pub(crate) use solve::Solve;
pub(crate) use verify::{NotReplayed, Verify};
