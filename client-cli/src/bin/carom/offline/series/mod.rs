//! `carom series`.

mod table;

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use anyhow::{Context, ensure};
use carom_client::Ai;
use carom_client::tools::{Bout, Contender, Fixture, Tally, deal};
use carom_shared::room::Seating;
use clap::Args;
use indicatif::ProgressBar;
use tokio::task::spawn_blocking;

use super::progress::style;
use crate::engine::{Engine, Player};
use crate::failure::{Interrupted, until_interrupted};
use crate::flags::seed_or_random;
use crate::names::told_apart;
use crate::output;
use crate::rule_flags::RuleFlags;
use table::table;

const PROGRESS: &str = "{wide_bar} {pos} of {len} matches, {msg}, {eta} left";

/// Play many matches between two engines or levels, and say which is stronger
#[derive(Debug, Args)]
#[command(after_help = r#"Examples:
  carom series hard normal --matches 200
  carom series "./my-engine" hard --seed 1 --records matches"#)]
#[command(mut_arg("cue_error", |flag| flag.hide(true).conflicts_with("no_cue_error")))]
pub(crate) struct Series {
    /// easy, normal, hard, max, or an engine's command
    first: Contender,
    /// Its opponent, likewise
    second: Contender,
    /// How many to play. The two open in turn
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    /// Each player's target [default: 100 in four-ball, 10 in three-cushion]
    #[arg(long, value_name = "POINTS")]
    target: Option<u32>,
    /// The same seed plays the same matches [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Matches at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Keep each match's record in this folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    records: Option<PathBuf>,
    /// Play every shot exactly as it was meant
    #[arg(long)]
    no_cue_error: bool,
    /// Print a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Series {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let mut rules = self.rules.rules(Seating::Two)?;
        rules.cue_error = !self.no_cue_error;
        let fixture = Fixture::new([self.first.clone(), self.second.clone()], rules, self.target)?;
        if let Some(folder) = &self.records {
            let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
            let mut entries =
                entries.with_context(|| format!("cannot keep records in {}", folder.display()))?;
            ensure!(
                entries.next().is_none(),
                "{} is not empty; give --records a new folder",
                folder.display()
            );
        }
        let seed = seed_or_random(self.seed)?;
        let bar = ProgressBar::new(self.matches.into()).with_style(style(PROGRESS)).with_message("0 : 0");
        let run = Arc::new(Run { series: self, fixture, seed, tally: Mutex::default(), bar });
        let playing = run.clone();
        let played = until_interrupted(async { spawn_blocking(move || playing.play_all()).await? }).await;
        run.bar.finish_and_clear();
        match played {
            Err(error) if !error.is::<Interrupted>() => Err(error),
            played => run.report(played.is_err()).and(played),
        }
    }
}

/// A series that is being played.
struct Run {
    series: Series,
    fixture: Fixture,
    seed: u64,
    /// Locked while a record is written too, so that the records are those of the matches counted.
    tally: Mutex<Tally>,
    bar: ProgressBar,
}

impl Run {
    fn report(&self, is_interrupted: bool) -> anyhow::Result<()> {
        let Self { series, fixture: Fixture { rules, target, .. }, seed, .. } = self;
        let mut tally = self.tally.lock().expect("no thread has panicked");
        tally.is_closed = true;
        let (names, count) = ([&series.first, &series.second].map(Contender::to_string), tally.match_count);
        if series.json {
            let mut report = tally.report(&self.fixture, *seed);
            if is_interrupted {
                report["interrupted"] = true.into();
            }
            return output::json_line(&report);
        }
        let matches = output::counted(series.matches.into(), "match");
        let matches = if is_interrupted { format!("Stopped after {count} of {matches}") } else { matches };
        let table = table(&tally.summaries(told_apart(names)));
        let draws = match tally.draw_count {
            0 => String::new(),
            count => format!("\nThe win rates leave out {}.", output::counted(count, "draw")),
        };
        output::line(format!("{matches} of {} to {target}, seed {seed}{draws}\n\n{table}", rules.game))
    }

    fn play_all(&self) -> anyhow::Result<()> {
        let Self { series, fixture, bar, .. } = self;
        let queue = Mutex::new(deal(self.seed, series.matches));
        // Each match has a process of its own, so that none depends on those played before it.
        let enter = |side: usize, seed| match &fixture.contenders[side] {
            Contender::Level(level) => Player::Ai(Ai::new(*level, seed)),
            Contender::Engine(command) => Player::Engine(Engine::start(command)),
        };
        let next = || queue.lock().expect("no thread has panicked").next();
        bar.tick();
        let work = || {
            while let Some((number, seed)) = next() {
                let bout = fixture.play(number, seed, enter, |player, game, seat| {
                    anyhow::Ok(player.play(game, seat).context("a player chose nothing")??)
                });
                let mut tally = self.tally.lock().expect("no thread has panicked");
                if tally.is_closed {
                    break;
                }
                let kept = bout.and_then(|bout| self.keep(number, &bout).map(|()| bout));
                let bout = kept.inspect_err(|_| tally.is_closed = true)?;
                for (side, fault) in tally.add(&bout) {
                    let name = &fixture.contenders[*side];
                    bar.suspend(|| tracing::warn!("{name} passes in match {}: {fault}", number + 1));
                }
                bar.set_message(tally.standing());
                bar.inc(1);
            }
            anyhow::Ok(())
        };
        let jobs = series.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs.min(series.matches as usize)).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }

    fn keep(&self, number: u32, bout: &Bout) -> anyhow::Result<()> {
        let Some(folder) = &self.series.records else { return Ok(()) };
        let digits = self.series.matches.to_string().len();
        let path = folder.join(format!("{:0digits$}.jsonl", number + 1));
        fs::write(&path, bout.record()).with_context(|| format!("cannot save {}", path.display()))
    }
}
