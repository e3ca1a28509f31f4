//! The connections to PostgreSQL, on a thread of their own so that neither a busy server nor its rounds
//! can hold up an answer or a lease.

use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection as _, PgConnection, PgPool, Postgres, SqlStr};
use tokio::runtime::{Builder, Handle};
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::pace;
use crate::store::{AppendError, StoreError};

/// Each is one format version. A released one is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("1.sql")];
/// For getting a connection, and again for an answer.
const WAIT_TIME: Duration = Duration::from_secs(3);
const TRUSTED_TIME: Duration = Duration::from_millis(100);
const FIRST_CONTACT_TIME: Duration = Duration::from_secs(10);

pub(super) type Connection = PoolConnection<Postgres>;

#[derive(Debug, Clone)]
pub(super) struct Database {
    pool: PgPool,
    pub(super) thread: Handle,
}

/// Nodes that start together take turns here, under an advisory lock.
pub(super) async fn connect_and_migrate(options: &PgConnectOptions) -> anyhow::Result<PgConnection> {
    let mut connection =
        timeout(FIRST_CONTACT_TIME, options.connect()).await.context("it does not answer")??;
    let migration = |(sql, version): (&'static str, i64)| {
        Migration::new(version, "carom".into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    let mut migrator = Migrator::with_migrations(MIGRATIONS.into_iter().zip(1..).map(migration).collect());
    match migrator.dangerous_set_table_name("carom_formats").run(&mut connection).await {
        Err(MigrateError::VersionMissing(version)) => {
            bail!(
                "it has format {version}, from a later version of Carom; this server reads up to {}",
                MIGRATIONS.len()
            )
        }
        migrated => Ok(migrated.map(|()| connection)?),
    }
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
    pub(super) fn new(options: &PgConnectOptions, thread: &Handle, connections: u32) -> Self {
        let _inside = thread.enter();
        let pool = PgPoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(WAIT_TIME)
            // A ping finds a connection that a restart has broken. One in constant use is spared it.
            .test_before_acquire(false)
            .before_acquire(|connection, usage| {
                Box::pin(async move {
                    if usage.idle_for > TRUSTED_TIME {
                        connection.ping().await.map(|()| true)
                    } else {
                        Ok(true)
                    }
                })
            });
        Self { pool: pool.connect_lazy_with(options.clone()), thread: thread.clone() }
    }

    /// Tells a write that certainly failed from one whose outcome is unknown.
    pub(super) async fn write<T: Send + 'static, F: Future<Output = sqlx::Result<T>> + Send>(
        &self,
        work: impl FnOnce(Connection) -> F + Send + 'static,
    ) -> Result<T, AppendError> {
        let pool = self.pool.clone();
        let working = self.thread.spawn(async move {
            let connection =
                pool.acquire().await.map_err(|error| StoreError(format!("no connection: {error}")))?;
            let done = timeout(WAIT_TIME, work(connection)).await;
            pace::wake_for_answers();
            done.map_err(|_| AppendError::InDoubt("the database did not answer in time".to_owned()))?
                .map_err(classify)
        });
        working.await.map_err(|error| AppendError::InDoubt(error.to_string()))?
    }

    /// For reads, and for writes that may safely be repeated.
    pub(super) async fn ask<T: Send + 'static, F: Future<Output = sqlx::Result<T>> + Send>(
        &self,
        work: impl FnOnce(Connection) -> F + Send + 'static,
    ) -> Result<T, StoreError> {
        self.write(work).await.map_err(|error| match error {
            AppendError::InDoubt(cause) => StoreError(cause),
            error => StoreError(error.to_string()),
        })
    }
}

fn classify(error: sqlx::Error) -> AppendError {
    match error.as_database_error().and_then(|error| error.code()).as_deref() {
        Some("CR001") => AppendError::conflict(),
        Some("CR002") => AppendError::TokenInUse,
        // Classes 08 and 57 are a broken connection and a shutdown, which may come after the commit.
        Some(code) if !code.starts_with("08") && !code.starts_with("57") => {
            StoreError(error.to_string()).into()
        }
        _ => AppendError::InDoubt(error.to_string()),
    }
}
