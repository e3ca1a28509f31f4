//! The loops by which a bot plays a room, quick matches or a tournament, or stays online.

mod booked;
mod challenge;
mod crew;
mod handicap;
mod in_order;
mod invited;
mod player;
mod resident;
mod stopper;
mod tournament;

pub use crew::Crew;
pub use player::Robot;
pub use stopper::Stopper;
