//! Runs the AI away from the threads that carry messages.

use tokio::sync::Semaphore;

/// A room asks for one thought at a time, so the queue is no longer than the list of rooms.
#[derive(Debug)]
pub(crate) struct AiPool {
    threads: Semaphore,
}

impl AiPool {
    /// Leaves one core to the rooms.
    pub(crate) fn new() -> Self {
        Self { threads: Semaphore::new(crate::pace::cores_but_one()) }
    }

    /// None if `work` panicked.
    pub(crate) async fn think<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let _thread = self.threads.acquire().await.ok()?;
        tokio::task::spawn_blocking(work).await.ok()
    }
}
