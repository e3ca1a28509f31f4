//! How balls move: from event to event in closed form, with no time step.
//!
//! Inside this module lengths are millimetres from the table's centre and speeds are millimetres a
//! second. A mirror is then a change of sign, which floating point does exactly.

mod constants;
mod cue;
mod engine;
mod forecast;
mod frame;
mod impact;
mod leg;
mod passing;
mod pressing;
mod run;
mod vector;

use std::ops::ControlFlow;

use super::{Ball, Layout, Shot, Touch};
use engine::{Engine, Hit, Observer};
pub use run::{BallState, Contact, Run};

/// Changes whenever any shot would give other bits.
pub const VERSION: u32 = 1;

/// Plays a shot until every ball has stopped. If `cue_ball` is not on the table, nothing moves.
pub fn play(layout: &Layout, cue_ball: Ball, shot: Shot) -> Run {
    Run::record(layout, cue_ball, shot)
}

/// The same shot as [`play`], bit for bit, for searches: it keeps nothing and allocates nothing.
///
/// Calls `on_touch` for each logged contact of the cue ball, in order. Gives the resting layout, or
/// `None` if `on_touch` broke off.
pub fn trace(
    layout: &Layout,
    cue_ball: Ball,
    shot: Shot,
    mut on_touch: impl FnMut(Touch) -> ControlFlow<()>,
) -> Option<Layout> {
    trace_erased(layout, shot, Tracer { cue_ball, on_touch: &mut on_touch })
}

/// Not generic, so that the engine is compiled once and with this crate's optimisation.
fn trace_erased(layout: &Layout, shot: Shot, mut tracer: Tracer<'_>) -> Option<Layout> {
    let mut engine = Engine::new(layout);
    engine.play(tracer.cue_ball, shot, &mut tracer).continue_value()?;
    Some(engine.rest(layout))
}

struct Tracer<'a> {
    cue_ball: Ball,
    on_touch: &'a mut dyn FnMut(Touch) -> ControlFlow<()>,
}

impl Observer for Tracer<'_> {
    fn hit(&mut self, hit: Hit<'_>) -> ControlFlow<()> {
        if hit.ball == self.cue_ball { (self.on_touch)(hit.with) } else { ControlFlow::Continue(()) }
    }
}
