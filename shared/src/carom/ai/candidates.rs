//! Shots worth simulating, the plainest first.

use std::f64::consts::PI;

use crate::Dice;
use crate::carom::{Frozen, Layout, Shot, Stroke, Terms};

/// Over this many draws, power and spin widen from a player's usual range to all there is.
const WIDENING_DRAWS: u32 = 1500;
/// One draw in this many aims anywhere, which gets a trapped cue ball out.
const BLIND_ONE_IN: u32 = 8;
/// A real rebound is no mirror, so each cushion widens the aim by this much either way.
const BANK_SPREAD_MDEG: f64 = 2500.0;
/// Where massé is allowed, half of the draws after this many raise the cue, by an angle in this range.
const LEVEL_DRAWS: u32 = 10_000;
const ELEVATION_DEG: [f64; 2] = [20.0, 80.0];
/// A raised cue curves the ball only with side, so it takes this much either way.
const CURVING_SIDE_PCT: [f64; 2] = [40.0, 90.0];
const MDEG_PER_RADIAN: f64 = 180_000.0 / PI;

/// An endless supply of shots at the object balls and at their mirror images in the cushions.
#[derive(Debug, Clone)]
pub(super) struct Candidates {
    cue_mm: [f64; 2],
    objects_mm: [[f64; 2]; 2],
    size_mm: [f64; 2],
    radius_mm: f64,
    terms: Terms,
    frozen: Vec<Frozen>,
    drawn: u32,
}

impl Candidates {
    /// Starts the supply, or gives `None` if a ball that a score needs is not on the table.
    pub(super) fn new(layout: &Layout, terms: Terms) -> Option<Self> {
        let place = |ball| layout.balls_mm().get(ball);
        let [first, second] = terms.game.object_balls(terms.cue_ball).map(place);
        let objects_mm = [first?, second?];
        Some(Self {
            cue_mm: place(terms.cue_ball)?,
            objects_mm: if terms.opening { [place(terms.game.opening_ball())?; 2] } else { objects_mm },
            size_mm: layout.table().size_mm(),
            radius_mm: layout.table().ball_radius_mm(),
            terms,
            frozen: terms.frozen(layout).collect(),
            drawn: 0,
        })
    }

    /// Draws the next shot, or `None` if that one could be played into something frozen.
    pub(super) fn draw(&mut self, dice: &mut Dice) -> Option<Shot> {
        self.drawn += 1;
        let level = self.level_shot(dice);
        let is_raised = self.terms.masse && self.drawn > LEVEL_DRAWS && dice.below(2) == 0;
        self.clear_of_frozen(if is_raised { curved(level, dice) } else { level })
    }

    /// Raises the cue in no later draw.
    pub(super) fn keep_level(&mut self) {
        self.terms.masse = false;
    }

    /// Draws a shot close to `shot`, or `None` as [`Self::draw`] does. A `reach` of 1 is about half a degree,
    /// 3 % of power and a tenth of the tip.
    pub(super) fn vary(&self, shot: Shot, reach: f64, dice: &mut Dice) -> Option<Shot> {
        let mut step = |deviation: f64| (reach * deviation * dice.bell()) as i64;
        let level = Shot::nearest(
            shot.aim_mdeg() + step(500.0),
            shot.power_permille() + step(30.0),
            shot.side_pct() + step(8.0),
            shot.top_pct() + step(8.0),
            shot.stroke(),
        );
        self.clear_of_frozen(level.raised_nearest(shot.elevation_deg()))
    }

    /// Keeps a shot only if no cue error could turn it into a frozen ball or cushion.
    fn clear_of_frozen(&self, shot: Shot) -> Option<Shot> {
        let aims_mdeg = [-1, 1].map(|way| shot.aim_mdeg() + way * Shot::WORST_AIM_ERROR_MDEG);
        let is_in_the_way = |frozen: &Frozen| aims_mdeg.iter().any(|aim_mdeg| frozen.forbids(*aim_mdeg));
        (!self.frozen.iter().any(is_in_the_way)).then_some(shot)
    }

