//! The record of one shot.

use super::log::{BallState, Contact, Log};
use super::v1;
use crate::carom::{Ball, Layout, Touch};
use crate::{Digest, Digester};

/// Everything that happened from the stroke until the last ball stopped.
#[derive(Debug, Clone)]
pub struct Run {
    log: Log,
    paths: Paths,
}

/// Where the balls were between contacts, which each model describes in its own way.
#[derive(Debug, Clone)]
enum Paths {
    V1(v1::Paths),
}

impl Run {
    pub(super) fn of_v1((log, paths): (Log, v1::Paths)) -> Self {
        Self { log, paths: Paths::V1(paths) }
    }

    /// The contacts of all the balls in order, without pressing. At most 300.
    pub fn contacts(&self) -> &[Contact] {
        &self.log.contacts
    }

    pub fn rest(&self) -> Layout {
        self.log.rest
    }

    /// Until the last ball stops travelling. Spinning on the spot does not count.
    pub fn duration_s(&self) -> f64 {
        self.log.duration_s
    }

    /// Contacts, pressing included, and changes between sliding, rolling and standing.
    pub fn event_count(&self) -> u32 {
        self.log.event_count
    }

    /// Whether the ceiling on events stopped the balls where they were. No known shot comes near it.
    pub fn cut_off(&self) -> bool {
        self.log.cut_off
    }

    /// The length of the ball's path.
    pub fn travel_mm(&self, ball: Ball) -> f64 {
        match &self.paths {
            Paths::V1(paths) => paths.travel_mm(&self.log, ball),
        }
    }

    /// Covers every field of every contact, and the resting places.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        for contact in &self.log.contacts {
            let with = match contact.with {
                Touch::Ball(ball) => ball as u64,
                Touch::Cushion(cushion) => 4 + cushion as u64,
            };
            digester.integer((contact.ball as u64) << 8 | with);
            digester.float(contact.t_s);
            for [x, y] in [contact.at_mm, contact.v_in, contact.v_out].into_iter().chain(contact.with_v_out) {
                digester.float(x);
                digester.float(y);
            }
        }
        for (ball, [x, y]) in self.log.rest.balls_mm().iter() {
            digester.integer(ball as u64);
            digester.float(x);
            digester.float(y);
        }
        digester.finish()
    }

    /// `None` if the ball is not on the table. At a contact's time, this is the state after it. Before
    /// the shot and from its end on, the ball is still.
    pub fn state_at(&self, ball: Ball, t_s: f64) -> Option<BallState> {
        match &self.paths {
            Paths::V1(paths) => paths.state_at(&self.log, ball, t_s),
        }
    }

    /// The smallest gap between two balls at a moment when they stop closing on each other, which
    /// includes coming to rest. Zero if they touch, and `None` if they never close.
    pub fn closest_pass_mm(&self, a: Ball, b: Ball) -> Option<f64> {
        self.pass_within_mm(a, b, f64::INFINITY)
    }

    /// The same gap if it is at most `widest_mm`, which spares the search of most of the shot.
    pub(crate) fn pass_within_mm(&self, a: Ball, b: Ball, widest_mm: f64) -> Option<f64> {
        match &self.paths {
            Paths::V1(paths) => paths.pass_within_mm(&self.log, a, b, widest_mm),
        }
    }
}
