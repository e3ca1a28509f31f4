//! Four-ball and three-cushion billiards.

mod ball;
mod layout;
pub mod physics;
mod shot;
mod table;

pub use ball::{Ball, Touch};
pub use layout::{Layout, LayoutError, Places};
pub use shot::{Shot, ShotError, ShotInUnits, Stroke};
pub use table::{Cushion, Table};
