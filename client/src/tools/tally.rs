//! What a series adds up to. Only whole numbers are summed, so the order of the matches cannot matter.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::bout::{Bout, Fixture};
use super::fault::Fault;

/// The normal distribution's 97.5th percentile.
const Z_95: f64 = 1.959_963_984_540_054;

#[derive(Debug, Default)]
pub struct Tally {
    pub match_count: u64,
    pub draw_count: u64,
    /// Set when the series has failed or been reported. A match that ends later is dropped.
    pub is_closed: bool,
    sides: [Totals; 2],
}

#[derive(Debug, Default, Serialize)]
pub struct Totals {
    pub wins: u64,
    scoring_shots: u64,
    innings: u64,
    pub high_run: u32,
    pub fouls: u64,
    /// By cause.
    pub passes: BTreeMap<&'static str, u64>,
}

#[derive(Debug, Serialize)]
pub struct Summary<'a> {
    pub name: String,
    pub win_rate: f64,
    pub win_rate_95: [f64; 2],
    pub average: f64,
    #[serde(flatten)]
    pub totals: &'a Totals,
}

impl Tally {
    /// Gives the faults that are each side's first of their cause. The rest are only counted.
    pub fn add<'a>(&mut self, bout: &'a Bout) -> Vec<&'a (usize, Fault)> {
        self.match_count += 1;
        self.draw_count += u64::from(!bout.outcome.drawn.is_empty());
        for ((totals, side), index) in self.sides.iter_mut().zip(&bout.sides).zip(0..) {
            totals.wins += u64::from(bout.outcome.winner == Some(index));
            totals.scoring_shots += u64::from(side.scores_made);
            totals.innings += u64::from(side.innings);
            totals.high_run = totals.high_run.max(side.high_run);
            totals.fouls += u64::from(side.fouls);
        }
        let is_first = |(side, fault): &&(usize, Fault)| {
            let count = self.sides[*side].passes.entry(fault.cause()).or_default();
            *count += 1;
            *count == 1
        };
        bout.faults.iter().filter(is_first).collect()
    }

    pub fn standing(&self) -> String {
        format!("{} : {}", self.sides[0].wins, self.sides[1].wins)
    }

    /// For programs.
    pub fn report(&self, fixture: &Fixture, seed: u64) -> Value {
        json!({
            "matches": self.match_count,
            "seed": seed,
            "target": fixture.target,
            "rules": fixture.rules,
            "players": self.summaries(fixture.contenders.iter().map(ToString::to_string)),
            "draws": self.draw_count,
        })
    }

    pub fn summaries(&self, names: impl IntoIterator<Item = String>) -> Vec<Summary<'_>> {
        // A draw says nothing of who is stronger, and counting it would hold both rates under a half.
        let decided = self.match_count - self.draw_count;
        let summaries = names.into_iter().zip(&self.sides).map(|(name, totals)| Summary {
            name,
            win_rate: totals.wins as f64 / decided.max(1) as f64,
            win_rate_95: wilson_interval(totals.wins, decided),
            average: totals.scoring_shots as f64 / totals.innings.max(1) as f64,
            totals,
        });
        summaries.collect()
    }
}

/// Unlike the usual normal interval, it stays honest for few matches and for a clean sweep.
fn wilson_interval(wins: u64, matches: u64) -> [f64; 2] {
    if matches == 0 {
        return [0.0, 1.0];
    }
    let lower_end = |wins: u64| {
        let (wins, matches, z_squared) = (wins as f64, matches as f64, Z_95 * Z_95);
        let spread = Z_95 * (wins * (matches - wins) / matches + z_squared / 4.0).sqrt();
        ((wins + z_squared / 2.0 - spread) / (matches + z_squared)).max(0.0)
    };
    [lower_end(wins), 1.0 - lower_end(matches - wins)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_ends_are_where_the_score_test_tips() {
        assert_eq!(wilson_interval(50, 100).map(|end| (end * 1e4).round()), [4038.0, 5962.0]);
        assert_eq!(wilson_interval(10, 10).map(|end| (end * 1e4).round()), [7225.0, 1e4]);
        for wins in 1..40 {
            for end in wilson_interval(wins, 40) {
                let z = (wins as f64 / 40.0 - end).abs() / (end * (1.0 - end) / 40.0).sqrt();
                assert!((z - Z_95).abs() < 1e-9, "{wins}: {z}");
            }
        }
    }
}
