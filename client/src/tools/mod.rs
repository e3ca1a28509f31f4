//! What the `carom` command and the Python package both do: hear an engine's answer, play a series, draw a shot
//! and link to a replay. It is no part of this crate's API, and may change in any release.

mod bout;
mod dialogue;
mod fault;
mod picture;
mod site;
mod tally;

pub use bout::{Bout, Contender, Fixture, deal};
pub use dialogue::{Choice, limit, read_answer};
pub use fault::{Fault, MAX_ANSWER_BYTES};
pub use picture::Picture;
pub use site::{replay_link, site};
pub use tally::{Summary, Tally, Totals};
