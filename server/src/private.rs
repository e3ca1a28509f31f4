//! Files that only the server's user can read, and that appear whole or not at all.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const SYNCING_PERIOD: Duration = Duration::from_millis(5);

/// A file that is being written under another name. It is deleted unless it is published.
#[derive(Debug)]
pub(crate) struct Draft {
    path: PathBuf,
    file: File,
}

impl Draft {
    /// Makes its folder too, and takes the place of a draft that a crash left.
    pub(crate) fn begin(path: PathBuf) -> io::Result<Self> {
        let mut folders = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        path.parent().map(|folder| folders.recursive(true).create(folder)).transpose()?;
        fs::remove_file(&path).ok();
        Ok(Self { file: create_new(&path)?, path })
    }

    /// Has `fill` write the file by its path, and syncs it bit by bit meanwhile. One large sync at the end would
    /// hold up every other on that disk.
    pub(crate) fn fill_with<T>(&self, fill: impl FnOnce(&Path) -> T) -> io::Result<T> {
        std::thread::scope(|scope| {
            let (filling, filled) = mpsc::channel::<()>();
            let syncing = std::thread::Builder::new().spawn_scoped(scope, move || {
                while filled.recv_timeout(SYNCING_PERIOD) == Err(RecvTimeoutError::Timeout) {
                    self.file.sync_data()?;
                }
                Ok(())
            })?;
            let outcome = fill(&self.path);
            drop(filling);
            syncing.join().expect("syncing does not panic").map(|()| outcome)
        })
    }

    /// Gives it its lasting name in the same folder, once it is on the disk.
    pub(crate) fn publish(self, path: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.path, path)?;
        // Windows and some shared folders cannot do this, and the file is whole and in its place all the same.
        if let Some(folder) = path.parent() {
            File::open(folder).and_then(|folder| folder.sync_all()).ok();
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// Fails if there is such a file already.
pub(crate) fn create_new(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::begin(path.with_added_extension("partial"))?;
    draft.file.write_all(bytes)?;
    draft.publish(path)
}
