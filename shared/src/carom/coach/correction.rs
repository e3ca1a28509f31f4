//! Why a shot missed: the smallest change that would have scored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::thickness::{PCT_PER_TIP, aim_mdeg, thickness};
use crate::carom::{Layout, Shot, Terms};

/// After every single change, this many of the smallest pairs are tried.
const MOST_PAIRS: usize = 2500;
/// An eighth of a ball, a degree and a tip count as equally large changes, and so do this many points of power.
const POWER_PCT_PER_EIGHTH: f64 = 8.0;

/// One thing to do differently. Each amount is positive.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Change {
    /// Hit less of the first ball.
    Thinner {
        /// By how many eighths of the ball, in quarters.
        eighths: f64,
    },
    /// Hit more of the first ball.
    Thicker {
        /// By how many eighths of the ball, in quarters.
        eighths: f64,
    },
    /// Aim further left, where the aim is at a cushion or full on a ball.
    AimLeft {
        /// By how many degrees, in tenths.
        deg: f64,
    },
    /// Aim further right, where the aim is at a cushion or full on a ball.
    AimRight {
        /// By how many degrees, in tenths.
        deg: f64,
    },
    /// Strike harder.
    MorePower {
        /// By how many whole points of power.
        pct: f64,
    },
    /// Strike more softly.
    LessPower {
        /// By how many whole points of power.
        pct: f64,
    },
    /// Strike the cue ball further left.
    MoreLeft {
        /// By how many tips, in halves. The rim is three tips from the centre.
        tips: f64,
    },
    /// Strike the cue ball further right.
    MoreRight {
        /// By how many tips, in halves.
        tips: f64,
    },
    /// Strike the cue ball higher, for more follow.
    Higher {
        /// By how many tips, in halves.
        tips: f64,
    },
    /// Strike the cue ball lower, for more draw.
    Lower {
        /// By how many tips, in halves.
        tips: f64,
    },
}

/// What would have made a miss score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Correction {
    /// One change, or two if no single one scores.
    pub changes: Vec<Change>,
    /// The shot with those changes, which scores.
    pub shot: Shot,
}

/// Finds the smallest change that would have made a shot score, within 3,000 simulated shots. Gives `None` if
/// the shot scores, or if no small change would have helped.
pub fn why_missed(layout: &Layout, terms: Terms, shot: Shot) -> Option<Correction> {
    if terms.scores(layout, shot) {
        return None;
    }
    let is_on_a_side =
        thickness(layout, terms.cue_ball, shot.aim_mdeg()).is_some_and(|hit| hit.side.is_some());
    let aims: Vec<Change> = if is_on_a_side {
        steps(12, 4.0)
            .flat_map(|eighths| [Change::Thinner { eighths }, Change::Thicker { eighths }])
            .collect()
    } else {
        steps(30, 10.0).flat_map(|deg| [Change::AimLeft { deg }, Change::AimRight { deg }]).collect()
    };
    let powers =
        steps(24, 1.0).flat_map(|pct| [Change::MorePower { pct }, Change::LessPower { pct }]).collect();
    let sides =
        steps(4, 2.0).flat_map(|tips| [Change::MoreLeft { tips }, Change::MoreRight { tips }]).collect();
    let heights = steps(4, 2.0).flat_map(|tips| [Change::Higher { tips }, Change::Lower { tips }]).collect();
    let sorts: [Vec<Change>; 4] = [aims, powers, sides, heights];

    let smallest = |mut tries: Vec<Vec<Change>>| {
        let size = |changes: &[Change]| changes.iter().map(|change| change.size()).sum::<f64>();
        tries.sort_by(|a, b| size(a).total_cmp(&size(b)));
        tries.into_iter().take(MOST_PAIRS).find_map(|changes| {
            let shot = changes.iter().try_fold(shot, |shot, change| change.applied(layout, terms, shot))?;
            terms.scores(layout, shot).then_some(Correction { changes, shot })
        })
    };
    smallest(sorts.iter().flatten().map(|change| vec![*change]).collect()).or_else(|| {
        let mut pairs = Vec::new();
        for (index, sort) in sorts.iter().enumerate() {
            for first in sort {
                pairs.extend(sorts[index + 1..].iter().flatten().map(|second| vec![*first, *second]));
            }
        }
        smallest(pairs)
    })
}

fn steps(count: u32, per_unit: f64) -> impl Iterator<Item = f64> {
    (1..=count).map(move |step| f64::from(step) / per_unit)
}

impl Change {
    fn size(self) -> f64 {
        match self {
            Self::Thinner { eighths } | Self::Thicker { eighths } => eighths,
            Self::AimLeft { deg } | Self::AimRight { deg } => deg,
            Self::MorePower { pct } | Self::LessPower { pct } => pct / POWER_PCT_PER_EIGHTH,
            Self::MoreLeft { tips }
            | Self::MoreRight { tips }
            | Self::Higher { tips }
            | Self::Lower { tips } => tips,
        }
    }

    /// Gives `None` if the change would leave a shot's ranges, or the side of the ball that was aimed at.
    fn applied(self, layout: &Layout, terms: Terms, shot: Shot) -> Option<Shot> {
        let whole = |steps: f64| libm::round(steps) as i64;
        let thinner_mdeg = |eighths: f64| {
            let hit = thickness(layout, terms.cue_ball, shot.aim_mdeg())?;
            let off_centre = Some(hit.offset.abs() + eighths / 8.0).filter(|it| (0.0..1.0).contains(it))?;
            Some(
                aim_mdeg(layout, terms.cue_ball, hit.ball, off_centre.copysign(hit.offset))?
                    - shot.aim_mdeg(),
            )
        };
        let [aim, power, side, top] = match self {
            Self::Thinner { eighths } => [thinner_mdeg(eighths)?, 0, 0, 0],
            Self::Thicker { eighths } => [thinner_mdeg(-eighths)?, 0, 0, 0],
            Self::AimLeft { deg } => [whole(1000.0 * deg), 0, 0, 0],
            Self::AimRight { deg } => [-whole(1000.0 * deg), 0, 0, 0],
            Self::MorePower { pct } => [0, whole(10.0 * pct), 0, 0],
            Self::LessPower { pct } => [0, -whole(10.0 * pct), 0, 0],
            Self::MoreLeft { tips } => [0, 0, -whole(PCT_PER_TIP * tips), 0],
            Self::MoreRight { tips } => [0, 0, whole(PCT_PER_TIP * tips), 0],
            Self::Higher { tips } => [0, 0, 0, whole(PCT_PER_TIP * tips)],
            Self::Lower { tips } => [0, 0, 0, -whole(PCT_PER_TIP * tips)],
        };
        let (aim_mdeg, power_permille) = (shot.aim_mdeg() + aim, shot.power_permille() + power);
        let level =
            Shot::new(aim_mdeg, power_permille, shot.side_pct() + side, shot.top_pct() + top, shot.stroke());
        Some(level.ok()?.raised_nearest(shot.elevation_deg()))
    }
}
