//! A way to score, and its chance.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::naming::RouteName;
use super::thickness::{Thickness, Tip, thickness};
use crate::Dice;
use crate::carom::ai::{Goal, Way, effort};
use crate::carom::{Layout, Shot, Terms};

/// A chance is measured on this many errors, which makes its standard error 2.5 points at most.
pub(super) const CHANCE_SLIPS: u32 = 400;
/// Keeps those errors apart from a search that has the same seed.
const CHANCE_SEED: u64 = 0x6368_616e_6365_0000;
/// The chance that a learner's route would give up to be gentle, and to be one that players know.
const EFFORT_COST: f64 = 0.05;
const ODDNESS_COST: f64 = 0.08;

/// A shot that scores, in a player's terms.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Route {
    /// What players call it.
    pub name: RouteName,
    /// The shot, which scores if it is played exactly.
    pub shot: Shot,
    /// How much of the first ball it hits. A shot that goes to a cushion first has none.
    pub thickness: Option<Thickness>,
    /// Where it strikes the cue ball.
    pub tip: Tip,
    /// How often it scores under the standard cue error, from 0 to 1, on errors that its search never saw.
    pub chance: f64,
}

impl Route {
    pub(super) fn new(layout: &Layout, terms: Terms, shot: Shot, chance: f64) -> Self {
        Self {
            name: RouteName::of(terms, &terms.play(layout, shot)),
            shot,
            thickness: thickness(layout, terms.cue_ball, shot.aim_mdeg()),
            tip: Tip::of(shot),
            chance,
        }
    }
}

/// Measures how often a shot scores under the standard cue error, from 0 to 1, by playing it 400 times.
pub fn chance(layout: &Layout, terms: Terms, shot: Shot, seed: u64) -> f64 {
    chance_on(layout, terms, shot, CHANCE_SLIPS, seed)
}

pub(super) fn chance_on(layout: &Layout, terms: Terms, shot: Shot, slips: u32, seed: u64) -> f64 {
    terms.scoring_share(layout, shot, slips, &mut Dice::new(seed ^ CHANCE_SEED))
}

/// A search for the likeliest route of each name, or of one name only. It keeps `KINDS` names alive.
#[derive(Debug, Clone)]
pub(super) struct Lesson<const KINDS: usize> {
    pub layout: Layout,
    pub terms: Terms,
    pub only: Option<RouteName>,
}

impl<const KINDS: usize> Goal for Lesson<KINDS> {
    const KINDS: usize = KINDS;

    fn admit(&self, shot: Shot, way: &Way) -> Option<(u8, f64)> {
        let name = RouteName::of_touches(&self.layout, self.terms, shot, way.touches());
        let is_odd = name == RouteName::Other || !way.is_plain();
        let cost = EFFORT_COST * effort(shot) + ODDNESS_COST * f64::from(is_odd);
        self.only.is_none_or(|only| only == name && !is_odd).then_some((name as u8, cost))
    }

    fn cost(&self, played: Shot, _spread: f64) -> f64 {
        f64::from(!self.terms.scores(&self.layout, played))
    }
}
