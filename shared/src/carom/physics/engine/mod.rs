//! The engine that plays every cloth. It is frozen: a change here may make it faster, but must keep every bit
//! of every corpus. Anything else is a new law for a new model.
//!
//! Inside this module lengths are millimetres from the table's centre and speeds are millimetres a
//! second. A mirror is then a change of sign, which floating point does exactly.

mod constants;
mod cue;
mod events;
mod forecast;
mod frame;
mod impact;
mod laws;
mod leg;
mod passing;
mod paths;
mod pressing;
mod standing;
mod trace;
mod vector;

pub(super) use laws::{BallFriction, ClothLaw, CushionLaw, EquatorCushion, Laws, NoseCushion};
pub(super) use paths::{Paths, log_contacts};
pub(super) use trace::trace;
