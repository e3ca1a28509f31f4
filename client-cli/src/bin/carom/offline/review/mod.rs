//! `carom review`.

mod findings;
mod graph;
mod json;
mod text;

use std::path::PathBuf;

use clap::Args;

use super::shots::RecordedShots;
use crate::flags::ServerFlags;
use crate::{output, record};
use findings::Findings;

/// Review a match: each shot's chance beside the best one, and the costliest choices
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  carom review match.jsonl
  carom review https://carom.example/m/5f0c1d2e3a4b5c6d7e8f9a0b1c2d3e4f --json

To play one of its positions yourself: carom practice --from match.jsonl --shot 12")]
pub(crate) struct Review {
    /// A record's file, a match's replay link, or its id on the server; - is standard input
    file: PathBuf,
    /// Print a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerFlags,
}

impl Review {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let findings = Findings::of(RecordedShots::read(record::open(&self.file, &self.server).await?)?)?;
        if self.json {
            return output::json_line(&json::Report::of(&findings));
        }
        output::line(text::report(&findings, record::address(&self.file, &self.server).as_deref()))
    }
}
