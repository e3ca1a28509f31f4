//! Commands that measure the physics and the AI.

mod ai;
mod bench;
mod building;
mod soak;

use carom_lab::{Case, corpus};
use carom_shared::carom::ShotInUnits;
use clap::Parser;
use serde_json::json;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Check every law on many shots, most of them hostile
    Soak {
        #[arg(long, default_value_t = 10_000_000)]
        shots: u64,
        #[arg(long, default_value_t = 0)]
        first_seed: u64,
    },
    /// Print the digests of the corpus, as in bench/lab/corpus-v1.txt
    Corpus,
    /// Print shots of the soak or the corpus, one JSON line each
    Show {
        first_seed: u64,
        #[arg(default_value_t = 1)]
        shots: u64,
    },
    /// Time the engine on random four-ball shots, and print the rates as JSON
    Bench {
        #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
        shots: u64,
        /// First print how each shot starts, for another engine to play
        #[arg(long)]
        list: bool,
    },
    /// Time building sites of two sizes, and print the table of docs/building.md
    Building,
    /// Measure the AI, and print the tables of docs/ai.md
    Ai {
        /// One table instead of all
        only: Option<ai::Part>,
    },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Soak { shots, first_seed } => soak::run(first_seed..first_seed.saturating_add(shots))?,
        Command::Ai { only } => ai::run(only),
        Command::Building => building::run()?,
        Command::Corpus => print!("{}", corpus::report()),
        Command::Show { first_seed, shots } => (first_seed..first_seed.saturating_add(shots)).for_each(show),
        Command::Bench { shots, list } => bench::run(shots, list),
    }
    Ok(())
}

fn show(seed: u64) {
    let case = Case::mixed(seed);
    let run = case.play();
    let request = json!({
        "table": case.layout.table(),
        "balls": case.layout.balls_mm(),
        "cue_ball": case.cue_ball,
        "shot": ShotInUnits::from(case.shot),
    });
    let fingerprint = corpus::fingerprint(&run);
    println!(
        "{}",
        json!({"seed": seed, "case": request, "events": run.event_count(), "fingerprint": fingerprint})
    );
}
