//! Noticing that the database's files were deleted, replaced or overwritten. SQLite would go on with what it
//! has open, and all that it then wrote would be lost at the next start.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::file::beside;
use crate::store::StoreError;

/// Where things lie in the headers, from <https://sqlite.org/walformat.html> and `fileformat2.html` beside it.
const DATABASE_HEADER_BYTES: usize = 100;
const WAL_HEADER_BYTES: usize = 32;
const WAL_PAGE_BYTES_AT: usize = 8;
const WAL_SALTS_AT: usize = 16;
const FRAME_HEADER_BYTES: u64 = 24;
const INDEX_HEADER_BYTES: usize = 136;
const INDEX_FRAMES_AT: usize = 16;
const INDEX_SALTS_AT: usize = 32;
const INDEX_CHECKPOINTED_AT: usize = 96;
const INDEX_CHECKPOINTING_AT: usize = 128;

/// It must outlive every connection, because closing a file drops all of the process's locks on it.
pub(super) struct Watch {
    database: Watched,
    wal: Watched,
    index: Watched,
    /// The database's header and length, and how far checkpoints had come by then. Only they may change it.
    seen: Option<(Head<DATABASE_HEADER_BYTES>, Checkpoints)>,
}

type Head<const BYTES: usize> = ([u8; BYTES], u64);
type Checkpoints = ([u8; 8], [u8; 4], [u8; 4]);

impl Watch {
    /// The database must be open already, so that all its files exist.
    pub(super) fn new(path: &Path) -> anyhow::Result<Self> {
        let mut watch = Self {
            database: Watched::open(path.to_owned())?,
            wal: Watched::open(beside(path, "-wal")?)?,
            index: Watched::open(beside(path, "-shm")?)?,
            seen: None,
        };
        watch.check_contents()?;
        Ok(watch)
    }

    pub(super) fn check(&mut self, writer: &Connection) -> Result<(), StoreError> {
        self.database.check_place()?;
        self.check_contents()?;
        self.wal.check_place().and_then(|()| self.index.check_place()).inspect_err(|_| {
            // The open log is still whole, so what was announced can be moved to where a restart will find it.
            writer.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").ok();
        })
    }

    /// A commit may end in a checkpoint, which would excuse any change to the database until the next check.
    pub(super) fn follow_commit(&mut self) -> Result<(), StoreError> {
        let checkpoints = checkpoints_in(&self.index.first_bytes()?);
        if self.seen.is_some_and(|seen| seen.1 == checkpoints) { Ok(()) } else { self.check_contents() }
    }

    /// Copying over a file leaves it in its place. SQLite's index tells that from another SQLite program's work.
    fn check_contents(&mut self) -> Result<(), StoreError> {
        let database = self.database.head()?;
        let index = self.index.first_bytes()?;
        let checkpoints @ (salts, ..) = checkpoints_in(&index);
        if self.seen.is_some_and(|seen| seen.0 != database && seen.1 == checkpoints) {
            return Err(self.database.fault("was overwritten"));
        }
        self.seen = Some((database, checkpoints));

        let (wal, wal_bytes) = self.wal.head::<WAL_HEADER_BYTES>()?;
        let frames = u64::from(u32::from_ne_bytes(field(&index, INDEX_FRAMES_AT)));
        let frame_bytes = FRAME_HEADER_BYTES + u64::from(u32::from_be_bytes(field(&wal, WAL_PAGE_BYTES_AT)));
        let is_whole =
            salts == field(&wal, WAL_SALTS_AT) && wal_bytes >= WAL_HEADER_BYTES as u64 + frames * frame_bytes;
        if frames == 0 || is_whole { Ok(()) } else { Err(self.wal.fault("was overwritten")) }
    }
}

fn checkpoints_in(index: &[u8; INDEX_HEADER_BYTES]) -> Checkpoints {
    (field(index, INDEX_SALTS_AT), field(index, INDEX_CHECKPOINTED_AT), field(index, INDEX_CHECKPOINTING_AT))
}

fn field<const BYTES: usize>(header: &[u8], at: usize) -> [u8; BYTES] {
    *header[at..].first_chunk().expect("the field lies within the header")
}

struct Watched {
    path: PathBuf,
    file: File,
    /// Its device and inode.
    identity: (u64, u64),
}

impl Watched {
    fn open(path: PathBuf) -> io::Result<Self> {
        let file = File::open(&path)?;
        let opened = file.metadata()?;
        Ok(Self { path, file, identity: (opened.dev(), opened.ino()) })
    }

    fn check_place(&self) -> Result<(), StoreError> {
        match fs::metadata(&self.path) {
            Ok(found) if (found.dev(), found.ino()) == self.identity => Ok(()),
            Ok(_) => Err(self.fault("was replaced")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(self.fault("was deleted or moved")),
            Err(error) => Err(self.unreadable(&error)),
        }
    }

    /// With zeros for any that the file lacks.
    fn first_bytes<const BYTES: usize>(&self) -> Result<[u8; BYTES], StoreError> {
        let mut bytes = [0; BYTES];
        self.file.read_at(&mut bytes, 0).map(|_| bytes).map_err(|error| self.unreadable(&error))
    }

    /// The first bytes, and the file's length.
    fn head<const BYTES: usize>(&self) -> Result<Head<BYTES>, StoreError> {
        let bytes = self.first_bytes()?;
        self.file.metadata().map(|found| (bytes, found.len())).map_err(|error| self.unreadable(&error))
    }

    fn fault(&self, what: &str) -> StoreError {
        let advice = "put it back, or stop the server and see \"Data\" in docs/hosting.md";
        StoreError(format!("{} {what} while the server ran; {advice}", self.name()))
    }

    fn unreadable(&self, error: &io::Error) -> StoreError {
        StoreError(format!("{} cannot be read: {error}", self.name()))
    }

    /// Without its folder, since anyone may read `/healthz`.
    fn name(&self) -> impl std::fmt::Display {
        self.path.file_name().unwrap_or_default().display()
    }
}
