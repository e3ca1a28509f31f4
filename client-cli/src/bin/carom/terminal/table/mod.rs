//! A match on the screen, whether it is practised, played, watched or replayed.

mod cloth;
mod panels;
mod scene;
mod view;

pub(super) use panels::{Surround, draw};
pub(super) use view::View;
