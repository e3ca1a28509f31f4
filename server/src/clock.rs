//! The time of day, for what is kept by date. Rooms have a time of their own.

use std::time::{Duration, SystemTime};

/// The last second of the year 9999, after which a date cannot be written.
const LAST_UNIX_S: u64 = 253_402_300_799;

pub(crate) fn now_unix_s() -> u64 {
    now_unix_ms() / 1_000
}

pub(crate) fn now_unix_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// Such as `2026-03-01T04:30:00Z`.
pub(crate) fn date_of(unix_s: u64) -> String {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(unix_s.min(LAST_UNIX_S));
    humantime::format_rfc3339_seconds(time).to_string()
}
