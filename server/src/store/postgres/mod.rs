//! The store that several nodes share.

mod append;
mod cluster;
mod database;
mod import;

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use anyhow::{Context, ensure};
use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::{MatchSummary, RoomSummary};
use carom_shared::room::{RecordId, RoomCode};
pub(crate) use cluster::{Cluster, Peer};
pub(crate) use import::import;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::postgres::{PgArguments, PgConnectOptions, PgRow};
use sqlx::query::{Query, QueryAs};
use sqlx::{AssertSqlSafe, FromRow, Postgres, query, query_as};
use tokio_util::sync::DropGuard;

use self::append::{Appender, Fenced};
use self::database::Database;
use super::{Append, AppendError, RoomFilter, SeatToken, Store, StoreError, StoredRoom, now_unix_s};
use crate::limits::PAGE_ITEMS;
use crate::secret::SecretHash;

/// Besides one for the lease and one for batches.
const CONNECTIONS: usize = 8;
/// A sweep's statement takes this many rows, so that it ends in time.
const SWEEP_ROWS: u64 = 200;

const URL_KEYS: [&str; 10] =
    ["host", "port", "dbname", "user", "password", "options", "sslmode", "sslrootcert", "sslcert", "sslkey"];

/// Where other nodes reach this one.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Advertised<'a> {
    At(&'a url::Url),
    Listening(SocketAddr),
}

#[derive(Debug)]
pub(crate) struct PostgresStore {
    database: Database,
    appender: Appender,
    cluster: Cluster,
    unreleased: Mutex<Vec<(RoomCode, i64)>>,
    _thread: DropGuard,
}

impl PostgresStore {
    pub(crate) async fn open(url: &str, advertised: Advertised<'_>) -> anyhow::Result<Self> {
        let options = options_of(url)?;
        database::connect_and_migrate(&options).await?;
        let own_url = match advertised {
            Advertised::At(url) => url.as_str().trim_end_matches('/').to_owned(),
            Advertised::Listening(address) => {
                let address = reachable(address, &options)
                    .context("cannot tell this node's address; give --advertise")?;
                format!("http://{address}")
            }
        };
        let (thread, guard) = database::start_thread()?;
        let [database, for_batches, for_lease] =
            [CONNECTIONS, 1, 1].map(|count| Database::new(&options, &thread, count));
        let cluster = Cluster::join(database.clone(), for_lease, own_url).await?;
        Ok(Self {
            appender: Appender::spawn(database.clone(), for_batches),
            database,
            cluster,
            unreleased: Mutex::default(),
            _thread: guard,
        })
    }

    async fn rows<T>(
        &self,
        statement: QueryAs<'static, Postgres, T, PgArguments>,
    ) -> Result<Vec<T>, StoreError>
    where
        T: for<'row> FromRow<'row, PgRow> + Send + Unpin + 'static,
    {
        self.database.ask(|connection| Box::pin(statement.fetch_all(connection))).await
    }

    /// One that fails is tried again by the next sweep, or the room would stay this node's and never expire.
    async fn release_at(&self, room: RoomCode, epoch: i64) -> Result<(), StoreError> {
        // Without a lease the room is free already, and a sweep will start its time.
        let Ok(node) = self.cluster.node() else { return Ok(()) };
        let statement =
            query(releasing("code = $2 AND epoch = $3 AND owner = $4")).bind(signed(now_unix_s()));
        let released = self.execute(statement.bind(room.to_string()).bind(epoch).bind(node)).await;
        released.map(drop).inspect_err(|_| self.unreleased.lock().push((room, epoch)))
    }

    /// Gives the number of rows changed.
    async fn execute(&self, statement: Query<'static, Postgres, PgArguments>) -> Result<u64, StoreError> {
        let done = self.database.ask(|connection| Box::pin(statement.execute(connection)));
        Ok(done.await?.rows_affected())
    }
}

