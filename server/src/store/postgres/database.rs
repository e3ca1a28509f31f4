//! The connections to PostgreSQL, on a thread of their own so that a busy server cannot
//! hold up an answer or a lease.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection};
use tokio::runtime::{Builder, Handle};
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::session::Session;
use crate::store::{AppendError, StoreError};

/// For getting a connection, and again for an answer.
const WAIT_TIME: Duration = Duration::from_secs(3);
/// A connection that has been idle for longer is pinged first, since a restart may have broken it.
const TRUSTED_TIME: Duration = Duration::from_millis(100);
const UNIQUE_VIOLATION: &str = "23505";
/// A wait for a lock or a whole statement ran out of time, and was rolled back.
const TIME_OUTS: [&str; 2] = ["55P03", "57014"];

type Work = Box<dyn FnOnce(&mut PgConnection) -> BoxFuture<'_, sqlx::Result<()>> + Send>;

#[derive(Clone)]
pub(super) struct Database {
    pool: Arc<Pool>,
    pub(super) thread: Handle,
}

/// sqlx's own pool pings every connection that comes back, with no time limit, so one that has gone
/// silent would keep its place for ever.
struct Pool {
    options: PgConnectOptions,
    places: Semaphore,
    idle: Mutex<Vec<(Session, Instant)>>,
    /// The backends of sessions that were dropped in the middle of a statement.
    abandoned: Mutex<Vec<i32>>,
}

/// The thread runs until the guard is dropped.
pub(super) fn start_thread() -> std::io::Result<(Handle, DropGuard)> {
    let (runtime, stop) = (Builder::new_current_thread().enable_all().build()?, CancellationToken::new());
    let started = (runtime.handle().clone(), stop.clone().drop_guard());
    std::thread::Builder::new()
        .name("postgres".to_owned())
        .spawn(move || runtime.block_on(stop.cancelled()))?;
    Ok(started)
}

impl Database {
    pub(super) fn new(options: &PgConnectOptions, thread: &Handle, connections: usize) -> Self {
        let pool = Pool {
            options: options.clone(),
            places: Semaphore::new(connections),
            idle: Mutex::default(),
            abandoned: Mutex::default(),
        };
        Self { pool: Arc::new(pool), thread: thread.clone() }
    }

    /// Tells a write that certainly failed from one whose outcome is unknown. It runs to its end even if
    /// the caller stops waiting.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut PgConnection) -> BoxFuture<'_, sqlx::Result<T>> + Send + 'static,
    ) -> Result<T, AppendError> {
        let (found, has_found) = oneshot::channel();
        let work: Work = Box::new(|connection| {
            let working = work(connection);
            Box::pin(async { working.await.map(|value| drop(found.send(value))) })
        });
        self.run(work).await?;
        has_found.await.map_err(|error| AppendError::InDoubt(error.to_string()))
    }

    /// Not generic, so that it is compiled once and not for each statement.
    async fn run(&self, work: Work) -> Result<(), AppendError> {
        let pool = self.pool.clone();
        let working = self.thread.spawn(async move {
            let taken = timeout(WAIT_TIME, pool.take()).await.unwrap_or(Err(sqlx::Error::PoolTimedOut));
            let (_place, mut session) =
                taken.map_err(|error| StoreError(format!("no connection: {error}")))?;
            let Ok(done) = timeout(WAIT_TIME, work(&mut session.connection)).await else {
                pool.abandoned.lock().push(session.backend);
                return Err(AppendError::InDoubt("the database did not answer in time".to_owned()));
            };
            let has_timed_out = done.as_ref().is_err_and(is_time_out);
            let done = done.map_err(classify);
            if has_timed_out || matches!(done, Ok(()) | Err(AppendError::TokenInUse)) {
                pool.idle.lock().push((session, Instant::now()));
            }
            done
        });
        working.await.map_err(|error| AppendError::InDoubt(error.to_string()))?
    }

    /// For reads, and for writes that may safely be repeated.
    pub(super) async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut PgConnection) -> BoxFuture<'_, sqlx::Result<T>> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.write(work).await.map_err(|error| match error {
            AppendError::InDoubt(cause) => StoreError(cause),
            error => StoreError(error.to_string()),
        })
    }
}

/// Blank, since the options hold a password.
impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Database(..)")
    }
}

impl Pool {
    async fn take(&self) -> sqlx::Result<(SemaphorePermit<'_>, Session)> {
        let place = self.places.acquire().await.map_err(|_| sqlx::Error::PoolClosed)?;
        let idle = self.idle.lock().pop();
        if let Some((mut session, since)) = idle {
            if since.elapsed() < TRUSTED_TIME
                || matches!(timeout(WAIT_TIME / 3, session.connection.ping()).await, Ok(Ok(())))
            {
                return Ok((place, session));
            }
            // What broke one has broken the older ones.
            self.idle.lock().clear();
        }
        let mut session = Session::open(&self.options).await?;
        let abandoned = std::mem::take(&mut *self.abandoned.lock());
        if !abandoned.is_empty() {
            session.end_backends(&abandoned).await?;
        }
        Ok((place, session))
    }
}

fn is_time_out(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| TIME_OUTS.contains(&&*code))
}

pub(super) fn classify(error: sqlx::Error) -> AppendError {
    let constraint = error.as_database_error().and_then(|error| error.constraint());
    match error.as_database_error().and_then(|error| error.code()).as_deref() {
        Some("CR001") => AppendError::conflict(),
        Some("CR002") => AppendError::TokenInUse,
        Some(UNIQUE_VIOLATION) if constraint == Some("tokens_pkey") => AppendError::TokenInUse,
        // The rest of classes 08 and 57 are a broken connection and a shutdown, which may come after the commit.
        Some(code) if is_time_out(&error) || !(code.starts_with("08") || code.starts_with("57")) => {
            StoreError(error.to_string()).into()
        }
        _ => AppendError::InDoubt(error.to_string()),
    }
}
