//! A progress bar for long work.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use carom_shared::requests::MAX_REQUEST_BYTES;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::input::{Line, Lines, is_stdin};

const LONG_WORK: Duration = Duration::from_secs(1);
const OPEN_ENDED: &str = "{spinner} {human_pos} answered in {elapsed}";
const OUT_OF_A_TOTAL: &str = "{wide_bar} {human_pos} of {human_len} answered, {eta} left";

pub(super) struct Progress {
    path: PathBuf,
    began: Instant,
    /// Answers that go to the terminal show progress by themselves.
    is_wanted: bool,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(super) fn new(path: &Path) -> Self {
        let is_wanted = io::stderr().is_terminal() && !io::stdout().is_terminal();
        Self { path: path.to_owned(), began: Instant::now(), is_wanted, bar: None }
    }

    /// `has_backlog` tells long work from a long dialogue, which needs no bar.
    pub(super) fn show(&mut self, answered: u64, has_backlog: bool) {
        if self.is_wanted && has_backlog && self.bar.is_none() && self.began.elapsed() > LONG_WORK {
            self.bar = Some(self.start(answered));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(answered);
        }
    }

    fn start(&self, answered: u64) -> ProgressBar {
        let bar = ProgressBar::no_length()
            .with_style(style(OPEN_ENDED))
            .with_finish(ProgressFinish::AndClear)
            .with_elapsed(self.began.elapsed())
            .with_position(answered);
        bar.reset_eta();
        if !is_stdin(&self.path) && self.path.is_file() {
            let (path, bar) = (self.path.clone(), bar.downgrade());
            thread::spawn(move || {
                if let (Ok(total), Some(bar)) = (count_requests(&path), bar.upgrade()) {
                    bar.set_length(total);
                    bar.set_style(style(OUT_OF_A_TOTAL));
                }
            });
        }
        bar
    }
}

pub(super) fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("our templates are well-formed")
}

fn count_requests(path: &Path) -> anyhow::Result<u64> {
    let (mut lines, mut text, mut count) = (Lines::open(path, MAX_REQUEST_BYTES)?, Vec::new(), 0);
    while let Some(line) = lines.read(&mut text)? {
        count += u64::from(line != Line::Blank);
        text.clear();
    }
    Ok(count)
}
