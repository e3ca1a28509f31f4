//! What every model reports of a shot.

use schemars::JsonSchema;
use serde::Serialize;

use crate::carom::{Ball, Layout, Touch};
use crate::{Digest, Digester};

#[derive(Debug, Clone)]
pub(crate) struct Log {
    pub start: Layout,
    pub rest: Layout,
    pub contacts: Vec<Contact>,
    pub duration_s: f64,
    pub event_count: u32,
    pub cut_off: bool,
}

/// A ball touching another ball or a cushion during a shot. The place and the velocities are those of `ball`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Contact {
    /// When it happened, in seconds after the stroke.
    pub t_s: f64,
    /// The ball that is described, which is the cue ball whenever that takes part.
    pub ball: Ball,
    /// The other ball or the cushion that it touched.
    pub with: Touch,
    /// Where the ball's centre was, in millimetres from the near right corner.
    pub at_mm: [f64; 2],
    /// The ball's velocity just before the contact, in metres a second.
    pub v_in: [f64; 2],
    /// The ball's velocity just after the contact, in metres a second.
    pub v_out: [f64; 2],
    /// The other ball's velocity just after the contact, in metres a second. A cushion has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with_v_out: Option<[f64; 2]>,
}

/// The place and the motion of a ball at one instant.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BallState {
    /// Where the ball's centre is, in millimetres from the near right corner.
    pub at_mm: [f64; 2],
    /// The ball's velocity along x and y, in metres a second.
    pub v_mps: [f64; 2],
    /// The ball's spin about x, y and z, in radians a second. The axes are right-handed, with z up.
    pub spin_radps: [f64; 3],
}

pub(super) fn digest_of(contacts: &[Contact], rest: &Layout) -> Digest {
    let mut digester = Digester::default();
    for contact in contacts {
        let with = match contact.with {
            Touch::Ball(ball) => ball as u64,
            Touch::Cushion(cushion) => 4 + cushion as u64,
        };
        digester.integer((contact.ball as u64) << 8 | with);
        digester.float(contact.t_s);
        let mut add = |[x, y]: [f64; 2]| {
            digester.float(x);
            digester.float(y);
        };
        add(contact.at_mm);
        add(contact.v_in);
        add(contact.v_out);
        contact.with_v_out.into_iter().for_each(add);
    }
    for (ball, [x, y]) in rest.balls_mm().iter() {
        digester.integer(ball as u64);
        digester.float(x);
        digester.float(y);
    }
    digester.finish()
}
