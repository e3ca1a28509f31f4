//! The metrics that are touched on every commit, looked up once.

use std::time::Duration;

use metrics::{Counter, Histogram};

#[derive(Debug)]
pub(crate) struct Meters {
    events: Counter,
    commit_seconds: Histogram,
}

impl Meters {
    pub(crate) fn new() -> Self {
        Self {
            events: metrics::counter!("carom_events_total"),
            commit_seconds: metrics::histogram!("carom_commit_seconds"),
        }
    }

    pub(crate) fn note_commit(&self, events: usize, took: Duration) {
        self.events.increment(events as u64);
        self.commit_seconds.record(took);
    }
}
