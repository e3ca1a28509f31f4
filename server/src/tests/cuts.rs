//! Which ways through a simulated network are blocked. Each direction is blocked by itself.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    /// It stays the same when its server is started again.
    Machine(u32),
    Store,
}

#[derive(Debug, Default)]
pub(super) struct Cuts {
    blocked_until: Mutex<BTreeMap<(End, End), Instant>>,
    resets: Mutex<BTreeMap<(End, End), CancellationToken>>,
}

impl Cuts {
    pub(super) fn block(&self, from: End, to: End, until: Instant) {
        self.blocked_until.lock().entry((from, to)).and_modify(|it| *it = until.max(*it)).or_insert(until);
    }

    pub(super) fn are_parted(&self, one: End, other: End) -> bool {
        self.opens_at(one, other).or(self.opens_at(other, one)).is_some()
    }

    /// Waits for as long as the way is blocked.
    pub(super) async fn pass(&self, from: End, to: End) {
        while let Some(until) = self.opens_at(from, to) {
            sleep_until(until).await;
        }
    }

    /// False if the way is still blocked at the deadline.
    pub(super) async fn pass_by(&self, from: End, to: End, deadline: Instant) -> bool {
        while let Some(until) = self.opens_at(from, to) {
            sleep_until(until.min(deadline)).await;
            if until > deadline {
                return false;
            }
        }
        true
    }

    /// Breaks the connections that `from` has opened to `to`.
    pub(super) fn reset(&self, from: End, to: End) {
        self.resets.lock().remove(&(from, to)).unwrap_or_default().cancel();
    }

    pub(super) fn next_reset(&self, from: End, to: End) -> CancellationToken {
        self.resets.lock().entry((from, to)).or_default().clone()
    }

    fn opens_at(&self, from: End, to: End) -> Option<Instant> {
        self.blocked_until.lock().get(&(from, to)).copied().filter(|until| *until > Instant::now())
    }
}
