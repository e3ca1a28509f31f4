//! What the server keeps. There is a trait for each concern, and each backend implements them all. A store
//! knows rooms, numbers and bytes, and nothing of any game.

mod batch;
mod cluster;
mod directory;
mod error;
mod health;
mod json;
mod location;
mod matches;
pub(crate) mod membership;
mod memory;
mod postgres;
mod rooms;
mod sqlite;
mod tables;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail};
use carom_shared::room::{RecordId, RoomCode};
pub(crate) use cluster::{Cluster, Peer};
pub(crate) use directory::{Directory, Listing, RoomFilter};
pub(crate) use error::{AppendError, StoreError};
pub(crate) use health::Health;
pub(crate) use json::{from_json, to_json};
pub(crate) use location::{Location, data_folder, postgres_url};
pub(crate) use matches::{MatchResult, MatchStore, StoredMatch, Uncounted};
use memory::MemoryStore;
use postgres::PostgresStore;
pub(crate) use postgres::{Advertised, import};
pub(crate) use rooms::{Append, RoomStore, SeatToken, Snapshot, StoredRoom};
pub(crate) use sqlite::Copier;
use sqlite::SqliteStore;
pub(crate) use tables::{Statement, Tables, sql};

use crate::secret::SecretHash;

/// One backend, seen through each of its concerns. A part of the server takes only those that it needs.
#[derive(Debug, Clone)]
pub(crate) struct Stores {
    pub(crate) rooms: Arc<dyn RoomStore>,
    pub(crate) directory: Arc<dyn Directory>,
    pub(crate) matches: Arc<dyn MatchStore>,
    pub(crate) tables: Arc<dyn Tables>,
    pub(crate) health: Arc<dyn Health>,
    /// Present if other nodes share the backend.
    pub(crate) cluster: Option<Arc<dyn Cluster>>,
}

impl Stores {
    pub(crate) fn in_memory() -> Self {
        Self::of(MemoryStore::default(), None)
    }

    fn of(
        backend: impl RoomStore + Directory + MatchStore + Tables + Health + 'static,
        cluster: Option<Arc<dyn Cluster>>,
    ) -> Self {
        let backend = Arc::new(backend);
        Self {
            rooms: backend.clone(),
            directory: backend.clone(),
            matches: backend.clone(),
            tables: backend.clone(),
            health: backend,
            cluster,
        }
    }

    /// Tries each kind of read on keys that find next to nothing, so that a fault shows with no player about.
    pub(crate) async fn probe(&self) -> Result<(), StoreError> {
        let last_room = RoomCode::from_bits(u128::MAX);
        self.health.check().await?;
        self.rooms.load(last_room).await?;
        self.rooms.events_after(last_room, 0).await?;
        self.directory.room_of(SecretHash::of("")).await?;
        self.directory.rooms(RoomFilter::All, Some(last_room)).await?;
        self.matches.matches(true, Some(0)).await?;
        self.matches.find_match(RecordId::from_bits(0)).await?;
        self.matches.match_events(0, 0, 1).await.map(drop)
    }

    /// Deletes the rooms whose time is up at `now_unix_s`, and matches that ended before the other time.
    pub(crate) async fn sweep(&self, now_unix_s: u64, matches_before_unix_s: u64) -> Result<(), StoreError> {
        self.rooms.sweep_rooms(now_unix_s).await?;
        self.matches.sweep_matches(matches_before_unix_s).await
    }
}

/// Opens the store that `--database` names, or the default one.
pub(crate) async fn open(database: Option<&Path>, advertised: Advertised<'_>) -> anyhow::Result<Stores> {
    let Some(url) = database.and_then(postgres_url) else { return open_local(database) };
    // The URL is never quoted back, since it may hold a password.
    let store = PostgresStore::open(url, advertised).await.context("cannot use the PostgreSQL database")?;
    let membership = store.membership.clone();
    Ok(Stores::of(store, Some(membership)))
}

pub(crate) fn open_local(database: Option<&Path>) -> anyhow::Result<Stores> {
    let path = match Location::of(database)? {
        Location::File(path) => path,
        Location::Memory => {
            tracing::info!("rooms are kept in memory, and are lost when the server stops");
            return Ok(Stores::in_memory());
        }
        Location::Postgres => bail!("a PostgreSQL database is not local"),
    };
    let store =
        SqliteStore::open(&path).with_context(|| format!("cannot use the database {}", path.display()))?;
    tracing::info!("rooms are kept in {}", path.display());
    Ok(Stores::of(store, None))
}
