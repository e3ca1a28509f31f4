//! What the coach finds of each shot of a record.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, ensure};
use carom_shared::carom::coach::{self, Attempt, Reviewed};
use carom_shared::requests::engine_request;
use carom_shared::room::Seat;
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::Value;

use crate::names::seat_names;
use crate::offline::progress::style;
use crate::offline::shots::RecordedShots;

const PROGRESS: &str = "{wide_bar} {pos} of {len} shots reviewed, {eta} left";

pub(super) struct Findings {
    /// In seat order.
    pub(super) names: Vec<String>,
    /// Without those that were taken back.
    pub(super) shots: Vec<Reviewed>,
    /// One for each of `shots`.
    pub(super) places: Vec<Place>,
}

/// Where a shot was played.
pub(super) struct Place {
    /// Among all the record's shots, from 1, as `draw` and `replay` count.
    pub(super) number: u64,
    /// What an engine would have been sent.
    pub(super) request: Option<Value>,
}

/// One player's shots, taken together.
pub(super) struct Player<'a> {
    pub(super) name: &'a str,
    pub(super) shots: Vec<&'a Reviewed>,
    /// With their numbers, the costliest first.
    pub(super) costliest: Vec<(u64, &'a Reviewed)>,
}

impl Findings {
    /// The whole record is checked before any search begins.
    pub(super) fn of(mut record: RecordedShots) -> anyhow::Result<Self> {
        let mut played_shots = Vec::new();
        while let Some((before, played)) = record.next_shot()? {
            let (number, physics) = (played_shots.len() as u64 + 1, played.physics);
            ensure!(
                physics == before.rules.cloth.model().version(),
                "physics {physics} played shot {number} and this release lacks it; review it with the server's release"
            );
            let attempt =
                Attempt::of(&before, &played).context("the record has a shot after the match's end")?;
            played_shots.push((Place { number, request: engine_request(&before, played.seat) }, attempt));
        }
        played_shots.retain(|(place, _)| record.taken_back().binary_search(&place.number).is_err());
        let names = seat_names(&record.finish()?.lineup);
        let (places, attempts): (Vec<_>, Vec<_>) = played_shots.into_iter().unzip();
        Ok(Self { names, shots: review_all(&attempts), places })
    }

    /// In seat order.
    pub(super) fn players(&self) -> impl Iterator<Item = Player<'_>> {
        self.names.iter().zip(0..).map(|(name, seat): (_, Seat)| Player {
            name,
            shots: self.shots.iter().filter(|shot| shot.attempt.seat == seat).collect(),
            costliest: coach::costliest(&self.shots, Some(seat))
                .into_iter()
                .map(|index| (self.places[index].number, &self.shots[index]))
                .collect(),
        })
    }
}

impl Player<'_> {
    pub(super) fn scoring_shots(&self) -> usize {
        self.shots.iter().filter(|shot| shot.attempt.scored).count()
    }
}

/// The mean chance of the shots as they were played, and that of the best. None without a shot.
pub(super) fn mean_chances(shots: &[&Reviewed]) -> Option<[f64; 2]> {
    let mean = |of: fn(&&Reviewed) -> f64| shots.iter().map(of).sum::<f64>() / shots.len() as f64;
    (!shots.is_empty()).then(|| [mean(|shot| shot.chance), mean(|shot| shot.chance + shot.cost)])
}

/// On every core. Each shot has its own seed, so it does not matter which thread takes it.
fn review_all(attempts: &[Attempt]) -> Vec<Reviewed> {
    let bar = ProgressBar::new(attempts.len() as u64).with_style(style(PROGRESS));
    let queue = Mutex::new(bar.with_finish(ProgressFinish::AndClear).wrap_iter(attempts.iter().enumerate()));
    let next = || queue.lock().expect("no thread has panicked").next();
    let work = || Vec::from_iter(std::iter::from_fn(next).map(|(index, it)| (index, coach::review(it))));
    let mut reviewed: Vec<_> = thread::scope(|scope| {
        let core_count = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..core_count).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
    });
    reviewed.sort_by_key(|(index, _)| *index);
    reviewed.into_iter().map(|(_, shot)| shot).collect()
}
