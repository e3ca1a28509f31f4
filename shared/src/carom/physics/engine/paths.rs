//! Playing a shot in full, and finding a ball at any moment of it.

use std::mem::take;
use std::ops::ControlFlow;

use super::events::{Engine, Hit, Observer};
use super::frame::Frame;
use super::laws::Laws;
use super::leg::{Leg, Motion};
use super::passing::Passing;
use super::vector::{Vector, larger, smaller};
use crate::carom::physics::log::{BallState, Contact, Log};
use crate::carom::{Ball, Layout, Shot, Touch};

#[derive(Debug, Clone)]
pub(crate) struct Paths {
    laws: &'static Laws,
    /// Every leg of every ball that moved, in the order in which they began.
    legs: Vec<(Ball, Leg)>,
}

impl Paths {
    pub(crate) fn record(layout: &Layout, cue_ball: Ball, shot: Shot, laws: &'static Laws) -> (Log, Self) {
        // Room for nearly every shot, so that the loop seldom allocates.
        let (contacts, legs) = (Vec::with_capacity(24), Vec::with_capacity(64));
        let mut recorder = Recorder { frame: Frame::of(layout.table()), contacts, legs, keeps_legs: true };
        let mut engine = Engine::new(layout, laws);
        let _never_broken = engine.play(cue_ball, shot, &mut recorder);
        let log = Log {
            start: *layout,
            rest: engine.rest(layout),
            contacts: recorder.contacts,
            duration_s: engine.now_s,
            event_count: engine.event_count,
            cut_off: engine.cut_off,
        };
        (log, Self { laws, legs: recorder.legs })
    }

    pub(crate) fn travel_mm(&self, log: &Log, ball: Ball) -> f64 {
        let ends_s = self.legs_of(ball).skip(1).map(|leg| leg.start_s).chain([log.duration_s]);
        self.legs_of(ball)
            .zip(ends_s)
            .fold(0.0, |sum_mm, (leg, end_s)| sum_mm + leg.travel_mm(end_s, &self.laws.cloth))
    }

    pub(crate) fn state_at(&self, log: &Log, ball: Ball, t_s: f64) -> Option<BallState> {
        let still = |layout: &Layout| {
            Some(BallState { at_mm: layout.balls_mm().get(ball)?, v_mps: [0.0; 2], spin_radps: [0.0; 3] })
        };
        if t_s >= log.duration_s {
            return still(&log.rest);
        }
        let begun = &self.legs[..self.legs.partition_point(|(_, leg)| leg.start_s <= t_s)];
        let Some((_, leg)) = begun.iter().rfind(|(owner, _)| *owner == ball) else {
            return still(&log.start);
        };
        let (frame, motion) = (Frame::of(log.start.table()), leg.motion_at(t_s, &self.laws.cloth));
        let spin_mmps = [-motion.roll_mmps.y, motion.roll_mmps.x, motion.side_mmps];
        Some(BallState {
            at_mm: frame.cornered(motion.at_mm),
            v_mps: in_mps(motion.v_mmps),
            spin_radps: spin_mmps.map(|surface_mmps| surface_mmps / frame.radius_mm + 0.0),
        })
    }

    pub(crate) fn pass_within_mm(&self, log: &Log, a: Ball, b: Ball, widest_mm: f64) -> Option<f64> {
        let frame = Frame::of(log.start.table());
        let first_leg =
            |ball| Some(Leg::standing(0.0, Motion::still(frame.centred(log.start.balls_mm().get(ball)?))));
        let mut legs = [first_leg(a)?, first_leg(b).filter(|_| a != b)?];
        let touched =
            |ball, other| log.contacts.iter().any(|c| c.ball == ball && c.with == Touch::Ball(other));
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

/// Plays a shot for its contacts alone, which replace those in `contacts`, and gives the resting layout.
pub(crate) fn log_contacts(
    layout: &Layout,
    cue_ball: Ball,
    shot: Shot,
    laws: &'static Laws,
    contacts: &mut Vec<Contact>,
) -> Layout {
    contacts.clear();
    let frame = Frame::of(layout.table());
    let mut recorder = Recorder { frame, contacts: take(contacts), legs: Vec::new(), keeps_legs: false };
    let mut engine = Engine::new(layout, laws);
    let _never_broken = engine.play(cue_ball, shot, &mut recorder);
    *contacts = recorder.contacts;
    engine.rest(layout)
}

struct Recorder {
    frame: Frame,
    contacts: Vec<Contact>,
    legs: Vec<(Ball, Leg)>,
    keeps_legs: bool,
}

impl Observer for Recorder {
    fn leg(&mut self, ball: Ball, leg: &Leg) {
        if self.keeps_legs {
            self.legs.push((ball, *leg));
        }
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
