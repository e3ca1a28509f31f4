//! `carom verify`.

use std::any::Any;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use carom_shared::carom::{Match, MatchEvent};
use carom_shared::game::Game;
use carom_shared::games::{self, WithGame};
use carom_shared::record::{Header, Replay};
use carom_shared::room::{Change, Event, Play};
use clap::Args;
use serde_json::Value;

use crate::input::{Line, Lines, without_line_number};
use crate::output::{self, counted};
use crate::scoreboard::scoreboard;

pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// Replay a match's record with no server, and check every shot, verdict and score
#[derive(Debug, Args)]
#[command(after_help = "Example:
  carom verify match.jsonl

Exits with 0 if all is as recorded, 1 if not, and 3 if the scores add up but another physics version
played some shots.")]
pub(crate) struct Verify {
    /// The record; - is standard input
    file: PathBuf,
}

impl Verify {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let mut lines = Lines::open(&self.file, MAX_LINE_BYTES)?;
        let header = next_line(&mut lines)?.context("the record is empty")?;
        let header = Header::read(&header)
            .map_err(|error| anyhow!("line {}: {}", lines.number(), without_line_number(error)))?;
        games::with_game(&header.kind, Events(lines)).with_context(|| {
            format!("the record is of {:?}, a game that this release does not know", header.kind)
        })?
    }
}

/// The lines after the header.
struct Events(Lines);

impl WithGame for Events {
    type Output = anyhow::Result<()>;

    fn run<G: Game>(self) -> anyhow::Result<()> {
        let Self(mut lines) = self;
        let (mut replay, mut event_count, mut shot_count) = (Replay::<G>::default(), 0, 0);
        let mut not_replayed = NotReplayed { own_physics: G::PHYSICS, stretches: Vec::new() };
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
            event_count += 1;
            shot_count += u64::from(is_shot(&event));
            match replay.step(&event) {
                Ok(None) => {}
                Ok(Some(physics)) => not_replayed.add(shot_count, physics),
                Err(error) if is_shot(&event) => {
                    bail!("shot {shot_count} (line {}) differs: {error}", lines.number())
                }
                Err(error) => bail!("{}: {error}", place(shot_count)),
            }
        }
        let state = replay.finish().map_err(|error| anyhow!("{error}, at line {}", lines.number()))?;
        if !not_replayed.stretches.is_empty() {
            return Err(not_replayed.into());
        }
        match (&state.play as &dyn Any).downcast_ref::<Option<Play<Match>>>() {
            Some(Some(play)) => output::line(format!(
                "{}\nReplayed {}: every shot, verdict and score is as recorded.",
                scoreboard(play),
                counted(shot_count, "shot")
            )),
            _ => output::line(format!("Replayed {}: all is as recorded.", counted(event_count, "event"))),
        }
    }
}

fn is_shot<G: Game>(event: &Event<G>) -> bool {
    matches!((&event.change as &dyn Any).downcast_ref(), Some(Change::<Match>::Game(MatchEvent::Shot(_))))
}

/// For a line that is no event, such as a shot with a value out of range.
fn claims_to_be_a_shot(line: &str) -> bool {
    serde_json::from_str::<Value>(line).is_ok_and(|event| event["game"]["type"] == "shot")
}

pub(crate) fn next_line(lines: &mut Lines) -> anyhow::Result<Option<String>> {
    let mut text = Vec::new();
    loop {
        match lines.read(&mut text)? {
            Some(Line::Blank) => {}
            Some(Line::Text) => {
                let not_text = || format!("line {} is not UTF-8 text", lines.number());
                return String::from_utf8(text).ok().with_context(not_text).map(Some);
            }
            Some(Line::TooLong) => bail!("line {} is longer than {MAX_LINE_BYTES} bytes", lines.number()),
            None => return Ok(None),
        }
    }
}

/// Shots whose outcomes had to be taken on trust.
#[derive(Debug, thiserror::Error)]
pub(crate) struct NotReplayed {
    own_physics: u32,
    /// Shots in a row, and the physics version that played them.
    stretches: Vec<(RangeInclusive<u64>, u32)>,
}

impl NotReplayed {
    fn add(&mut self, shot: u64, physics: u32) {
        match self.stretches.last_mut() {
            Some((shots, version)) if *version == physics && shot <= shots.end() + 1 => {
                *shots = *shots.start()..=shot
            }
            _ => self.stretches.push((shot..=shot, physics)),
        }
    }
}

impl fmt::Display for NotReplayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stretches = self.stretches.iter().map(|(shots, physics)| match (shots.start(), shots.end()) {
            (first, last) if first == last => format!("shot {first} (physics {physics})"),
            (first, last) => format!("shots {first} to {last} (physics {physics})"),
        });
        write!(
            f,
            "the scores follow from the recorded verdicts, but this release has physics {} and cannot replay {}",
            self.own_physics,
            stretches.collect::<Vec<_>>().join(", ")
        )
    }
}
