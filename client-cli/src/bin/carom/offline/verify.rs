//! `carom verify`.

use std::any::Any;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use carom_shared::carom::{Match, MatchEvent};
use carom_shared::game::Game;
use carom_shared::games::{self, WithGame};
use carom_shared::record::{Header, Replay};
use carom_shared::requests::without_line_number;
use carom_shared::room::{Change, Event, Play, RoomEvent};
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use crate::flags::ServerFlags;
use crate::input::{Lines, at_line};
use crate::output::{self, counted};
use crate::record::{self, NotReplayed, next_line};
use crate::scoreboard::{Decided, scoreboard};

/// Replay a match's record, and check every shot, verdict and score
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  carom verify match.jsonl
  carom verify https://carom.example/m/5f0c1d2e3a4b5c6d7e8f9a0b1c2d3e4f --json

Exits with 0 if all is as recorded, 1 if not, and 3 if the scores add up but another physics version
played some shots.")]
pub(crate) struct Verify {
    /// A record's file, a match's replay link, or its id on the server; - is standard input
    file: PathBuf,
    /// Print a line of JSON, whether or not the record verifies
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerFlags,
}

/// What is known of a record so far.
#[derive(Default, Serialize)]
struct Findings {
    verified: bool,
    kind: Option<String>,
    /// These two count only what was played again and found to agree.
    events: u64,
    shots: u64,
    /// Events of another physics version, or of a type that this release does not know.
    unchecked: u64,
    #[serde(flatten)]
    decided: Decided,
    scores: Option<Vec<u32>>,
    error: Option<String>,
}

impl Verify {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let mut findings = Findings::default();
        let summary = self.check(&mut findings).await;
        if !self.json {
            return output::line(summary?);
        }
        findings.verified = summary.is_ok();
        findings.error = summary.as_ref().err().map(|error| format!("{error:#}"));
        let printed = output::json_line(&findings);
        summary.and(printed)
    }

    /// Gives the result in words.
    async fn check(&self, findings: &mut Findings) -> anyhow::Result<String> {
        let mut lines = record::open(&self.file, &self.server).await?;
        let header = next_line(&mut lines)?.context("the record is empty")?;
        let kind = Header::read(&header).map_err(|error| at_line(&lines, error))?.kind;
        findings.kind = Some(kind.clone());
        games::with_game(&kind, Events { lines, findings })
            .with_context(|| format!("the record is of {kind:?}, a game that this release does not know"))?
    }
}

struct Events<'a> {
    /// Those after the header.
    lines: Lines,
    findings: &'a mut Findings,
}

impl WithGame for Events<'_> {
    type Output = anyhow::Result<String>;

    fn run<G: Game>(self) -> anyhow::Result<String> {
        let Self { mut lines, findings } = self;
        let (mut replay, mut shot_count) = (Replay::<G>::default(), 0);
        let mut not_replayed = NotReplayed::new(if G::KIND == Match::KIND { "shot" } else { "line" });
        let unknown = [
            Some(Change::<G>::Room(RoomEvent::Unknown)),
            serde_json::from_value(json!({ "type": "" })).ok().map(Change::Game),
        ];
        while let Some(line) = next_line(&mut lines)? {
            let place = |shot_count| match shot_count {
                0 => format!("line {}", lines.number()),
                _ => format!("line {}, after shot {shot_count}", lines.number()),
            };
            let event = Replay::<G>::read(&line).map_err(|error| {
                let error = without_line_number(error);
                if claims_to_be_a_shot(&line) {
                    anyhow!("shot {} (line {}) differs: {error}", shot_count + 1, lines.number())
                } else {
                    anyhow!("{}: {error}", place(shot_count))
                }
            })?;
            shot_count += u64::from(is_shot(&event));
            match replay.step(&event) {
                Ok(None) if unknown.iter().flatten().any(|change| *change == event.change) => {
                    findings.unchecked += 1
                }
                Ok(None) => {
                    findings.events += 1;
                    findings.shots += u64::from(is_shot(&event));
                }
                Ok(Some(physics)) => {
                    findings.unchecked += 1;
                    not_replayed.add(if is_shot(&event) { shot_count } else { lines.number() }, physics);
                }
                Err(error) if is_shot(&event) => {
                    bail!("shot {shot_count} (line {}) differs: {error}", lines.number())
                }
                Err(error) => bail!("{}: {error}", place(shot_count)),
            }
        }
        let state = replay.finish().map_err(|error| anyhow!("{error}, at line {}", lines.number()))?;
        not_replayed.into_result()?;
        findings.decided = Decided::of(state.play.as_ref().and_then(|play| play.outcome.as_ref()));
        let summary = match (&state.play as &dyn Any).downcast_ref::<Option<Play<Match>>>() {
            Some(Some(play)) => {
                findings.scores = Some(play.game.position.scores());
                let shots = counted(findings.shots, "shot");
                format!(
                    "{}\nReplayed {shots}: every shot, verdict and score is as recorded.",
                    scoreboard(play)
                )
            }
            _ => format!("Replayed {}: all is as recorded.", counted(findings.events, "event")),
        };
        Ok(match findings.unchecked {
            0 => summary,
            count => format!(
                "{summary}\nNot checked: {} that this release does not know.",
                counted(count, "event")
            ),
        })
    }
}

fn is_shot<G: Game>(event: &Event<G>) -> bool {
    matches!((&event.change as &dyn Any).downcast_ref(), Some(Change::<Match>::Game(MatchEvent::Shot(_))))
}

/// For a line that is no event, such as a shot with a value out of range.
fn claims_to_be_a_shot(line: &str) -> bool {
    serde_json::from_str::<Value>(line).is_ok_and(|event| event["game"]["type"] == "shot")
}
