//! Rooms, the hall and the stores, tested from inside with no socket.

mod absence;
mod client;
mod connections;
mod disk;
mod fixture;
mod journal;
mod outages;
mod play;
mod quick;
mod rig;
mod simulator;
mod stores;
mod waiting;
