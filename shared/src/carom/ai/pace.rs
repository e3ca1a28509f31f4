//! How often a level scores.

use crate::carom::{Rules, Side};
use crate::room::Level;

/// The share of a lead or a lag that the rest of the match makes up for. More cuts long droughts short
/// without lengthening lucky matches as much, which pulls the mean down at small targets.
const CORRECTION: f64 = 0.5;
/// Under cue error a side that is behind cannot score at will, though one that is ahead can still miss. So the
/// plan holds this many innings in hand, times the share of its shots that must score.
const RESERVE_INNINGS: f64 = 3.0;

fn planned_innings(level: Level) -> u32 {
    match level {
        Level::Easy => 43,
        Level::Normal | Level::Unknown => 30,
        Level::Hard => 21,
        Level::Max => 0,
    }
}

fn scores(rules: &Rules, points: u32, finishing_shots: u8) -> f64 {
    f64::from(points / rules.game.points_per_score()) + f64::from(finishing_shots)
}

/// Says whether the side's next score would finish its match.
pub(in crate::carom) fn needs_one_score(rules: &Rules, side: &Side) -> bool {
    scores(rules, side.remaining(), side.finishing_shots_left) == 1.0
}

/// The level's chance of a score over a whole match, for an inning that has no schedule to keep.
pub(in crate::carom) fn usual_chance(level: Level, rules: &Rules, side: &Side) -> f64 {
    let all = scores(rules, side.target, rules.finishing_shots);
    all / (all + f64::from(planned_innings(level)))
}

/// The chance at which the scores still needed take, on average, the innings still allowed.
pub(in crate::carom) fn chance(level: Level, rules: &Rules, side: &Side) -> f64 {
    let all = scores(rules, side.target, rules.finishing_shots);
    let needed = scores(rules, side.remaining(), side.finishing_shots_left);
    let reserve = if rules.cue_error { RESERVE_INNINGS * usual_chance(level, rules, side) } else { 0.0 };
    let innings_a_score = libm::fdim(f64::from(planned_innings(level)), reserve) / all;
    let ended = f64::from(side.innings.saturating_sub((side.run > 0).into()));

    // A side is on schedule from when its last score was due until its next one is.
    let last_due = (all - needed) * innings_a_score;
    let next_due = last_due + innings_a_score;
    let lead = if ended < last_due {
        last_due - ended
    } else if ended > next_due {
        next_due - ended
    } else {
        0.0
    };
    let allowed = needed * innings_a_score + CORRECTION * lead;
    if allowed > 0.0 { needed / (needed + allowed) } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::carom::Discipline;

    const LEVELS: [(Level, f64); 3] = [(Level::Easy, 43.0), (Level::Normal, 30.0), (Level::Hard, 21.0)];

    fn side(target: u32, score: u32, innings: u32) -> Side {
        Side { target, score, innings, ..Side::default() }
    }

    #[test]
    fn the_first_chance_is_the_scores_over_the_scores_and_innings() {
        let percent = |level, target| (100.0 * chance(level, &Rules::default(), &side(target, 0, 0))).round();
        let firsts = LEVELS.map(|(level, _)| [percent(level, 30), percent(level, 100)]);
        assert_eq!(firsts, [[7.0, 19.0], [9.0, 25.0], [13.0, 32.0]]);
    }

    #[test]
    fn it_rises_behind_and_falls_ahead_but_max_always_tries() {
        let at = |level, innings| chance(level, &Rules::default(), &side(100, 50, innings));
        assert!(
            at(Level::Normal, 5) < at(Level::Normal, 16) && at(Level::Normal, 16) < at(Level::Normal, 25)
        );
        assert_eq!([at(Level::Normal, 16), at(Level::Normal, 60)], [0.25, 1.0]);
        assert_eq!([at(Level::Max, 0), at(Level::Max, 9)], [1.0, 1.0]);
    }

    #[test]
    fn a_finishing_shot_counts_as_a_score_to_make() {
        let rules = Rules { finishing_shots: 2, ..Rules::default() };
        let finishing = Side { finishing_shots_left: 2, ..side(30, 0, 0) };
        assert_eq!(chance(Level::Hard, &rules, &finishing), 5.0 / 26.0);
    }

    /// Exact, by following every way that a match can go if this share of the tries score.
    fn mean_innings(level: Level, target: u32, success: f64) -> f64 {
        let rules = Rules { cue_error: success < 1.0, ..Rules::of(Discipline::ThreeCushion) };
        let mut shares = vec![0.0; target as usize + 1];
        shares[0] = 1.0;
        let mut mean = 0.0;
        for ended in 0..200 {
            for score in 0..target {
                let chance = libm::fmin(chance(level, &rules, &side(target, score, ended)), success);
                let scoring = shares[score as usize] * chance;
                shares[score as usize] -= scoring;
                shares[score as usize + 1] += scoring;
            }
            mean += std::mem::take(&mut shares[target as usize]) * f64::from(ended + 1);
        }
        assert!(shares.iter().all(|share| *share < 1e-30), "a match may never end");
        mean
    }

    #[test]
    fn the_mean_is_within_a_tenth_of_the_plan_from_two_scores_to_a_teams_hundred() {
        for (level, innings) in LEVELS {
            for target in 2..=100 {
                let mean = mean_innings(level, target, 1.0);
                assert!((mean / innings - 1.0).abs() < 0.1, "{level} takes {mean} innings for {target}");
            }
        }
    }

    #[test]
    fn the_mean_holds_up_to_forty_scores_when_three_tries_in_ten_fail() {
        for (level, innings) in LEVELS {
            for target in 2..=40 {
                let mean = mean_innings(level, target, 0.7);
                assert!((mean / innings - 1.0).abs() < 0.1, "{level} takes {mean} innings for {target}");
            }
        }
    }
}
