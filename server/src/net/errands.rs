//! The work behind lists, records and schemas, which must never hold up a room or a hello.

use std::sync::Arc;

use axum::Json;
use axum::response::{IntoResponse, Response};
use carom_shared::protocol::{Code, Refusal};
use serde::Serialize;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::failure::Failure;
use crate::{limits, pace};

/// Runs a few short errands at a time, in the order of their coming, away from the threads that carry messages.
/// An errand never waits for a client, so a client that stalls holds no place.
#[derive(Debug)]
pub(super) struct Errands(Arc<Semaphore>);

impl Errands {
    pub(super) fn new() -> Self {
        Self(Arc::new(Semaphore::new(pace::cores_but_one().min(limits::ERRANDS))))
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        errand: impl Future<Output = Result<T, Failure>> + Send + 'static,
    ) -> Result<T, Failure> {
        let place = self.0.clone().acquire_owned().await.expect("the semaphore is never closed");
        // The thread holds the place, since it runs on if the client hangs up.
        let running = tokio::task::spawn_blocking(move || {
            let _place = place;
            Handle::current().block_on(errand)
        });
        running.await.map_err(|_| Refusal::new(Code::UNAVAILABLE, "the server could not make that answer"))?
    }

    /// The same for an answer in JSON, which is also encoded there.
    pub(super) async fn answer<T: Serialize>(
        &self,
        asking: impl Future<Output = Result<T, Refusal>> + Send + 'static,
    ) -> Result<Response, Failure> {
        self.run(async move { Ok(Json(asking.await?).into_response()) }).await
    }
}
