//! How a store fails.

use carom_shared::protocol::{Code, Refusal};

use crate::limits;

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum AppendError {
    #[error("the token belongs to another room")]
    TokenInUse,
    /// Nothing was written.
    #[error(transparent)]
    Failed(#[from] StoreError),
    /// The room's copy in memory can no longer be trusted, and must be loaded again.
    #[error("the stored room may differ from the loaded one: {0}")]
    InDoubt(String),
}

impl AppendError {
    pub(super) fn conflict() -> Self {
        Self::InDoubt("its events are not at the expected number".to_owned())
    }
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub(crate) struct StoreError(pub(crate) String);

impl StoreError {
    pub(crate) fn unreadable(cause: impl std::fmt::Display) -> Self {
        Self(format!("a stored row cannot be read: {cause}"))
    }
}

impl From<StoreError> for Refusal {
    /// The cause goes to the operator's log, not to the client.
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "the store failed");
        metrics::counter!("carom_store_errors_total").increment(1);
        Self::new(Code::UNAVAILABLE, "the server cannot use its database just now, so nothing was changed")
            .retry_after(limits::RETRY_MS)
    }
}
