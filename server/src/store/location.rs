//! What `--database` names.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use etcetera::BaseStrategy;

#[derive(Debug)]
pub(crate) enum Location {
    Memory,
    File(PathBuf),
    Postgres,
}

impl Location {
    pub(crate) fn of(database: Option<&Path>) -> anyhow::Result<Self> {
        let path = match database {
            Some(path) if path == Path::new(":memory:") => return Ok(Self::Memory),
            Some(path) if postgres_url(path).is_some() => return Ok(Self::Postgres),
            Some(path) => path.to_owned(),
            None => data_folder().context("there is no home folder; give --database")?.join("carom.db"),
        };
        // Another kind of connection string may hold a password, which must not become a file's name.
        let text = path.to_string_lossy().to_lowercase();
        ensure!(
            !["://", "host=", "dbname=", "password="].iter().any(|mark| text.contains(mark)),
            "--database takes the path of a SQLite file, a postgres:// URL, or :memory:"
        );
        Ok(Self::File(path))
    }
}

pub(crate) fn postgres_url(database: &Path) -> Option<&str> {
    database.to_str().filter(|url| url.starts_with("postgres://") || url.starts_with("postgresql://"))
}

/// Carom's own folder among the user's data.
pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join("carom"))
}
