//! A node's connections to PostgreSQL, each with its job.

use std::sync::Arc;

use async_trait::async_trait;
use carom_shared::room::RoomCode;
use parking_lot::Mutex;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::{Query, QueryAs};
use sqlx::{AssertSqlSafe, Connection, FromRow, Postgres, query};
use tokio_util::sync::DropGuard;

use super::address::Advertised;
use super::append::Appender;
use super::contact::connect_and_migrate;
use super::database::{self, Database};
use super::questions::Questions;
use super::reading::{self, Events, WholeRoom};
use super::roster::PostgresRoster;
use super::rows::signed;
use super::settings::Settings;
use crate::store::membership::Membership;
use crate::store::{Health, StoreError};

/// With the club's, one for the lease and one for batches, these make the ten that hosts have allowed for.
const CONNECTIONS: usize = 5;
/// Of their own, so that no crowd of sign-ins can keep a room from loading.
const CLUB_CONNECTIONS: usize = 3;
/// A sweep's statement takes this many rooms or matches, so that it ends in time even if all are long.
const SWEEP_ROWS: u64 = 8;

#[derive(Debug)]
pub(crate) struct PostgresStore {
    database: Database,
    pub(super) for_club: Database,
    pub(super) appender: Appender,
    pub(super) whole_rooms: Arc<Questions<String, WholeRoom>>,
    pub(super) later_events: Arc<Questions<(String, i64), Events>>,
    pub(in crate::store) membership: Arc<Membership>,
    /// Rooms, with their epochs, that could not be marked as idle.
    pub(super) unreleased: Mutex<Vec<(RoomCode, i64)>>,
    _thread: DropGuard,
}

impl PostgresStore {
    pub(crate) async fn open(url: &str, advertised: Advertised<'_>) -> anyhow::Result<Self> {
        let settings = Settings::read(url)?;
        connect_and_migrate(&settings).await?.close().await?;
        let options = settings.options;
        let own_url = advertised.url(&options)?;
        let (thread, guard) = database::start_thread()?;
        let [database, for_club, for_batches, for_lease] =
            [CONNECTIONS, CLUB_CONNECTIONS, 1, 1].map(|count| Database::new(&options, &thread, count));
        let roster = PostgresRoster::new(database.clone(), for_lease);
        let membership = Arc::new(Membership::new(Box::new(roster), own_url));
        membership.register().await?;
        Ok(Self {
            appender: Appender::spawn(database.clone(), for_batches),
            whole_rooms: Questions::new(&database, reading::whole_rooms),
            later_events: Questions::new(&database, reading::events_after),
            database,
            for_club,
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

#[async_trait]
impl Health for PostgresStore {
    /// It needs the locks and the rights of an append, and writes nothing.
    async fn check(&self) -> Result<(), StoreError> {
        let sql = "
            WITH fenced AS (UPDATE rooms SET seq = seq WHERE false)
            INSERT INTO events SELECT * FROM events WHERE false";
        self.execute(query(sql)).await.map(drop)
    }
}

/// A condition for as many of `rows` as one statement of a sweep takes.
pub(super) fn some(rows: &str) -> String {
    format!("IN (SELECT {rows} LIMIT {SWEEP_ROWS} FOR UPDATE SKIP LOCKED)")
}
