//! Everything that a Carom server and its clients must agree on. No I/O and no clock, and the same
//! bits on every target.

pub mod arena;
pub mod building;
pub mod carom;
mod check;
mod dice;
mod digest;
pub mod game;
pub mod games;
pub mod protocol;
pub mod record;
pub mod room;
pub mod schema;

pub use dice::Dice;
pub use digest::{Digest, Digester};
