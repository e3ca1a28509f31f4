//! Ending a robot's run from outside.

use tokio::sync::watch;

/// Ends the runs of a [`Robot`](crate::Robot), from any thread. What it orders is never taken back.
#[derive(Debug, Clone)]
pub struct Stopper(watch::Sender<Order>);

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Order {
    Play,
    Finish,
    Stop,
}

impl Stopper {
    pub(super) fn new() -> Self {
        Self(watch::Sender::new(Order::Play))
    }

    /// No new match is begun, and the run ends well when those in play are over.
    pub fn finish(&self) {
        self.give(Order::Finish);
    }

    /// The run ends well within 2 s, without waiting for a thought. A room or a quick match is left, which
    /// resigns. A tournament's or a resident's seats are kept for their grace period, for the next run.
    pub fn stop(&self) {
        self.give(Order::Stop);
    }

    pub(super) fn is_finishing(&self) -> bool {
        *self.0.borrow() >= Order::Finish
    }

    pub(super) async fn finishing(&self) {
        self.until(Order::Finish).await;
    }

    /// None if the work was cut short.
    pub(super) async fn unless_finishing<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.unless(Order::Finish, work).await
    }

    pub(super) async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.unless(Order::Stop, work).await
    }

    async fn unless<T>(&self, order: Order, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.until(order) => None,
            done = work => Some(done),
        }
    }

    async fn until(&self, order: Order) {
        let _never_closed = self.0.subscribe().wait_for(|given| *given >= order).await.map(drop);
    }

    fn give(&self, order: Order) {
        self.0.send_modify(|given| *given = if order > *given { order } else { *given });
    }
}
