//! Starting a node's tasks. Tests run several nodes on one thread, and must know whose a task is to pause it.

#[cfg(not(test))]
pub(crate) use tokio::spawn;

#[cfg(test)]
pub(crate) use self::simulated::{Process, spawn};

#[cfg(test)]
mod simulated {
    use std::future::poll_fn;
    use std::pin::pin;
    use std::sync::Arc;
    use std::task::{Poll, Waker};

    use parking_lot::Mutex;
    use tokio::task::JoinHandle;

    tokio::task_local! {
        static CURRENT: Process;
    }

    /// The tasks of one node. While it is paused, it holds the wakers of those that would have run.
    #[derive(Debug, Clone, Default)]
    pub(crate) struct Process(Arc<Mutex<Option<Vec<Waker>>>>);

    impl Process {
        /// Whatever `work` spawns is this process's too.
        pub(crate) async fn run<T>(self, work: impl Future<Output = T>) -> T {
            let mut work = pin!(CURRENT.scope(self.clone(), work));
            poll_fn(|context| {
                if let Some(waiting) = &mut *self.0.lock() {
                    waiting.push(context.waker().clone());
                    return Poll::Pending;
                }
                work.as_mut().poll(context)
            })
            .await
        }

        /// As SIGSTOP does. False if it was paused already.
        pub(crate) fn pause(&self) -> bool {
            let mut waiting = self.0.lock();
            let was_running = waiting.is_none();
            waiting.get_or_insert_default();
            was_running
        }

        /// The caller wakes its tasks, in any order.
        pub(crate) fn resume(&self) -> Vec<Waker> {
            self.0.lock().take().unwrap_or_default()
        }
    }

    pub(crate) fn spawn<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        tokio::spawn(CURRENT.try_with(Process::clone).unwrap_or_default().run(Box::pin(work)))
    }
}
