//! The record of one shot.

use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Serialize;

use super::engine::{Engine, Hit, Observer};
use super::frame::Frame;
use super::leg::{Leg, Motion};
use super::passing::Passing;
use super::vector::{Vector, larger, smaller};
use crate::carom::{Ball, Layout, Shot, Touch};
use crate::{Digest, Digester};

/// Everything that happened from the stroke until the last ball stopped.
#[derive(Debug, Clone)]
pub struct Run {
    start: Layout,
    rest: Layout,
    contacts: Vec<Contact>,
    /// Every leg of every ball that moved, in the order in which they began.
    legs: Vec<(Ball, Leg)>,
    duration_s: f64,
    event_count: u32,
    cut_off: bool,
}

/// One line of the contact log. The place and the velocities, in m/s, are those of `ball`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Contact {
    pub t_s: f64,
    /// The cue ball whenever it takes part.
    pub ball: Ball,
    pub with: Touch,
    pub at_mm: [f64; 2],
    pub v_in: [f64; 2],
    pub v_out: [f64; 2],
    /// How the other ball left; `None` for a cushion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with_v_out: Option<[f64; 2]>,
}

/// A ball at one instant.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BallState {
    pub at_mm: [f64; 2],
    pub v_mps: [f64; 2],
    /// About x, y and z, right-handed, with z up.
    pub spin_radps: [f64; 3],
}

impl Run {
    pub(super) fn record(layout: &Layout, cue_ball: Ball, shot: Shot) -> Self {
        // Room for nearly every shot, so that the loop seldom allocates.
        let (contacts, legs) = (Vec::with_capacity(24), Vec::with_capacity(64));
        let mut recorder = Recorder { frame: Frame::of(layout.table()), contacts, legs };
        let mut engine = Engine::new(layout);
        let _never_broken = engine.play(cue_ball, shot, &mut recorder);
        Self {
            start: *layout,
            rest: engine.rest(layout),
            contacts: recorder.contacts,
            legs: recorder.legs,
            duration_s: engine.now_s,
            event_count: engine.event_count,
            cut_off: engine.cut_off,
        }
    }

    /// The contacts of all the balls in order, without pressing. At most 300.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    pub fn rest(&self) -> Layout {
        self.rest
    }

    /// Until the last ball stops travelling. Spinning on the spot does not count.
    pub fn duration_s(&self) -> f64 {
        self.duration_s
    }

    /// Contacts, pressing included, and changes between sliding, rolling and standing.
    pub fn event_count(&self) -> u32 {
        self.event_count
    }

    /// Whether the ceiling on events stopped the balls where they were. No known shot comes near it.
    pub fn cut_off(&self) -> bool {
        self.cut_off
    }

    /// The length of the ball's path.
    pub fn travel_mm(&self, ball: Ball) -> f64 {
        let ends_s = self.legs_of(ball).skip(1).map(|leg| leg.start_s).chain([self.duration_s]);
        self.legs_of(ball).zip(ends_s).fold(0.0, |sum_mm, (leg, end_s)| sum_mm + leg.travel_mm(end_s))
    }

    /// Covers every field of every contact, and the resting places.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        for contact in &self.contacts {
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
        for (ball, [x, y]) in self.rest.balls_mm().iter() {
            digester.integer(ball as u64);
            digester.float(x);
            digester.float(y);
        }
        digester.finish()
    }

    /// `None` if the ball is not on the table. At a contact's time, this is the state after it. Before
    /// the shot and from its end on, the ball is still.
    pub fn state_at(&self, ball: Ball, t_s: f64) -> Option<BallState> {
        let still = |layout: &Layout| {
            Some(BallState { at_mm: layout.balls_mm().get(ball)?, v_mps: [0.0; 2], spin_radps: [0.0; 3] })
        };
        if t_s >= self.duration_s {
            return still(&self.rest);
        }
        let begun = &self.legs[..self.legs.partition_point(|(_, leg)| leg.start_s <= t_s)];
        let Some((_, leg)) = begun.iter().rfind(|(owner, _)| *owner == ball) else {
            return still(&self.start);
        };
        let (frame, motion) = (Frame::of(self.start.table()), leg.motion_at(t_s));
        let spin_mmps = [-motion.roll_mmps.y, motion.roll_mmps.x, motion.side_mmps];
        Some(BallState {
            at_mm: frame.cornered(motion.at_mm),
            v_mps: in_mps(motion.v_mmps),
            spin_radps: spin_mmps.map(|surface_mmps| surface_mmps / frame.radius_mm + 0.0),
        })
    }

    /// The smallest gap between two balls at a moment when they stop closing on each other, which
    /// includes coming to rest. Zero if they touch, and `None` if they never close.
    pub fn closest_pass_mm(&self, a: Ball, b: Ball) -> Option<f64> {
        self.pass_within_mm(a, b, f64::INFINITY)
    }

    /// The same gap if it is at most `widest_mm`, which spares the search of most of the shot.
    pub(crate) fn pass_within_mm(&self, a: Ball, b: Ball, widest_mm: f64) -> Option<f64> {
        let frame = Frame::of(self.start.table());
        let first_leg =
            |ball| Some(Leg::standing(0.0, Motion::still(frame.centred(self.start.balls_mm().get(ball)?))));
        let mut legs = [first_leg(a)?, first_leg(b).filter(|_| a != b)?];
        let touched =
            |ball, other| self.contacts.iter().any(|c| c.ball == ball && c.with == Touch::Ball(other));
        if touched(a, b) || touched(b, a) {
            return Some(0.0);
        }
        let closest_until = |[from, to]: &[Leg; 2], until_s: f64| {
            let since_s = larger(from.start_s, to.start_s);
            let (passing, span_s) = (Passing::new(from, to, since_s), until_s - since_s);
            if passing.stays_beyond(frame.diameter_mm() + widest_mm, span_s) {
                None
            } else {
                passing.closest_mm(span_s)
            }
        };
        let mut closest_mm = None;
        for (ball, leg) in self.legs.iter().filter(|(ball, _)| [a, b].contains(ball)) {
            closest_mm = closest_until(&legs, leg.start_s).into_iter().chain(closest_mm).reduce(smaller);
            legs[usize::from(*ball == b)] = *leg;
        }
        closest_mm
            .map(|apart_mm| larger(apart_mm - frame.diameter_mm(), 0.0))
            .filter(|gap_mm| *gap_mm <= widest_mm)
    }

    fn legs_of(&self, ball: Ball) -> impl Iterator<Item = &Leg> {
        self.legs.iter().filter(move |(owner, _)| *owner == ball).map(|(_, leg)| leg)
    }
}

struct Recorder {
    frame: Frame,
    contacts: Vec<Contact>,
    legs: Vec<(Ball, Leg)>,
}

impl Observer for Recorder {
    fn leg(&mut self, ball: Ball, leg: &Leg) {
        self.legs.push((ball, *leg));
    }

    fn hit(&mut self, hit: Hit<'_>) -> ControlFlow<()> {
        self.contacts.push(Contact {
            t_s: hit.t_s,
            ball: hit.ball,
            with: hit.with,
            at_mm: self.frame.cornered(hit.before.at_mm),
            v_in: in_mps(hit.before.v_mmps),
            v_out: in_mps(hit.v_out_mmps),
            with_v_out: hit.with_v_out_mmps.map(in_mps),
        });
        ControlFlow::Continue(())
    }
}

/// Adding zero turns -0 into 0.
fn in_mps(v_mmps: Vector) -> [f64; 2] {
    [v_mmps.x / 1000.0 + 0.0, v_mmps.y / 1000.0 + 0.0]
}
