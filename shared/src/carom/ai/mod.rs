//! Finding shots by simulation. The same dice give the same shot on every target, and each search is
//! bounded by a count of shots.

mod candidates;
mod choice;
mod miss;
mod pace;
mod score;
mod search;
mod strongest;
mod way;

pub(super) use candidates::effort;
pub(super) use choice::{choose, ease};
pub(super) use pace::{chance, needs_one_score, usual_chance};
pub use score::{first_found, solve};
pub(super) use search::{Goal, PATIENCE_SHOTS, Search};
pub(super) use strongest::{BRIEF_SHOTS, FULL_SHOTS, strongest};
pub(super) use way::{Way, is_plain};
