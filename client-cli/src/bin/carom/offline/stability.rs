//! `carom stability`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use carom_shared::building::{Blueprint, Hold, Piece, Verdict};
use carom_shared::requests::Object;
use clap::Args;
use serde::Serialize;

use crate::input::read_whole;
use crate::output::{self, counted};

const MAX_FILE_BYTES: usize = 32 << 20;
const FORMAT: &str = r#"A blueprint is JSON, such as {"pieces":[{"kind":"wood-pole-2","at":[0,1,0]}]}; docs/building.md has the format"#;

/// Build a blueprint with no server, and report each piece's support and what holds it
#[derive(Debug, Args)]
#[command(after_help = r#"Example:
  carom stability examples/blueprints/bridge.json

A blueprint is JSON: {"rocks":[],"pieces":[{"kind":"wood-pole-2","at":[0,1,0],"yaw":0}]}
Pieces are counted from 0. The exit status is 0 whether or not they stand."#)]
pub(crate) struct Stability {
    /// The blueprint; - is standard input
    file: PathBuf,
    /// Place all the pieces before any can fall, as if the blueprint had "together":true
    #[arg(long)]
    together: bool,
    /// Print a line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    pieces: Vec<Verdict>,
}

impl Stability {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let mut blueprint = read(&self.file)?;
        blueprint.together |= self.together;
        let pieces = blueprint.verdicts()?;
        if self.json {
            return output::json_line(&Report { pieces });
        }
        let rows: String = blueprint.pieces.iter().zip(&pieces).enumerate().map(row).collect();
        let fallen = pieces.iter().filter(|verdict| !verdict.stands).count();
        output::line(format!(
            "Piece  Kind             Support  Result  Held by\n{rows}\n{}: {} standing, {fallen} fallen.",
            counted(pieces.len() as u64, "piece"),
            pieces.len() - fallen
        ))?;
        if fallen > 0 && !blueprint.together {
            advise_on_order(blueprint, fallen);
        }
        Ok(())
    }
}

/// The first release saved pieces by their age, so a building that stood can fall for its order alone.
fn advise_on_order(mut blueprint: Blueprint, fallen: usize) {
    blueprint.together = true;
    let Ok(verdicts) = blueprint.verdicts() else { return };
    let saved = fallen.saturating_sub(verdicts.iter().filter(|verdict| !verdict.stands).count());
    if saved > 0 {
        eprintln!("With --together, which is how a room loads a blueprint, {saved} more would stand.");
    }
}

fn read(path: &Path) -> anyhow::Result<Blueprint> {
    let text = read_whole(path, MAX_FILE_BYTES)?;
    let text = text.with_context(|| format!("a blueprint may have at most {MAX_FILE_BYTES} bytes"))?;
    // Another tool's format is no faulty JSON, and a place in it would mislead.
    ensure!(text.trim_ascii_start().starts_with(b"{"), "this is not a blueprint. {FORMAT}");
    let read =
        serde_json::from_slice(&text).map_err(|error| anyhow!("this is not a blueprint: {error}. {FORMAT}"));
    read.map(|Object(blueprint)| blueprint)
}

fn row((index, (piece, verdict)): (usize, (&Piece, &Verdict))) -> String {
    let holder = match verdict.hold {
        Hold::Ground => "the ground".to_owned(),
        Hold::Rock => "a rock".to_owned(),
        Hold::Piece([parent]) => format!("piece {parent}"),
        Hold::Pair([first, second]) => format!("pieces {first} and {second}"),
        _ => "nothing".to_owned(),
    };
    let result = if verdict.stands { "stands" } else { "falls" };
    format!("{index:>5}  {:<15}  {:>7.2}  {result:<6}  {holder}\n", piece.kind.name(), verdict.support)
}
