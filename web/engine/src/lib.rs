//! What every game's WebAssembly module has.

mod calls;
pub mod facts;
mod mirrors;

pub use calls::{Answer, Failure, Module, answer_call, buffer_of, read, read_state, write};
pub use mirrors::Mirrors;
