//! Scheduled copies of the SQLite database. The schedule follows from the copies' names, so it outlasts a restart.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, bail};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::clock::{date_of, now_unix_s};
use crate::config::Config;
use crate::limits::{BACKUP_RETRY_S, CLOCK_CHECK_S};
use crate::private::Draft;
use crate::store::{Copier, Health, Location};

#[derive(Debug)]
pub(crate) struct Backups {
    database: PathBuf,
    shelf: Shelf,
    period_s: u64,
}

impl Backups {
    /// Gives none if the flags ask for none.
    pub(crate) fn plan(config: &Config, location: &Location) -> anyhow::Result<Option<Self>> {
        let Some(folder) = &config.backups.backup_dir else { return Ok(None) };
        let database = match location {
            Location::File(path) => path.clone(),
            Location::Memory => {
                bail!("--backup-dir needs a SQLite file as --database, since :memory: keeps nothing")
            }
            Location::Postgres => bail!("--backup-dir is for SQLite; back PostgreSQL up with pg_dump"),
        };
        let shelf = Shelf {
            folder: std::path::absolute(folder)?,
            stem: database.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            kept: config.backups.kept(),
            born_unix_s: 0,
        };
        Ok(Some(Self { database, shelf, period_s: config.backups.period_s() }))
    }

    /// Joins the open database at once. The future makes the copies, and never ends.
    pub(crate) fn start(mut self, health: Arc<dyn Health>) -> anyhow::Result<impl Future<Output = ()>> {
        let copier = Copier::open(&self.database).context("cannot read the database for backups")?;
        // Not every file system knows.
        let born =
            fs::metadata(&self.database)?.created().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
        self.shelf.born_unix_s = born.map_or(0, |born| born.as_secs());
        Ok(self.run(Arc::new(Mutex::new(copier)), health))
    }

    async fn run(self, copier: Arc<Mutex<Copier>>, health: Arc<dyn Health>) {
        let shelf = self.shelf.clone();
        let newest = on_own_thread(move || Ok(shelf.newest_unix_s(now_unix_s()))).await;
        let mut last_unix_s = newest.ok().flatten().unwrap_or(0);
        loop {
            metrics::gauge!("carom_backup_timestamp_seconds").set(last_unix_s as f64);
            // A clock that has been put back makes a copy due too.
            while let Some(age_s) =
                now_unix_s().checked_sub(last_unix_s).filter(|age_s| *age_s < self.period_s)
            {
                tokio::time::sleep(Duration::from_secs(CLOCK_CHECK_S.min(self.period_s - age_s))).await;
            }
            let (shelf, copier, at_unix_s) = (self.shelf.clone(), copier.clone(), now_unix_s());
            let copying = async {
                // A file that has been overwritten must not push good copies out.
                health.check().await?;
                on_own_thread(move || shelf.add(&copier.lock(), at_unix_s)).await
            };
            match copying.await {
                Ok(file) => {
                    tracing::info!("backed up to {}", file.display());
                    metrics::counter!("carom_backups_total").increment(1);
                    last_unix_s = at_unix_s;
                }
                Err(error) => {
                    let wait = Duration::from_secs(self.period_s.min(BACKUP_RETRY_S));
                    tracing::error!(
                        "no backup could be written to {}: {error:#}. The earlier ones are kept, and the next try is in {}",
                        self.shelf.folder.display(),
                        humantime::format_duration(wait),
                    );
                    metrics::counter!("carom_backup_errors_total").increment(1);
                    tokio::time::sleep(wait).await;
                }
            }
        }
    }
}

/// Not one of tokio's, for which a stopping server would wait.
async fn on_own_thread<T: Send + 'static>(
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> anyhow::Result<T> {
    let (done, is_done) = oneshot::channel();
    std::thread::Builder::new().name("backup".to_owned()).spawn(move || drop(done.send(work())))?;
    is_done.await?
}

/// The copies of one database in a folder. It touches no file that it would not have named so itself.
#[derive(Debug, Clone)]
struct Shelf {
    folder: PathBuf,
    stem: String,
    kept: usize,
    /// When the database's file was made. Earlier copies may be all that is left of one that was lost.
    born_unix_s: u64,
}

impl Shelf {
    /// Such as `carom-2026-03-01T043000Z.db`. Windows allows no colon in a name.
    fn path(&self, unix_s: u64) -> PathBuf {
        self.folder.join(format!("{}-{}.db", self.stem, date_of(unix_s).replace(':', "")))
    }

