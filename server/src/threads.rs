//! Runs slow work away from the threads that carry messages.

use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::Semaphore;
use tokio::time::Instant;

/// Work that has waited this long for a thread is late.
const PATIENCE: Duration = Duration::from_millis(250);

/// A queue for one sort of work, so that a flood of it holds up no other sort. A room asks for one piece of
/// work at a time, so the queue is no longer than the list of rooms.
#[derive(Debug)]
pub(crate) struct Threads {
    free: Semaphore,
}

impl Threads {
    /// Leaves one core to the rooms.
    pub(crate) fn new() -> Self {
        Self { free: Semaphore::new(crate::pace::cores_but_one()) }
    }

    /// None if `work` panicked.
    pub(crate) async fn try_run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let _thread = self.free.acquire().await.ok()?;
        tokio::task::spawn_blocking(work).await.ok()
    }

    /// The same for work that can be cut short. It is told whether it is late, so that a long queue drains.
    pub(crate) async fn try_run_or_hurry<T: Send + 'static>(
        &self,
        work: impl FnOnce(bool) -> T + Send + 'static,
    ) -> Option<T> {
        let asked_at = Instant::now();
        self.try_run(move || work(asked_at.elapsed() >= PATIENCE)).await
    }

    /// Panics if `work` does. A runtime of one thread does the work itself, because that is the simulator's,
    /// where a second thread would keep a seed from repeating.
    pub(crate) async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        if Handle::current().runtime_flavor() == RuntimeFlavor::CurrentThread {
            let _thread = self.free.acquire().await;
            return work();
        }
        self.try_run(work).await.expect("a room's work does not panic")
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::SemaphorePermit;

    use super::*;

    impl Threads {
        /// Keeps all work waiting, as a flood would.
        pub(crate) async fn occupy(&self) -> SemaphorePermit<'_> {
            self.free.acquire_many(crate::pace::cores_but_one() as u32).await.unwrap()
        }
    }

    #[tokio::test(start_paused = true)]
    async fn only_work_that_has_waited_long_is_hurried() {
        let threads = Threads::new();
        for (wait, is_late) in [(Duration::ZERO, false), (PATIENCE / 2, false), (PATIENCE, true)] {
            let flood = threads.occupy().await;
            let ebb = async move {
                tokio::time::sleep(wait).await;
                drop(flood);
            };
            assert_eq!(tokio::join!(threads.try_run_or_hurry(|is_late| is_late), ebb).0, Some(is_late));
        }
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn work_leaves_the_worker_free() {
        let threads = Threads::new();
        let room =
            async move { (std::thread::current().id(), threads.run(|| std::thread::current().id()).await) };
        let (worker, other) = tokio::spawn(room).await.unwrap();
        assert_ne!(worker, other);
    }
}
