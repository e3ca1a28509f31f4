//! Physics version 1. It is frozen: a change here may make it faster, but must keep every bit of its
//! corpus. Anything else is a new model.
//!
//! Inside this module lengths are millimetres from the table's centre and speeds are millimetres a
//! second. A mirror is then a change of sign, which floating point does exactly.

mod constants;
mod cue;
mod engine;
mod forecast;
mod frame;
mod impact;
mod leg;
mod passing;
mod paths;
mod pressing;
mod trace;
mod vector;

pub(super) use paths::Paths;
pub(super) use trace::trace;