    fn level_shot(&self, dice: &mut Dice) -> Shot {
        let widened = f64::from(self.drawn.min(WIDENING_DRAWS)) / f64::from(WIDENING_DRAWS);
        let widen = |usual: f64, widest: f64| usual + (widest - usual) * widened;
        let for_cushions = 70.0 * f64::from(self.terms.cushions.max(self.terms.cushions_first));
        let power_permille =
            dice.between(widen(120.0 + for_cushions, 80.0), widen(520.0 + for_cushions, 1000.0));
        let mut tip_pct =
            || if dice.below(4) == 0 { 0 } else { (dice.between(-1.0, 1.0) * widen(60.0, 85.0)) as i64 };
        let (side_pct, top_pct) = (tip_pct(), tip_pct());
        let stroke = match top_pct {
            ..-40 if dice.below(2) == 0 => Stroke::Punch,
            41.. if dice.below(2) == 0 => Stroke::Push,
            _ => Stroke::Normal,
        };
        Shot::nearest(self.aim_mdeg(dice) as i64, power_permille as i64, side_pct, top_pct, stroke)
    }

    fn aim_mdeg(&self, dice: &mut Dice) -> f64 {
        if dice.below(BLIND_ONE_IN) == 0 {
            return dice.between(0.0, 360_000.0);
        }
        let may_bank = !(self.terms.opening && self.terms.federation_opening);
        let more_cushions = if may_bank { [0, 0, 0, 0, 0, 1, 2, 3][dice.below(8) as usize] } else { 0 };
        let cushions = u32::from(self.terms.cushions_first) + more_cushions;
        let [x, y] = self.image_mm(self.objects_mm[dice.below(2) as usize], cushions, dice);
        let (dx, dy) = (x - self.cue_mm[0], y - self.cue_mm[1]);
        // From the thinnest hit on one side to the thinnest on the other.
        let sine = 2.0 * self.radius_mm / (dx * dx + dy * dy).sqrt();
        let thinnest_mdeg = libm::asin(if sine < 1.0 { sine } else { 1.0 }) * MDEG_PER_RADIAN;
        let spread_mdeg = thinnest_mdeg + BANK_SPREAD_MDEG * f64::from(cushions);
        libm::atan2(dy, dx) * MDEG_PER_RADIAN + dice.between(-spread_mdeg, spread_mdeg)
    }

    /// Where a ball appears through one of the ways round that many cushions.
    fn image_mm(&self, at_mm: [f64; 2], cushions: u32, dice: &mut Dice) -> [f64; 2] {
        let lengthwise = dice.below(cushions + 1);
        [(0, lengthwise), (1, cushions - lengthwise)].map(|(axis, count)| {
            // A centre turns one radius short of the cushion.
            let span_mm = self.size_mm[axis] - 2.0 * self.radius_mm;
            let within_mm = if count % 2 == 0 { at_mm[axis] } else { self.size_mm[axis] - at_mm[axis] };
            within_mm + f64::from(count) * if dice.below(2) == 0 { span_mm } else { -span_mm }
        })
    }
}

/// A massé that sets out to one side of a level shot's line, and curves back across it.
fn curved(level: Shot, dice: &mut Dice) -> Shot {
    let elevation_deg = dice.between(ELEVATION_DEG[0], ELEVATION_DEG[1]);
    let side_pct =
        dice.between(CURVING_SIDE_PCT[0], CURVING_SIDE_PCT[1]) as i64 * [-1, 1][dice.below(2) as usize];
    let (sin, cos) = libm::sincos(1000.0 * elevation_deg / MDEG_PER_RADIAN);
    // Coriolis's rule gives the turn toward the struck side. The rim of the tip is half a radius out.
    let [right, up] = [side_pct, level.top_pct()].map(|pct| pct as f64 / 200.0);
    let turn_mdeg = libm::atan2(right * sin, cos + up) * MDEG_PER_RADIAN;
    let aim_mdeg = level.aim_mdeg() + (dice.unit() * turn_mdeg) as i64;
    Shot::nearest(aim_mdeg, level.power_permille(), side_pct, level.top_pct(), level.stroke())
        .raised_nearest(elevation_deg as i64)
}

/// How much a shot asks of a player: 0 for the softest centre hit, 1 for full power on the rim.
pub(in crate::carom) fn effort(shot: Shot) -> f64 {
    let power = shot.power_permille() as f64 / 1000.0;
    let tip_squared = (shot.side_pct() * shot.side_pct() + shot.top_pct() * shot.top_pct()) as f64 / 10_000.0;
    0.8 * power * power + 0.2 * tip_squared
}
