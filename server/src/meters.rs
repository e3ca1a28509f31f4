//! How commits are going: the metrics that each touches, looked up once, and whether the last one failed.

use std::time::Duration;

use metrics::{Counter, Histogram};
use parking_lot::Mutex;
use tokio::time::Instant;

/// A failure is forgotten after this long, or a server that is sent no players could never recover.
const FAILURE_TIME: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct Meters {
    events: Counter,
    commit_seconds: Histogram,
    failure: Mutex<Option<(Instant, String)>>,
}

impl Meters {
    pub(crate) fn new() -> Self {
        // A counter that first appears at 1 shows no increase, so an alert would miss it.
        for name in ["carom_matches_total", "carom_store_errors_total"] {
            metrics::counter!(name).increment(0);
        }
        Self {
            failure: Mutex::default(),
            events: metrics::counter!("carom_events_total"),
            commit_seconds: metrics::histogram!("carom_commit_seconds"),
        }
    }

    pub(crate) fn note_commit(&self, events: usize, took: Duration) {
        crate::pace::note_commit();
        self.events.increment(events as u64);
        self.commit_seconds.record(took);
        *self.failure.lock() = None;
    }

    pub(crate) fn note_failure(&self, cause: &impl ToString) {
        *self.failure.lock() = Some((Instant::now(), cause.to_string()));
    }

    /// Why the last commit failed, if it did and that was lately.
    pub(crate) fn failure(&self) -> Option<String> {
        self.failure.lock().clone().filter(|(at, _)| at.elapsed() < FAILURE_TIME).map(|(_, cause)| cause)
    }
}
