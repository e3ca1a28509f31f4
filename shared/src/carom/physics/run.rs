//! The record of one shot.

use super::engine::Paths;
use super::log::{BallState, Contact, Log, digest_of};
use crate::Digest;
use crate::carom::{Ball, Layout, Shot};

/// Everything that happened from the stroke until the last ball stopped.
#[derive(Debug, Clone)]
pub struct Run {
    log: Log,
    paths: Paths,
    shot: Shot,
}

impl Run {
    pub(super) fn new((log, paths): (Log, Paths), shot: Shot) -> Self {
        Self { log, paths, shot }
    }

    /// Gives the shot that was played.
    pub fn shot(&self) -> Shot {
        self.shot
    }

    /// Gives the places where the balls lay before the stroke.
    pub fn start(&self) -> Layout {
        self.log.start
    }

    /// Gives the contacts of all the balls in order, up to 300 of them. Pressing is left out: that is when a
    /// pair touches again before it has parted.
    pub fn contacts(&self) -> &[Contact] {
        &self.log.contacts
    }

    /// Gives the places where the balls came to rest.
    pub fn rest(&self) -> Layout {
        self.log.rest
    }

    /// Gives the seconds until the last ball stopped travelling. Spinning on the spot does not count.
    pub fn duration_s(&self) -> f64 {
        self.log.duration_s
    }

    /// Counts the engine's events: contacts, including pressing, and changes between sliding, rolling and
    /// standing.
    pub fn event_count(&self) -> u32 {
        self.log.event_count
    }

    /// Says whether the limit on events stopped the balls where they were. No known shot comes near it.
    pub fn cut_off(&self) -> bool {
        self.log.cut_off
    }

    /// Gives the length of the ball's path, in millimetres.
    pub fn travel_mm(&self, ball: Ball) -> f64 {
        self.paths.travel_mm(&self.log, ball)
    }

    /// Hashes every field of every contact, and the resting places, so that two machines can compare a shot.
    pub fn digest(&self) -> Digest {
        digest_of(&self.log.contacts, &self.log.rest)
    }

    /// Gives a ball's state `t_s` seconds after the stroke, or `None` if it is not on the table. At a
    /// contact's time, this is the state after it. Before the shot and from its end on, the ball is still.
    pub fn state_at(&self, ball: Ball, t_s: f64) -> Option<BallState> {
        self.paths.state_at(&self.log, ball, t_s)
    }

    /// Gives the smallest gap between two balls, in millimetres, at a moment when they stop closing on each
    /// other, which includes coming to rest. It is zero if they touch, and `None` if they never close.
    pub fn closest_pass_mm(&self, a: Ball, b: Ball) -> Option<f64> {
        self.pass_within_mm(a, b, f64::INFINITY)
    }

    /// The same gap if it is at most `widest_mm`, which spares the search of most of the shot.
    pub(crate) fn pass_within_mm(&self, a: Ball, b: Ball, widest_mm: f64) -> Option<f64> {
        self.paths.pass_within_mm(&self.log, a, b, widest_mm)
    }
}
