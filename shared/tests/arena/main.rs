//! The arena's sheets, timing and fights, seen as a room and a designer see them.

mod attacks;
mod driver;
mod properties;
mod sheets;
mod snapshots;
mod timers;
