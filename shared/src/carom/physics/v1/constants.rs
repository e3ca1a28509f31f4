//! The one set of constants behind every figure in `docs/physics.md`.

const GRAVITY_MMPS2: f64 = 9810.0;

/// m R² / I of a solid sphere: the surface speed that spin gains for each unit of speed that the
/// same push at the surface gives the centre.
pub(super) const SPIN_GAIN: f64 = 2.5;

pub(super) const SLIDING_MMPS2: f64 = 0.133 * GRAVITY_MMPS2;
pub(super) const ROLLING_MMPS2: f64 = 0.00443 * GRAVITY_MMPS2;
/// Surface speed that side spin loses each second.
pub(super) const SIDE_FADE_MMPS2: f64 = 227.0;

pub(super) const SOFTEST_CUE_MMPS: f64 = 136.0;
pub(super) const HARDEST_CUE_MMPS: f64 = 5200.0;
pub(super) const POWER_EXPONENT: f64 = 1.62;
/// How far the tip's rim is from the ball's centre, in radii.
pub(super) const TIP_RIM: f64 = 0.5;

pub(super) const BALL_RESTITUTION: f64 = 0.958;
pub(super) const BALL_FRICTION: f64 = 0.018;

/// A cushion's restitution is constant up to the soft speed, and falls in a line through the hard one.
pub(super) const CUSHION_SOFT_MMPS: f64 = 1000.0;
pub(super) const CUSHION_SOFT_RESTITUTION: f64 = 0.881;
pub(super) const CUSHION_HARD_MMPS: f64 = 5200.0;
pub(super) const CUSHION_HARD_RESTITUTION: f64 = 0.747;
pub(super) const CUSHION_FRICTION: f64 = 0.147;
/// How far above the ball's centre a cushion pushes, in radii.
pub(super) const CUSHION_NOSE: f64 = 0.13;

/// A pair that touches again before it has parted this far is pressing.
pub(super) const PARTED_MM: f64 = 0.5;
/// A pressing pair parts at least this fast. Otherwise its bounces would shrink without end.
pub(super) const PRESSING_PARTS_MMPS: f64 = 4.0;
/// A pressing contact costs at least the energy of a ball at this speed. Otherwise wedged balls could
/// rattle for ever.
pub(super) const PRESSING_TOLL_MMPS: f64 = 0.5;

/// A gap this small is a touch. Far more than the rounding error of a place.
pub(super) const TOUCHING_MM: f64 = 1e-9;
/// A speed this small is rounding error.
pub(super) const NOISE_MMPS: f64 = 1e-8;
/// A ball that rolls more slowly than this has stopped. It had a nanometre left to go.
pub(super) const STOPPED_MMPS: f64 = 0.01;

pub(super) const MAX_EVENTS: u32 = 50_000;
pub(super) const MAX_LOGGED_CONTACTS: u32 = 300;
