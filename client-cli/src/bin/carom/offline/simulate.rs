//! `carom simulate`.

use std::path::PathBuf;

use carom_shared::requests::{simulate, simulate_briefly};
use clap::Args;

use super::pipeline::{Answering, answer_all};

/// Around a millisecond of work, which dwarfs the cost of handing it to a thread.
const BATCH_LINES: usize = 256;

/// Play shots offline: a JSON request a line, and a JSON answer for each
#[derive(Debug, Args)]
#[command(after_help = r#"Examples:
  echo '{"shot":{"aim_deg":7.5,"power_pct":60}}' | carom simulate
  echo '{"cloth":"match","masse":true,"shot":{"aim_deg":0,"side":0.8,"elevation_deg":60}}' | carom simulate"#)]
pub(crate) struct Simulate {
    /// The requests; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print `scored` and `digest` only
    #[arg(long)]
    brief: bool,
}

impl Simulate {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        answer_all(
            &self.file,
            BATCH_LINES,
            Answering::json(if self.brief { simulate_briefly } else { simulate }),
        )
    }
}
