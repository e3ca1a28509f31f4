//! The default store: one SQLite file.

mod append;
mod connections;
mod copier;
mod directory;
mod file;
mod matches;
mod rooms;
mod rows;
mod tables;
#[cfg_attr(not(unix), path = "watch_elsewhere.rs")]
mod watch;
mod writer;

pub(super) use connections::SqliteStore;
pub(crate) use copier::Copier;
pub(super) use file::open as open_file;
pub(super) use tables::TablesInMemory;
