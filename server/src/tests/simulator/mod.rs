//! Whole servers on a virtual clock, through every fault at once. All chance comes from one seed.

mod attendee;
mod clusters;
mod evenings;
mod games;
mod guest;
mod minutes;
mod partings;
mod rooms;
pub(super) mod running;
mod searcher;
mod searching;