fn options_of(url: &str) -> anyhow::Result<PgConnectOptions> {
    // sqlx would log an unknown one with its value, and go on without it.
    for (key, _) in url::Url::parse(url)?.query_pairs() {
        ensure!(
            URL_KEYS.contains(&&*key),
            "its URL has the unknown parameter {key:?}; known are {}",
            URL_KEYS.join(", ")
        );
    }
    let options: PgConnectOptions = url.parse()?;
    Ok(options.application_name("carom-server"))
}

/// A wildcard becomes the address of the interface that reaches the database.
fn reachable(mut listening: SocketAddr, database: &PgConnectOptions) -> std::io::Result<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return Ok(listening);
    }
    if database.get_socket().is_some() || database.get_host().starts_with('/') {
        return Ok((Ipv4Addr::LOCALHOST, listening.port()).into());
    }
    // Connecting a UDP socket only chooses a route, and sends nothing.
    let probe = UdpSocket::bind((listening.ip(), 0))?;
    probe.connect(&(database.get_host(), database.get_port()).to_socket_addrs()?.collect::<Vec<_>>()[..])?;
    listening.set_ip(probe.local_addr()?.ip().to_canonical());
    Ok(listening)
}

/// `$1` is the time, and `condition` chooses the rooms.
fn releasing(condition: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "WITH freed AS (UPDATE rooms SET owner = NULL WHERE {condition} RETURNING code)
         UPDATE listings SET expires_unix_s = coalesce(expires_unix_s, $1 + keep_s), listed = listed_when_idle, queue = NULL
         WHERE room IN (SELECT code FROM freed)"
    ))
}

#[async_trait]
impl Store for PostgresStore {
    fn cluster(&self) -> Option<&Cluster> {
        Some(&self.cluster)
    }

    async fn append(&self, append: Append) -> Result<(), AppendError> {
        let (node, epoch) = (self.cluster.node()?, self.cluster.epoch(append.room));
        self.appender.append(Fenced { append, node, epoch }).await
    }

    async fn load(&self, room: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        let sql = "
            SELECT kind, state,
                ARRAY(SELECT body FROM events WHERE room = $1 AND seq > coalesce(s.seq, 0) ORDER BY seq),
                ARRAY(SELECT (hash, player) FROM tokens WHERE room = $1)
            FROM listings LEFT JOIN snapshots s USING (room) WHERE room = $1";
        type Row = (String, Option<Vec<u8>>, Vec<Vec<u8>>, Vec<([u8; 32], Option<i64>)>);
        let found: Option<Row> = self.rows(query_as(sql).bind(room.to_string())).await?.pop();
        let token = |(hash, player): (_, Option<i64>)| SeatToken {
            hash: SecretHash(hash),
            player: player.map(|id| id as u32),
        };
        Ok(found.map(|(kind, snapshot, events, tokens)| StoredRoom {
            kind,
            snapshot: snapshot.map(Bytes::from),
            events: events.into_iter().map(Bytes::from).collect(),
            tokens: tokens.into_iter().map(token).collect(),
        }))
    }

    async fn events_after(&self, room: RoomCode, seq: u64) -> Result<Vec<Bytes>, StoreError> {
        let statement = query_as("SELECT body FROM events WHERE room = $1 AND seq > $2 ORDER BY seq");
        let rows: Vec<(Vec<u8>,)> = self.rows(statement.bind(room.to_string()).bind(signed(seq))).await?;
        Ok(rows.into_iter().map(|(body,)| body.into()).collect())
    }

    async fn release(&self, room: RoomCode) -> Result<(), StoreError> {
        self.release_at(room, self.cluster.forget(room)).await
    }

    async fn delete_room(&self, room: RoomCode) -> Result<(), StoreError> {
        self.execute(query("DELETE FROM rooms WHERE code = $1").bind(room.to_string())).await.map(drop)
    }

    async fn room_of(&self, token: SecretHash) -> Result<Option<RoomCode>, StoreError> {
        let found: Option<(String,)> =
            self.rows(query_as("SELECT room FROM tokens WHERE hash = $1").bind(token.0)).await?.pop();
        found.map(|(room,)| room.parse()).transpose().map_err(unreadable)
    }

