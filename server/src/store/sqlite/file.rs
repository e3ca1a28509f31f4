//! Opening the database file: one server at a time, Carom's own, and brought up to this version.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure};
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite_migration::{M, Migrations};

use crate::clock::now_unix_s;
use crate::private;

/// Each is one format version. A released one is never edited.
const MIGRATIONS: &[M<'_>] =
    &[M::up(include_str!("1.sql")), M::up(include_str!("2.sql")), M::up(include_str!("3.sql"))];
/// "CRM1", in the file's header.
const APPLICATION_ID: i32 = 0x4352_4d31;
/// How long a commit waits for another program's lock.
const BUSY_TIME: Duration = Duration::from_millis(250);
/// A checkpoint holds up every shot. At SQLite's own 1,000 pages, more than one shot in a hundred meets one.
const CHECKPOINT_PAGES: i64 = 4_000;
/// For each connection. The system keeps the file's pages too, and a commit empties every reader's cache.
pub(super) const CACHE_KIB: i64 = 512;
pub(super) const CACHED_STATEMENTS: usize = 128;
/// Marks rooms as idle from the time `?1`.
pub(super) const RELEASE: &str = "UPDATE rooms SET expires_unix_s = ?1 + keep_s, listed = listed_when_idle, queue = NULL WHERE expires_unix_s IS NULL";

pub(in crate::store) struct Opened {
    pub(in crate::store) writer: Connection,
    pub(super) path: PathBuf,
    /// The system frees it when the process ends, however that happens.
    pub(super) lock: File,
}

pub(in crate::store) fn open(path: &Path) -> anyhow::Result<Opened> {
    // SQLite would read a name such as `file:x` as a URI.
    let path = std::path::absolute(path)?;
    ensure!(!path.is_dir(), "it is a folder; name a file in it");
    path.parent().map(fs::create_dir_all).transpose()?;
    // It will hold the hashes of passwords. SQLite gives its other files the same mode, and reports what is amiss.
    private::create_new(&path).ok();
    let mut writer = Connection::open(&path)?;
    // Before the first read, which would leave a -wal and a -shm file that cannot be written either.
    ensure!(
        !writer.is_readonly(rusqlite::MAIN_DB)?,
        "this user may not write to it; give it to the server's user with chown"
    );
    check_format(&writer)?;
    let lock = lock(&path)?;

    writer.busy_timeout(BUSY_TIME)?;
    writer.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    // Otherwise SQLite compiles some statements again for each new value, which every shot would pay for.
    writer.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    let journal: String = writer.pragma_update_and_check(None, "journal_mode", "wal", |row| row.get(0))?;
    ensure!(journal == "wal", "its file system does not allow write-ahead logging");
    // A commit is on the disk, not just in the system's cache, before it is announced.
    writer.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;")?;
    writer.pragma_update(None, "wal_autocheckpoint", CHECKPOINT_PAGES)?;
    writer.pragma_update(None, "cache_size", -CACHE_KIB)?;
    writer.pragma_update(None, "application_id", APPLICATION_ID)?;
    Migrations::from_slice(MIGRATIONS).to_latest(&mut writer)?;
    // Rooms that the last server had loaded are kept from now, so the outage costs them nothing.
    writer.execute(RELEASE, [now_unix_s()])?;
    Ok(Opened { writer, path, lock })
}

pub(super) fn open_in_memory() -> anyhow::Result<Connection> {
    let mut database = Connection::open_in_memory()?;
    database.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    database.execute_batch("PRAGMA foreign_keys = ON")?;
    Migrations::from_slice(MIGRATIONS).to_latest(&mut database)?;
    Ok(database)
}

fn check_format(database: &Connection) -> anyhow::Result<()> {
    let pragma = |name: &str| database.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_blank = pragma("schema_version")? == 0;
    ensure!(
        is_blank || pragma("application_id")? == APPLICATION_ID,
        "it is another program's SQLite database"
    );
    let (version, newest) = (pragma("user_version")?, MIGRATIONS.len());
    ensure!(
        version <= newest as i32,
        "it has format {version}, from a later version of Carom; this server reads up to {newest}"
    );
    Ok(())
}

/// On a file of its own, so that SQLite's locks stay free for a backup.
fn lock(path: &Path) -> anyhow::Result<File> {
    let file = File::create(beside(path, "-lock")?)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            bail!("another carom-server is using it; stop that one, or choose another --database")
        }
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// A file that goes with the database. As SQLite does, it follows links first.
pub(super) fn beside(path: &Path, suffix: &str) -> std::io::Result<PathBuf> {
    let mut name = path.canonicalize()?.into_os_string();
    name.push(suffix);
    Ok(name.into())
}
