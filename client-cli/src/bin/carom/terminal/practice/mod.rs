//! `carom practice`.

mod session;
mod start;

use std::path::PathBuf;

use anyhow::ensure;
use carom_shared::carom::Rules;
use carom_shared::room::{Level, Seating};
use clap::Args;
pub(super) use session::Session;
pub(super) use start::Start;

use super::LanguageFlag;
use crate::flags::{ServerFlags, level};
use crate::offline::RecordedShots;
use crate::record;
use crate::rule_flags::RuleFlags;

/// Play in the terminal with no server, alone or against the AI
#[derive(Debug, Args)]
#[command(after_help = "Press ? at the table for the keys.

Examples:
  carom practice
  carom practice --ai hard --target 50 --ai-target 100
  carom practice --preset federation --ai normal --target 5
  carom practice --game three-cushion --lang ko
  carom practice --from match.jsonl --shot 12")]
pub(crate) struct Practice {
    /// Your target [default: 30 in four-ball, 3 in three-cushion]
    #[arg(long, value_name = "POINTS")]
    target: Option<u32>,
    /// Play against the AI at this level
    #[arg(long, value_name = "LEVEL", value_parser = level())]
    ai: Option<Level>,
    /// The AI's target [default: yours]
    #[arg(long, value_name = "POINTS", requires = "ai")]
    ai_target: Option<u32>,
    /// Try a position of a match, under its rules: a record's file, a replay link, or its id on the server
    #[arg(long, value_name = "RECORD", conflicts_with_all = ["target", "ai"])]
    from: Option<PathBuf>,
    /// The shot of that match whose position to try, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "from")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    shot: u64,
    #[command(flatten)]
    language: LanguageFlag,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    server: ServerFlags,
}

impl Practice {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        self.language.apply();
        let session = Session::new(self.start().await?)?;
        super::on_console(async |console| session.run(console).await).await
    }

    async fn start(&self) -> anyhow::Result<Start> {
        let rules = self.rules.rules(self.ai.map_or(Seating::One, |_| Seating::Two))?;
        if let Some(place) = &self.from {
            ensure!(
                rules == Rules::default(),
                "with --from, the rules are the match's: leave out the rule flags"
            );
            let mut shots = RecordedShots::read(record::open(place, &self.server).await?)?;
            let (before, played) = shots.shot(self.shot)?;
            return Start::recorded(self.shot, &before, &played);
        }
        let target = self.target.unwrap_or(rules.game.default_target());
        Start::opening(rules, target, self.ai.map(|level| (level, self.ai_target.unwrap_or(target))))
    }
}
