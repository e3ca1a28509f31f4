//! Glicko-2 ratings, in which each match is a rating period. It is pure.

use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period};

const CONFIG: Glicko2Config = Glicko2Config { tau: 0.5, convergence_tolerance: 0.000_001 };
/// A rating grows less sure with each such time away.
const IDLE_PERIOD_S: u64 = 7 * 24 * 60 * 60;
/// After this many, it is as unsure as a newcomer's.
const MOST_IDLE_PERIODS: u64 = 1200;

/// It is a stored format.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rating {
    pub(crate) rating: f64,
    pub(crate) deviation: f64,
    volatility: f64,
    played_unix_s: u64,
}

/// One player of a rated match.
pub(crate) struct Rated {
    pub(crate) before: Option<Rating>,
    pub(crate) side: u8,
    /// Where their side came, from 0.
    pub(crate) place: usize,
}

/// Each player has one game against each other side. In a team, it is the gap between the sides' means that counts.
pub(crate) fn after_match(players: &[Rated], ended_unix_s: u64) -> Vec<Rating> {
    let now =
        |player: &Rated| player.before.map_or_else(Glicko2Rating::new, |rating| rating.at(ended_unix_s));
    let mean = |side: u8, of: fn(Glicko2Rating) -> f64| {
        let values: Vec<f64> =
            players.iter().filter(|player| player.side == side).map(|player| of(now(player))).collect();
        values.iter().sum::<f64>() / values.len() as f64
    };
    let rate = |player: &Rated| {
        let own = now(player);
        let mut others: Vec<_> = players.iter().filter(|other| other.side != player.side).collect();
        others.dedup_by_key(|other| other.side);
        let game = |other: &Rated| {
            let rating = own.rating + mean(other.side, |it| it.rating) - mean(player.side, |it| it.rating);
            let deviation = mean(other.side, |it| it.deviation * it.deviation).sqrt();
            let outcome = match player.place.cmp(&other.place) {
                std::cmp::Ordering::Less => Outcomes::WIN,
                std::cmp::Ordering::Equal => Outcomes::DRAW,
                std::cmp::Ordering::Greater => Outcomes::LOSS,
            };
            (Glicko2Rating { rating, deviation, ..own }, outcome)
        };
        let Glicko2Rating { rating, deviation, volatility } =
            glicko2_rating_period(&own, &others.into_iter().map(game).collect::<Vec<_>>(), &CONFIG);
        Rating { rating, deviation, volatility, played_unix_s: ended_unix_s }
    };
    players.iter().map(rate).collect()
}

impl Rating {
    /// One that is known exactly at that time.
    pub(crate) fn fixed(rating: f64, unix_s: u64) -> Self {
        Self { rating, deviation: 0.0, volatility: Glicko2Rating::new().volatility, played_unix_s: unix_s }
    }

    /// How unsure it has become by that time.
    pub(crate) fn deviation_at(self, unix_s: u64) -> f64 {
        self.at(unix_s).deviation
    }

    fn at(self, unix_s: u64) -> Glicko2Rating {
        let Self { rating, deviation, volatility, played_unix_s } = self;
        let idle_periods = (unix_s.saturating_sub(played_unix_s) / IDLE_PERIOD_S).min(MOST_IDLE_PERIODS);
        (0..idle_periods)
            .fold(Glicko2Rating { rating, deviation, volatility }, |rating, _| decay_deviation(&rating))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(rating: f64, deviation: f64, side: u8, place: usize) -> Rated {
        Rated { before: Some(Rating { rating, deviation, volatility: 0.06, played_unix_s: 0 }), side, place }
    }

    #[test]
    fn it_gives_the_worked_example_of_glickmans_paper() {
        let players = [
            rated(1500.0, 200.0, 0, 2),
            rated(1400.0, 30.0, 1, 3),
            rated(1550.0, 100.0, 2, 1),
            rated(1700.0, 300.0, 3, 0),
        ];
        let Rating { rating, deviation, .. } = after_match(&players, 0)[0];
        assert!((rating - 1464.06).abs() < 0.02 && (deviation - 151.52).abs() < 0.02, "{rating} {deviation}");
    }

    #[test]
    fn partners_gain_alike_and_a_draw_of_equals_moves_nobody() {
        let teams = [
            rated(1300.0, 80.0, 0, 0),
            rated(1700.0, 80.0, 0, 0),
            rated(1500.0, 80.0, 1, 1),
            rated(1500.0, 80.0, 1, 1),
        ];
        let after = after_match(&teams, 0);
        let gains: Vec<_> = after
            .iter()
            .zip([1300.0, 1700.0, 1500.0, 1500.0])
            .map(|(it, before)| (it.rating - before).round())
            .collect();
        assert!(gains[0] > 0.0 && gains == [gains[0], gains[0], -gains[0], -gains[0]], "{gains:?}");
        assert_eq!(after_match(&[rated(1500.0, 80.0, 0, 0), rated(1500.0, 80.0, 1, 0)], 0)[0].rating, 1500.0);
    }

    #[test]
    fn a_year_away_lets_a_rating_move_further() {
        let gain = |unix_s| {
            after_match(&[rated(1500.0, 60.0, 0, 0), Rated { before: None, side: 1, place: 1 }], unix_s)[0]
                .rating
                - 1500.0
        };
        assert!(gain(52 * IDLE_PERIOD_S) > 2.0 * gain(0));
    }
}
