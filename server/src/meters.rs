//! How the store is doing: the metrics that each commit touches, looked up once, and what has lately failed.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use carom_shared::protocol::Code;
use metrics::{Counter, Histogram};
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::limits::{FAILURE_TIME, STALL_TIME};

const PLAIN_COUNTERS: [&str; 12] = [
    "carom_matches_total",
    "carom_store_commits_total",
    "carom_store_errors_total",
    "carom_welcomes_total",
    "carom_searches_moved_total",
    "carom_wrong_passwords_total",
    "carom_relays_total",
    "carom_relay_errors_total",
    "carom_leases_lost_total",
    "carom_certificate_errors_total",
    "carom_backups_total",
    "carom_backup_errors_total",
];
const GAUGES: [&str; 3] =
    ["carom_relayed_sockets", "carom_certificate_expiry_timestamp_seconds", "carom_backup_timestamp_seconds"];
const COUNTERS_BY_CODE: [&str; 2] = ["carom_refusals_total", "carom_closes_total"];

#[derive(Debug)]
pub(crate) struct Meters {
    events: Counter,
    commit_seconds: Histogram,
    failure: Mutex<Option<(Instant, String)>>,
    probe_failure: Mutex<Option<String>>,
    mishaps: AtomicU64,
}

impl Meters {
    pub(crate) fn new() -> Self {
        // A counter that first appears at 1 shows no increase, so an alert would miss it.
        for name in PLAIN_COUNTERS {
            metrics::counter!(name).increment(0);
        }
        for name in GAUGES {
            metrics::gauge!(name).increment(0);
        }
        for name in COUNTERS_BY_CODE {
            Code::ALL
                .iter()
                .for_each(|code| metrics::counter!(name, "code" => code.to_string()).increment(0));
        }
        Self {
            failure: Mutex::default(),
            probe_failure: Mutex::default(),
            mishaps: AtomicU64::new(0),
            events: metrics::counter!("carom_events_total"),
            commit_seconds: metrics::histogram!("carom_commit_seconds"),
        }
    }

    pub(crate) fn note_commit(&self, events: usize, took: Duration) {
        crate::pace::note_commit();
        self.events.increment(events as u64);
        self.commit_seconds.record(took);
        if took >= STALL_TIME {
            self.note_mishap();
        }
        *self.failure.lock() = None;
    }

    pub(crate) fn note_failure(&self, cause: &impl ToString) {
        self.note_mishap();
        *self.failure.lock() = Some((Instant::now(), cause.to_string()));
    }

    /// Takes the cause if the probe failed. The log hears when a fault begins and when it ends.
    pub(crate) fn note_probe(&self, failure: Option<String>) {
        failure.iter().for_each(|_| self.note_mishap());
        let earlier = std::mem::replace(&mut *self.probe_failure.lock(), failure.clone());
        match (earlier, failure) {
            (None, Some(cause)) => {
                tracing::error!("the database is failing: {cause}");
                metrics::counter!("carom_store_errors_total").increment(1);
            }
            (Some(_), None) => {
                tracing::info!("the database works again");
                *self.failure.lock() = None;
            }
            _ => {}
        }
    }

    /// How many times the store has failed or stalled.
    pub(crate) fn mishaps(&self) -> u64 {
        self.mishaps.load(Ordering::Relaxed)
    }

    pub(crate) fn note_mishap(&self) {
        self.mishaps.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn probe_failure(&self) -> Option<String> {
        self.probe_failure.lock().clone()
    }

    /// Why the last commit failed, if it did and that was lately.
    pub(crate) fn failure(&self) -> Option<String> {
        self.failure.lock().clone().filter(|(at, _)| at.elapsed() < FAILURE_TIME).map(|(_, cause)| cause)
    }
}
