//! The flags of scheduled backups.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

const DEFAULT_PERIOD_S: u64 = 24 * 60 * 60;
const DEFAULT_KEPT: u32 = 7;

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Backups")]
pub(crate) struct BackupFlags {
    /// Writes checked copies of the SQLite database to this folder
    #[arg(long, env = "CAROM_BACKUP_DIR", value_name = "DIR")]
    pub(crate) backup_dir: Option<PathBuf>,

    /// The time between two copies, such as 30m or 6h [default: 24h]
    #[arg(long, env = "CAROM_BACKUP_EVERY", value_name = "TIME", value_parser = period)]
    backup_every: Option<Duration>,

    /// How many copies to keep [default: 7]
    #[arg(long, env = "CAROM_BACKUP_KEEP", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    backup_keep: Option<u32>,
}

impl BackupFlags {
    pub(crate) fn period_s(&self) -> u64 {
        self.backup_every.map_or(DEFAULT_PERIOD_S, |period| period.as_secs())
    }

    pub(crate) fn kept(&self) -> usize {
        self.backup_keep.unwrap_or(DEFAULT_KEPT) as usize
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        if self.backup_dir.is_none() && (self.backup_every.is_some() || self.backup_keep.is_some()) {
            return Err(
                "--backup-every and --backup-keep need --backup-dir, without which no backup is made",
            );
        }
        Ok(())
    }
}

/// The limit of four weeks catches `30M`, which humantime reads as months.
fn period(text: &str) -> Result<Duration, &'static str> {
    let is_allowed = |period: &Duration| (1..=28 * DEFAULT_PERIOD_S).contains(&period.as_secs());
    let period = humantime::parse_duration(text).ok().filter(is_allowed);
    period.ok_or("expected a time from 1s to 28d, with its unit, such as 30m, 6h or 1d")
}
