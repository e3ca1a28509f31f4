//! A player's strength, and the targets that make a match even. It is pure.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

const RECENT_MATCHES: usize = 20;
/// A strength that rests on fewer misses is provisional.
pub(super) const SURE_MISSES: u32 = 60;
/// The club's mean counts as this many misses for a newcomer, and as none once the strength is sure.
const PULL_MISSES: f64 = 15.0;
/// The most of itself that a sure strength loses by one match.
const FALL: f64 = 0.03;
/// A match that is this many standard deviations below a sure strength is set aside, as one that was thrown is.
const DOUBTED_DEVIATIONS: f64 = 1.5;
/// Beyond this many, the player really has got worse.
const MOST_DOUBTED: u8 = 6;
/// A club with no matches takes its players for beginners, who make three scores in thirty innings.
const BEGINNER: Sample = Sample { scoring_shots: 1, misses: 10 };
/// The longest target, in scores.
const MOST_SCORES: f64 = 50.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sample {
    pub(super) scoring_shots: u64,
    pub(super) misses: u64,
}

impl Sample {
    pub(super) fn plus(self, other: Self) -> Self {
        Self { scoring_shots: self.scoring_shots + other.scoring_shots, misses: self.misses + other.misses }
    }

    /// The strength of a club whose members have made these shots.
    pub(super) fn club_strength(self) -> f64 {
        let all = self.plus(BEGINNER);
        all.scoring_shots as f64 / all.misses as f64
    }
}

/// How a player has been playing under one set of conditions. It is a stored format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Form {
    /// Scoring shots and misses, oldest first.
    recent: VecDeque<(u64, u64)>,
    /// Scoring shots for each miss.
    strength: Option<f64>,
    /// Matches that were set aside, less those that have been counted since.
    doubted: u8,
}

impl Form {
    pub(super) fn strength(&self, club_strength: f64) -> f64 {
        self.strength.unwrap_or(club_strength)
    }

    pub(super) fn is_provisional(&self) -> bool {
        self.total().misses < SURE_MISSES.into()
    }

    pub(super) fn note(&mut self, sample: Sample, may_lower: bool, club_strength: f64) {
        let (before, was_provisional) = (self.strength(club_strength), self.is_provisional());
        let shortfall = before * sample.misses as f64 - sample.scoring_shots as f64;
        if sample == Sample::default() || !may_lower && shortfall > 0.0 {
            return;
        }
        let deviation = (sample.misses as f64 * before * (1.0 + before)).sqrt();
        if was_provisional || shortfall <= DOUBTED_DEVIATIONS * deviation {
            self.doubted = self.doubted.saturating_sub(may_lower.into());
        } else if self.doubted < MOST_DOUBTED {
            return self.doubted += 1;
        }
        self.recent.push_back((sample.scoring_shots, sample.misses));
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_MATCHES));
        let Sample { scoring_shots, misses } = self.total();
        let pull = PULL_MISSES * (1.0 - misses as f64 / f64::from(SURE_MISSES)).max(0.0);
        let measured = (scoring_shots as f64 + pull * club_strength) / (misses as f64 + pull);
        let lowest = match (may_lower, was_provisional) {
            (false, _) => before,
            (true, false) => before * (1.0 - FALL),
            (true, true) => 0.0,
        };
        self.strength = Some(measured.max(lowest));
    }

    fn total(&self) -> Sample {
        self.recent.iter().fold(Sample::default(), |sum, &(scoring_shots, misses)| {
            sum.plus(Sample { scoring_shots, misses })
        })
    }
}

/// How many scores each of these players should need.
pub(crate) fn even_targets(strengths: &[f64], innings: u32) -> Vec<u32> {
    let [weakest, strongest] =
        [f64::min, f64::max].map(|pick| strengths.iter().copied().reduce(pick).unwrap_or(0.0));
    let (mut innings, mut extra) = (f64::from(innings), 0.0);
    if (strongest * innings).round() > MOST_SCORES {
        // All play fewer innings, which may leave a very small target. So they are as many as that target takes
        // half of the time, which is those of a third of a score less.
        (innings, extra) = (MOST_SCORES / strongest, 1.0 / 3.0);
        innings = innings.min(((weakest * innings + extra).floor().max(1.0) - extra) / weakest);
    }
    strengths
        .iter()
        .map(|strength| (strength * innings + extra).round().clamp(1.0, MOST_SCORES) as u32)
        .collect()
}

#[cfg(test)]
mod simulation;
