//! A match on the screen, whether it is practised, played, watched or replayed.

mod advice;
mod cloth;
mod coach;
mod diamonds;
mod offers;
mod panels;
mod result;
mod scene;
mod view;

pub(super) use offers::offered;
pub(super) use panels::{Surround, draw};
pub(super) use view::View;
