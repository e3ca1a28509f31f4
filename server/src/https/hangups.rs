//! SIGHUP, by which an operator asks for a fresh certificate now.

use std::time::Duration;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

pub(super) struct Hangups(#[cfg(unix)] Signal);

impl Hangups {
    pub(super) fn listen() -> std::io::Result<Self> {
        Ok(Self(
            #[cfg(unix)]
            signal(SignalKind::hangup())?,
        ))
    }

    /// Waits that long, and says whether the signal cut the wait short.
    pub(super) async fn comes_within(&mut self, time: Duration) -> bool {
        #[cfg(unix)]
        let next = self.0.recv();
        #[cfg(not(unix))]
        let next = std::future::pending::<()>();
        tokio::time::timeout(time, next).await.is_ok()
    }
}
