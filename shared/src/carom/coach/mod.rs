//! Teaching: what a shot is called, how to score from here, why a shot missed, and what to practise. The same
//! input gives the same answer on every target, and all work is bounded by a count of simulated shots.

mod correction;
mod drill;
mod hint;
mod naming;
mod review;
mod route;
mod thickness;
mod words;

pub use correction::{Change, Correction, why_missed};
pub use drill::{Drill, Grade, drill};
pub use hint::{HintSearch, hint, hint_seed};
pub use naming::RouteName;
pub use review::{Attempt, Reviewed, attempts, costliest, review};
pub use route::{Route, chance};
pub use thickness::{Hand, Thickness, Tip, thickness};