    async fn rooms(
        &self,
        filter: RoomFilter,
        after: Option<RoomCode>,
    ) -> Result<Vec<RoomSummary>, StoreError> {
        let (condition, queue) = match filter {
            RoomFilter::All => ("$1 IS NULL", None),
            RoomFilter::Listed => ("$1 IS NULL AND listed", None),
            RoomFilter::Queue(queue) => ("queue = $1", Some(queue)),
        };
        let sql = format!(
            "SELECT summary FROM listings WHERE {condition} AND room > $2 ORDER BY room LIMIT {PAGE_ITEMS}"
        );
        let statement =
            query_as(AssertSqlSafe(sql)).bind(queue).bind(after.map(String::from).unwrap_or_default());
        self.rows::<(String,)>(statement).await?.iter().map(|(summary,)| read_json(summary)).collect()
    }

    async fn matches(
        &self,
        with_private: bool,
        before: Option<u64>,
    ) -> Result<Vec<(u64, MatchSummary)>, StoreError> {
        let condition = if with_private { "TRUE" } else { "public" };
        let sql = format!(
            "SELECT number, summary FROM matches WHERE {condition} AND number < $1 ORDER BY number DESC LIMIT {PAGE_ITEMS}"
        );
        let rows: Vec<(i64, String)> =
            self.rows(query_as(AssertSqlSafe(sql)).bind(before.map_or(i64::MAX, signed))).await?;
        rows.iter().map(|(number, summary)| Ok((number.unsigned_abs(), read_json(summary)?))).collect()
    }

    async fn record(&self, id: RecordId) -> Result<Option<(MatchSummary, Vec<Bytes>)>, StoreError> {
        let sql = "SELECT summary, ARRAY(SELECT body FROM match_events WHERE match_number = number ORDER BY seq) FROM matches WHERE record = $1";
        let found: Option<(String, Vec<Vec<u8>>)> =
            self.rows(query_as(sql).bind(id.to_string())).await?.pop();
        found
            .map(|(summary, events)| {
                Ok((read_json(&summary)?, events.into_iter().map(Bytes::from).collect()))
            })
            .transpose()
    }

    async fn delete_match(&self, id: RecordId) -> Result<bool, StoreError> {
        Ok(self.execute(query("DELETE FROM matches WHERE record = $1").bind(id.to_string())).await? > 0)
    }

    async fn sweep(&self, now_unix_s: u64, matches_before_unix_s: u64) -> Result<(), StoreError> {
        while let Some((room, epoch)) = { self.unreleased.lock().pop() } {
            self.release_at(room, epoch).await?;
        }
        let some = |rows: &str| format!("IN (SELECT {rows} LIMIT {SWEEP_ROWS} FOR UPDATE SKIP LOCKED)");
        let orphans = some(
            "code FROM rooms WHERE owner IS NOT NULL AND NOT EXISTS (SELECT FROM live_nodes WHERE id = owner)",
        );
        let expired =
            some("code FROM rooms JOIN listings ON room = code WHERE owner IS NULL AND expires_unix_s <= $1");
        let old = some("number FROM matches WHERE ended_unix_s < $1");
        for (sql, unix_s) in [
            (releasing(&format!("code {orphans}")).0, now_unix_s),
            (format!("DELETE FROM rooms WHERE code {expired}"), now_unix_s),
            (format!("DELETE FROM matches WHERE number {old}"), matches_before_unix_s),
        ] {
            while self.execute(query(AssertSqlSafe(sql.clone())).bind(signed(unix_s))).await? == SWEEP_ROWS {}
        }
        self.execute(query("DELETE FROM nodes WHERE lease_until < now()")).await.map(drop)
    }
}

fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

fn json(summary: &impl Serialize) -> String {
    serde_json::to_string(summary).expect("a summary is plain data with text keys")
}

fn read_json<T: DeserializeOwned>(summary: &str) -> Result<T, StoreError> {
    serde_json::from_str(summary).map_err(unreadable)
}

fn unreadable(error: impl std::fmt::Display) -> StoreError {
    StoreError(format!("a stored row cannot be read: {error}"))
}
