//! Commands that need no server.

mod draw;
mod hint;
mod pipeline;
mod progress;
mod review;
mod routes;
mod series;
mod shots;
mod simulate;
mod solve;
mod stability;
mod timing;
mod verify;

pub(crate) use draw::Draw;
pub(crate) use hint::Hint;
pub(crate) use review::Review;
pub(crate) use series::Series;
pub(crate) use shots::RecordedShots;
pub(crate) use simulate::Simulate;
pub(crate) use solve::Solve;
pub(crate) use stability::Stability;
pub(crate) use timing::Timing;
pub(crate) use verify::Verify;
