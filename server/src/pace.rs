//! How many threads the server runs, and whether it is busy.

use std::io;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};

/// The server is busy for this long after that many commits have come within it.
const BUSY_TIME: Duration = Duration::from_millis(200);
const BUSY_COMMITS: u32 = 100;

/// Rooms' commits since the traffic was last looked at.
static NEW_COMMITS: AtomicU32 = AtomicU32::new(0);
static TRAFFIC: Mutex<Traffic> = Mutex::new(Traffic::new());

/// Counts rooms' commits, to tell whether they come fast.
#[derive(Debug)]
struct Traffic {
    counted_from: Option<Instant>,
    commits: u32,
    was_busy: bool,
}

impl Traffic {
    const fn new() -> Self {
        Self { counted_from: None, commits: 0, was_busy: false }
    }

    fn is_busy(&mut self, new_commits: u32, now: Instant) -> bool {
        self.commits = self.commits.saturating_add(new_commits);
        let since = now - *self.counted_from.get_or_insert(now);
        if since >= BUSY_TIME {
            let was_busy = BUSY_TIME * self.commits >= since * BUSY_COMMITS;
            *self = Self { counted_from: Some(now), commits: 0, was_busy };
        }
        self.was_busy
    }
}

/// One core is left to the store and the AI. An idle worker would only be woken to look for work.
pub(crate) fn runtime() -> io::Result<Runtime> {
    Builder::new_multi_thread().worker_threads(cores_but_one()).enable_all().build()
}

pub(crate) fn cores_but_one() -> usize {
    (std::thread::available_parallelism().map_or(1, NonZeroUsize::get) - 1).max(1)
}

pub(crate) fn note_commit() {
    NEW_COMMITS.fetch_add(1, Ordering::Relaxed);
}

/// Says whether commits come so fast that the AI should think briefly, and the store should gather them.
pub(crate) fn is_busy() -> bool {
    TRAFFIC.lock().is_busy(NEW_COMMITS.swap(0, Ordering::Relaxed), Instant::now())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_high_rate_of_commits_is_busy() {
        let (mut traffic, mut now) = (Traffic::new(), Instant::now());
        for (wait_ms, commits, is_busy) in
            [(0, 0, false), (200, 99, false), (200, 100, true), (199, 0, true), (5000, 150, false)]
        {
            now += Duration::from_millis(wait_ms);
            assert_eq!(traffic.is_busy(commits, now), is_busy, "{wait_ms} ms, {commits} commits");
        }
    }
}
