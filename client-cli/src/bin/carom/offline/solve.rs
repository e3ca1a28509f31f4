//! `carom solve`.

use std::path::PathBuf;

use carom_shared::Dice;
use carom_shared::carom::{ShotInUnits, ai};
use clap::Args;
use serde::Serialize;

use super::pipeline::{answer_all, push_json};
use super::request::{Request, RequestError};

/// One search can take a while, so small batches keep every core busy.
const BATCH_LINES: usize = 4;
/// Every search starts from the same seed, so that the same request gets the same answer.
const SEED: u64 = 0;

/// Find shots that score: a JSON request a line, and a JSON answer for each
#[derive(Debug, Args)]
#[command(after_help = r#"Examples:
  echo '{"game":"three-cushion"}' | carom solve
  echo '{}' | carom solve | carom simulate --brief"#)]
pub(crate) struct Solve {
    /// The requests; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl Solve {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        answer_all(&self.file, BATCH_LINES, answer)
    }
}

#[derive(Serialize)]
struct Answer {
    shot: Option<ShotInUnits>,
}

fn answer(request: &Request, text: &mut Vec<u8>) -> Result<(), RequestError> {
    let shot = ai::solve(&request.layout, request.terms, &mut Dice::new(SEED));
    push_json(text, &Answer { shot: shot.map(ShotInUnits::from) });
    Ok(())
}
