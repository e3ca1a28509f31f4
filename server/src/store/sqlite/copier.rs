//! Copying the database while it is in use.

use std::path::Path;

use anyhow::{Context, ensure};
use rusqlite::{Connection, OpenFlags};

use super::connections::open_reader;

/// A reader of its own. In write-ahead mode a reader holds up no commit, and sees the database at one moment.
#[derive(Debug)]
pub(crate) struct Copier(Connection);

impl Copier {
    /// The store must be open already.
    pub(crate) fn open(database: &Path) -> anyhow::Result<Self> {
        Ok(Self(open_reader(&std::path::absolute(database)?)?))
    }

    /// About how large a copy will be.
    pub(crate) fn copy_bytes(&self) -> rusqlite::Result<u64> {
        let pragma = |name: &str| self.0.pragma_query_value(None, name, |row| row.get::<_, u64>(0));
        Ok(pragma("page_count")?.saturating_sub(pragma("freelist_count")?) * pragma("page_size")?)
    }

    /// Fills the empty file at this absolute path, and reads all of it back.
    pub(crate) fn copy_into(&self, file: &Path) -> anyhow::Result<()> {
        let name = file.to_str().context("the folder's name is not Unicode")?;
        let copied = self.0.execute("VACUUM INTO ?", [name]);
        // SQLite leaves it behind when a write fails.
        std::fs::remove_file(format!("{name}-journal")).ok();
        copied?;
        check(file)
    }
}

fn check(file: &Path) -> anyhow::Result<()> {
    let copy = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let verdict: String = copy.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "the copy is damaged, and so the database may be: {verdict}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_whose_index_disagrees_with_its_table_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let database = folder.path().join("carom.db");
        let steps =
            "CREATE TABLE seats (a, b); CREATE INDEX by_a ON seats (a); INSERT INTO seats VALUES (1, 2);";
        Connection::open(&database).unwrap().execute_batch(steps).unwrap();
        Copier::open(&database).unwrap().copy_into(&folder.path().join("whole")).unwrap();

        let damage = "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '(a)', '(b)')";
        Connection::open(&database).unwrap().execute_batch(damage).unwrap();
        let copied = Copier::open(&database).unwrap().copy_into(&folder.path().join("damaged"));
        assert!(copied.unwrap_err().to_string().contains("missing from index"));
    }
}
