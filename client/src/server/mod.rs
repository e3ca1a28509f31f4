//! A server, and how to talk to it.

mod address;
mod dial;
mod http;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use carom_shared::club::Key;
use carom_shared::protocol::{Encoding, Password, SOCKET_PATH};
use carom_shared::room::{RoomCode, Token};
use tokio::time::{Instant, sleep};

use crate::Error;
use crate::backoff::Backoff;
use address::Address;
pub use address::AddressError;
pub(crate) use dial::Stream;
pub(crate) use http::Body;

/// Longer than a seat's grace period.
const PATIENCE: Duration = Duration::from_secs(90);

/// Parsed from an `http`, `https`, `ws` or `wss` address. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Server {
    address: Arc<Address>,
    pub(crate) password: Option<Password>,
    pub(crate) key: Option<Key>,
    pub(crate) identity: Option<Token>,
    pub(crate) encoding: Encoding,
    pub(crate) patience: Duration,
    /// Until the server has answered once, a failure most likely means a wrong address.
    has_answered: Arc<AtomicBool>,
}

impl Server {
    /// For a server that keeps strangers out.
    pub fn with_password(self, password: impl Into<Password>) -> Self {
        Self { password: Some(password.into()), ..self }
    }

    /// Acts as the member who has this key, which also stands for the password. A wrong or ended key is a
    /// final error, and so is a server that ignores it. The key goes to this address alone, since no redirect
    /// is followed. Do not give it to a server that someone else's link names.
    pub fn with_key(self, key: impl Into<Key>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Whether it was given a member's key.
    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// A secret that the program keeps from run to run, so that a room which has removed it can keep it out.
    pub fn with_identity(self, identity: Token) -> Self {
        Self { identity: Some(identity), ..self }
    }

    /// MessagePack by default.
    pub fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// How long to keep trying through an outage; 90 s by default.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub(crate) fn room_link(&self, room: RoomCode) -> String {
        format!("{self}/r/{room}")
    }

    pub(crate) fn socket_url(&self, route: Option<u32>) -> String {
        self.address.url("ws")
            + SOCKET_PATH
            + &route.map(|route| format!("?route={route}")).unwrap_or_default()
    }

    pub(crate) fn note_answer(&self) {
        self.has_answered.store(true, Ordering::Relaxed);
    }

    pub(crate) fn unreachable(&self, cause: impl ToString) -> Error {
        Error::Unreachable { address: self.to_string(), cause: cause.to_string() }
    }

    /// Repeats `attempt` through an outage, which may have begun already with `failure`.
    pub(crate) async fn persist<T, F: Future<Output = Result<T, Error>>>(
        &self,
        mut failure: Option<Error>,
        attempt: impl Fn() -> F,
    ) -> Result<T, Error> {
        let (began, mut backoff) = (Instant::now(), Backoff::new(self.patience));
        let mut is_reported = false;
        loop {
            if let Some(failure) = failure {
                let cause = failure.to_string();
                let wait = backoff.wait_after(failure, began.elapsed())?;
                if !std::mem::replace(&mut is_reported, true) {
                    tracing::warn!("{cause}; trying again");
                }
                sleep(wait).await;
            }
            // Boxed, so that a connected client does not carry the room that connecting needs.
            failure = match Box::pin(attempt()).await {
                Err(failure) if self.has_answered.load(Ordering::Relaxed) => Some(failure),
                result => return result,
            };
        }
    }
}

impl FromStr for Server {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        Ok(Self {
            address: Arc::new(text.parse()?),
            password: None,
            key: None,
            identity: None,
            encoding: Encoding::default(),
            patience: PATIENCE,
            has_answered: Arc::default(),
        })
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.address.url("http"))
    }
}
