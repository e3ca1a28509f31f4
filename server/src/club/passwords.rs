//! Hashing members' passwords, which is slow on purpose and so must never hold up a room.

use std::sync::Arc;

use argon2::{Algorithm, Argon2, Params, PasswordHasher, PasswordVerifier, Version};
use carom_shared::club::PASSWORD_CHARS;
use carom_shared::protocol::{Code, Password, Refusal};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use super::names::folded;
use crate::{limits, pace};

/// OWASP's parameters for Argon2id: 19 MiB, two passes and one lane. A stored hash names its own.
const MEMORY_KIB: u32 = 19 * 1024;
const PASSES: u32 = 2;

#[derive(Debug)]
pub(super) struct Hasher {
    threads: Arc<Semaphore>,
    queue: Arc<Semaphore>,
}

impl Hasher {
    pub(super) fn new() -> Self {
        let threads = pace::cores_but_one().min(limits::HASHING_THREADS);
        Self { threads: Semaphore::new(threads).into(), queue: Semaphore::new(limits::HASHING_QUEUE).into() }
    }

    /// Checks a password that `name` chooses, and hashes it.
    pub(super) async fn hash(&self, name: &str, password: &Password) -> Result<String, Refusal> {
        let password = normalised(password);
        let (fewest, most) = PASSWORD_CHARS.into_inner();
        if !PASSWORD_CHARS.contains(&password.chars().count()) {
            return Err(Refusal::new(
                Code::BAD_PASSWORD,
                format!("a password has {fewest} to {most} characters"),
            ));
        }
        if folded(&password) == folded(name) {
            return Err(Refusal::new(Code::BAD_PASSWORD, "a password must differ from the name"));
        }
        self.run(move || argon2().hash_password(password.as_bytes()).ok().map(|hash| hash.to_string())).await
    }

    /// So that a sign-in which would be turned away costs the database nothing.
    pub(super) fn check_has_room(&self) -> Result<(), Refusal> {
        if self.queue.available_permits() == 0 { Err(queue_full()) } else { Ok(()) }
    }

    /// With no hash it takes as long, so that the time tells nobody whether a name is a member's.
    pub(super) async fn verify(&self, password: &Password, hash: Option<String>) -> Result<bool, Refusal> {
        let password = normalised(password);
        self.run(move || match hash {
            Some(hash) => Some(argon2().verify_password(password.as_bytes(), hash.as_str()).is_ok()),
            None => argon2().hash_password(password.as_bytes()).ok().map(|_| false),
        })
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Option<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = self.queue.clone().try_acquire_owned().map_err(|_| queue_full())?;
        let thread = self.threads.clone().acquire_owned().await.expect("the semaphore is never closed");
        // The thread holds both, since it runs on if the client hangs up.
        let hashing = tokio::task::spawn_blocking(move || (work(), place, thread).0);
        hashing
            .await
            .ok()
            .flatten()
            .ok_or_else(|| Refusal::new(Code::UNAVAILABLE, "the password could not be hashed"))
    }
}

fn queue_full() -> Refusal {
    Refusal::new(Code::TOO_FAST, "too many people are signing in just now; wait a moment")
        .retry_after(2 * limits::RETRY_MS)
}

fn argon2() -> Argon2<'static> {
    let params = Params::new(MEMORY_KIB, PASSES, 1, None).expect("these are within Argon2's ranges");
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
}

/// Keyboards differ in whether they give a letter whole, in parts or at full width.
fn normalised(password: &Password) -> String {
    password.secret().nfkc().take(PASSWORD_CHARS.end() + 1).collect()
}