    fn time_of(&self, file: &Path) -> Option<u64> {
        let stamp = file.file_stem()?.to_str()?.rsplit_once(&format!("{}-", self.stem))?.1;
        let date = format!("{}:{}:{}", stamp.get(..13)?, stamp.get(13..15)?, stamp.get(15..)?);
        let unix_s = humantime::parse_rfc3339(&date).ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs();
        (self.path(unix_s) == file).then_some(unix_s)
    }

    /// The newest first. Any that are dated after `now_unix_s` were made under a wrong clock, and are left out.
    fn times(&self, now_unix_s: u64) -> Vec<u64> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut times: Vec<_> = files.filter_map(|file| self.time_of(&file.path())).collect();
        times.retain(|unix_s| *unix_s <= now_unix_s);
        times.sort_unstable_by(|a, b| b.cmp(a));
        times
    }

    fn newest_unix_s(&self, now_unix_s: u64) -> Option<u64> {
        self.times(now_unix_s).first().copied()
    }

    /// Old copies go only when the new one is safe.
    fn add(&self, copier: &Copier, now_unix_s: u64) -> anyhow::Result<PathBuf> {
        let draft = Draft::begin(self.folder.join(format!("{}.partial", self.stem)))?;
        check_space(&self.folder, copier.copy_bytes()?)?;
        draft.fill_with(|file| copier.copy_into(file))??;
        draft.publish(&self.path(now_unix_s))?;
        let own = self.times(now_unix_s).into_iter().filter(|unix_s| *unix_s >= self.born_unix_s);
        for old in own.skip(self.kept).map(|unix_s| self.path(unix_s)) {
            if let Err(error) = fs::remove_file(&old) {
                tracing::warn!(%error, "the old backup {} could not be deleted", old.display());
            }
        }
        Ok(self.path(now_unix_s))
    }
}

/// The disk may be the database's own, where even a moment without space would refuse shots.
#[cfg(unix)]
fn check_space(folder: &Path, copy_bytes: u64) -> anyhow::Result<()> {
    let disk = rustix::fs::statvfs(folder)?;
    let free_bytes = disk.f_bavail.saturating_mul(disk.f_frsize);
    let needed_bytes = copy_bytes.saturating_add(crate::limits::BACKUP_SPARE_BYTES);
    anyhow::ensure!(
        free_bytes >= needed_bytes,
        "its disk has {} MiB free, and a copy is begun only with {} MiB",
        free_bytes >> 20,
        needed_bytes.div_ceil(1 << 20),
    );
    Ok(())
}

#[cfg(not(unix))]
fn check_space(_folder: &Path, _copy_bytes: u64) -> anyhow::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON_UNIX_S: u64 = 1_772_366_400;

    #[test]
    fn only_its_own_oldest_copies_are_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let others = [
            "carom-2020-01-01.db",
            "carom-2020-01-01T000000Z.db",
            "carom-2020-01-01T000000Z.db.gz",
            "carom-2099-01-01T000000Z.db",
            "carom-당구당구당구당구당구당구.db",
            "carom.db",
            "old-carom-2020-01-01T000000Z.db",
        ];
        others
            .iter()
            .chain(&["carom.partial"])
            .for_each(|name| fs::write(folder.path().join(name), "").unwrap());
        let copier = Copier::open(&folder.path().join("carom.db")).unwrap();
        let shelf = Shelf {
            folder: folder.path().into(),
            stem: "carom".to_owned(),
            kept: 2,
            born_unix_s: NOON_UNIX_S,
        };
        assert_eq!(shelf.newest_unix_s(NOON_UNIX_S), Some(1_577_836_800));
        for hour in 0..4 {
            shelf.add(&copier, NOON_UNIX_S + hour * 3_600).unwrap();
        }
        let files =
            fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        let (found, mut own): (Vec<_>, Vec<_>) = files.partition(|name| others.contains(&name.as_str()));
        own.sort();
        assert_eq!(found.len(), others.len());
        assert_eq!(own, ["carom-2026-03-01T140000Z.db", "carom-2026-03-01T150000Z.db"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_copy_that_would_fill_the_disk_is_not_begun() {
        let folder = tempfile::tempdir().unwrap();
        check_space(folder.path(), 1).unwrap();
        assert!(check_space(folder.path(), u64::MAX).unwrap_err().to_string().contains("MiB free"));
    }
}
