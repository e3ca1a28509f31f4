//! Tournaments: the pure machine, the entry list, and booked rooms on a rig.

mod draws;
mod entry_lists;
mod evening;
mod mishaps;
mod no_shows;
mod ranking;
mod rooms;
mod upsets;
