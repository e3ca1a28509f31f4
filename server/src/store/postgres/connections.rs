//! A node's connections to PostgreSQL, each with its job.

use std::sync::Arc;

use carom_shared::room::RoomCode;
use parking_lot::Mutex;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::{Query, QueryAs};
use sqlx::{AssertSqlSafe, FromRow, Postgres, query};
use tokio_util::sync::DropGuard;

use super::address::{Advertised, options_of};
use super::append::Appender;
use super::database::{self, Database};
use super::membership::Membership;
use super::rows::signed;
use crate::store::StoreError;

/// Besides one for the lease and one for batches.
const CONNECTIONS: usize = 8;
/// A sweep's statement takes this many rows, so that it ends in time.
const SWEEP_ROWS: u64 = 200;

#[derive(Debug)]
pub(crate) struct PostgresStore {
    database: Database,
    pub(super) appender: Appender,
    pub(in crate::store) membership: Arc<Membership>,
    /// Rooms, with their epochs, that could not be marked as idle.
    pub(super) unreleased: Mutex<Vec<(RoomCode, i64)>>,
    _thread: DropGuard,
}

impl PostgresStore {
    pub(crate) async fn open(url: &str, advertised: Advertised<'_>) -> anyhow::Result<Self> {
        let options = options_of(url)?;
        database::connect_and_migrate(&options).await?;
        let own_url = advertised.url(&options)?;
        let (thread, guard) = database::start_thread()?;
        let [database, for_batches, for_lease] =
            [CONNECTIONS, 1, 1].map(|count| Database::new(&options, &thread, count));
        let membership = Arc::new(Membership::join(database.clone(), for_lease, own_url).await?);
        Ok(Self {
            appender: Appender::spawn(database.clone(), for_batches),
            database,
            membership,
            unreleased: Mutex::default(),
            _thread: guard,
        })
    }

    pub(super) async fn rows<T>(
        &self,
        statement: QueryAs<'static, Postgres, T, PgArguments>,
    ) -> Result<Vec<T>, StoreError>
    where
        T: for<'row> FromRow<'row, PgRow> + Send + Unpin + 'static,
    {
        self.database.ask(|connection| Box::pin(statement.fetch_all(connection))).await
    }

    /// Gives the number of rows changed.
    pub(super) async fn execute(
        &self,
        statement: Query<'static, Postgres, PgArguments>,
    ) -> Result<u64, StoreError> {
        let done = self.database.ask(|connection| Box::pin(statement.execute(connection)));
        Ok(done.await?.rows_affected())
    }

    /// Repeats a statement that takes [`some`] rows, until none are left. `$1` is `unix_s`.
    pub(super) async fn sweep(&self, sql: &str, unix_s: u64) -> Result<(), StoreError> {
        while self.execute(query(AssertSqlSafe(sql)).bind(signed(unix_s))).await? == SWEEP_ROWS {}
        Ok(())
    }
}

/// A condition for as many of `rows` as one statement of a sweep takes.
pub(super) fn some(rows: &str) -> String {
    format!("IN (SELECT {rows} LIMIT {SWEEP_ROWS} FOR UPDATE SKIP LOCKED)")
}
