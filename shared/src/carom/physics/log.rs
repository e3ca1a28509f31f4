//! What every model reports of a shot.

use schemars::JsonSchema;
use serde::Serialize;

use crate::carom::{Ball, Layout, Touch};

#[derive(Debug, Clone)]
pub(crate) struct Log {
    pub start: Layout,
    pub rest: Layout,
    pub contacts: Vec<Contact>,
    pub duration_s: f64,
    pub event_count: u32,
    pub cut_off: bool,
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
