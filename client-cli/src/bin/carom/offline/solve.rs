//! `carom solve`.

use std::path::PathBuf;

use carom_shared::requests::solve;
use clap::Args;

use super::pipeline::{Answering, answer_all};

/// One search can take a while, so small batches keep every core busy.
const BATCH_LINES: usize = 4;

/// Find shots that score: a JSON request a line, and a JSON answer for each
#[derive(Debug, Args)]
#[command(after_help = r#"Examples:
  echo '{"game":"three-cushion"}' | carom solve
  echo '{"table":"match"}' | carom solve | carom simulate --brief"#)]
pub(crate) struct Solve {
    /// The requests; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl Solve {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        answer_all(&self.file, BATCH_LINES, Answering::json(solve))
    }
}
