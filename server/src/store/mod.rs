//! Where events are kept. A store knows rooms, numbers and bytes, and nothing of any game.

mod memory;
mod postgres;
mod sqlite;

use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::protocol::{Code, MatchSummary, Refusal, RoomSummary};
use carom_shared::room::{PlayerId, RecordId, RoomCode};
use etcetera::BaseStrategy;
pub(crate) use memory::MemoryStore;
use postgres::PostgresStore;
pub(crate) use postgres::{Advertised, Cluster, Peer, import};
use sqlite::SqliteStore;

use crate::limits;
use crate::secret::SecretHash;

#[async_trait]
pub(crate) trait Store: Debug + Send + Sync {
    /// Present if other nodes share this store. A room must then be claimed before it is loaded.
    fn cluster(&self) -> Option<&Cluster> {
        None
    }

    /// All of it or none, and durable once this returns.
    async fn append(&self, append: Append) -> Result<(), AppendError>;

    async fn load(&self, room: RoomCode) -> Result<Option<StoredRoom>, StoreError>;

    /// Fewer than all if the earliest have been pruned.
    async fn events_after(&self, room: RoomCode, seq: u64) -> Result<Vec<Bytes>, StoreError>;

    /// Nobody has the room loaded any more, so its time to be kept begins.
    async fn release(&self, room: RoomCode) -> Result<(), StoreError>;

    /// Its finished matches stay.
    async fn delete_room(&self, room: RoomCode) -> Result<(), StoreError>;

    async fn room_of(&self, token: SecretHash) -> Result<Option<RoomCode>, StoreError>;

    /// A page, in the order of their codes.
    async fn rooms(
        &self,
        filter: RoomFilter,
        after: Option<RoomCode>,
    ) -> Result<Vec<RoomSummary>, StoreError>;

    /// A page, newest first, each with the number to pass as `before` for the next.
    async fn matches(
        &self,
        with_private: bool,
        before: Option<u64>,
    ) -> Result<Vec<(u64, MatchSummary)>, StoreError>;

    async fn record(&self, id: RecordId) -> Result<Option<(MatchSummary, Vec<Bytes>)>, StoreError>;

    /// False if there was none.
    async fn delete_match(&self, id: RecordId) -> Result<bool, StoreError>;

    /// Deletes the rooms whose time is up at `now_unix_s`, and matches that ended before the other time.
    async fn sweep(&self, now_unix_s: u64, matches_before_unix_s: u64) -> Result<(), StoreError>;
}

/// Opens the store that `--database` names, or the default one.
pub(crate) async fn open(
    database: Option<&Path>,
    advertised: Advertised<'_>,
) -> anyhow::Result<Arc<dyn Store>> {
    let Some(url) = database.and_then(postgres_url) else { return open_local(database) };
    // The URL is never quoted back, since it may hold a password.
    Ok(Arc::new(PostgresStore::open(url, advertised).await.context("cannot use the PostgreSQL database")?))
}

pub(crate) fn postgres_url(database: &Path) -> Option<&str> {
    database.to_str().filter(|url| url.starts_with("postgres://") || url.starts_with("postgresql://"))
}

pub(crate) fn open_local(database: Option<&Path>) -> anyhow::Result<Arc<dyn Store>> {
    let path = match database {
        Some(path) if path == Path::new(":memory:") => {
            tracing::info!("rooms are kept in memory, and are lost when the server stops");
            return Ok(Arc::new(MemoryStore::default()));
        }
        Some(path) => path.to_owned(),
        None => {
            let folders =
                etcetera::choose_base_strategy().context("there is no home folder; give --database")?;
            folders.data_dir().join("carom").join("carom.db")
        }
    };
    ensure!(
        !path.to_string_lossy().contains("://"),
        "--database takes the path of a SQLite file, a postgres:// URL, or :memory:"
    );
    let store =
        SqliteStore::open(&path).with_context(|| format!("cannot use the database {}", path.display()))?;
    tracing::info!("rooms are kept in {}", path.display());
    Ok(Arc::new(store))
}

/// One room's next events, and what follows from them.
#[derive(Debug, Clone)]
pub(crate) struct Append {
    pub(crate) room: RoomCode,
    /// One more than the last stored, or the append is a conflict. 1 makes the room.
    pub(crate) first_seq: u64,
    /// MessagePack, as broadcast.
    pub(crate) events: Vec<Bytes>,
    /// Present when the room is made or loaded, and whenever it may have changed.
    pub(crate) listing: Option<Box<Listing>>,
    pub(crate) snapshot: Option<Snapshot>,
    pub(crate) token: Option<SeatToken>,
    /// Players whose tokens are to be forgotten.
    pub(crate) left: Vec<PlayerId>,
    /// A match that the last of these events ends.
    pub(crate) finished: Option<Box<Finished>>,
}

/// What the store knows of a room without reading its events.
#[derive(Debug, Clone)]
pub(crate) struct Listing<Summary = RoomSummary> {
    pub(crate) summary: Summary,
    pub(crate) listed: bool,
    pub(crate) listed_when_idle: bool,
    /// The quick-match queue in which it has a free seat.
    pub(crate) queue: Option<String>,
    /// How long to keep it once released.
    pub(crate) keep_s: u64,
}

/// The room's state just before an append's first event.
#[derive(Debug, Clone)]
pub(crate) struct Snapshot {
    pub(crate) state: Bytes,
    /// Earlier events are no longer needed.
    pub(crate) keep_from_seq: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SeatToken {
    pub(crate) hash: SecretHash,
    /// None for whoever made the room without sitting down.
    pub(crate) player: Option<PlayerId>,
}

/// Its events are copied out of the room's, so that the record outlives the room.
#[derive(Debug, Clone)]
pub(crate) struct Finished {
    pub(crate) summary: MatchSummary,
    pub(crate) first_seq: u64,
    pub(crate) public: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct StoredRoom {
    pub(crate) kind: String,
    pub(crate) snapshot: Option<Bytes>,
    /// Those after the snapshot.
    pub(crate) events: Vec<Bytes>,
    pub(crate) tokens: Vec<SeatToken>,
}

#[derive(Debug, Clone)]
pub(crate) enum RoomFilter {
    All,
    Listed,
    Queue(String),
}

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
    fn conflict() -> Self {
        Self::InDoubt("its events are not at the expected number".to_owned())
    }
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub(crate) struct StoreError(pub(crate) String);

impl From<StoreError> for Refusal {
    /// The cause goes to the operator's log, not to the client.
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "the store failed");
        metrics::counter!("carom_store_errors_total").increment(1);
        Self::new(Code::UNAVAILABLE, "the server cannot use its database just now, so nothing was changed")
            .retry_after(limits::RETRY_MS)
    }
}

pub(crate) fn now_unix_s() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs())
}
