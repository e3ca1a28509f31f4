//! `carom draw`.

mod svg;

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use carom_shared::carom::{Match, MatchEvent, physics};
use carom_shared::game::Game;
use carom_shared::record::{Header, Replay};
use carom_shared::room::Change;
use clap::Args;
use serde_json::Value;

use super::request::Request;
use super::verify::{MAX_LINE_BYTES, next_line};
use crate::input::{Lines, at_line};
use crate::output::{self, counted};
use svg::Picture;

/// Draw a shot as SVG, from a `simulate` request or a match's record
#[derive(Debug, Args)]
#[command(after_help = r#"Examples:
  echo '{}' | carom solve | carom draw > opening.svg
  carom draw match.jsonl --shot 12 > shot.svg"#)]
pub(crate) struct Draw {
    /// Requests or a record; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Which shot of the record, or which request, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    shot: u64,
}

impl Draw {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let mut lines = Lines::open(&self.file, MAX_LINE_BYTES)?;
        let first = next_line(&mut lines)?.context("there is nothing to draw: give a request or a record")?;
        let is_record =
            serde_json::from_str::<Value>(&first).is_ok_and(|it| it.get("carom_record").is_some());
        let picture = if is_record { self.recorded(&first, lines) } else { self.requested(&first, lines) };
        output::line(picture?.to_string())
    }

    fn requested(&self, first: &str, mut lines: Lines) -> anyhow::Result<Picture> {
        // Those passed over are read too, or a stray line would shift the count unseen.
        let read =
            |line: &str, lines: &Lines| Request::read(line.as_bytes()).map_err(|error| at_line(lines, error));
        let mut request = read(first, &lines)?;
        for count in 1..self.shot {
            request = read(&next_line(&mut lines)?.with_context(|| self.too_few(count))?, &lines)?;
        }
        let shot = request.shot().map_err(|error| at_line(&lines, error))?;
        Ok(Picture::new(request.layout, request.terms, shot))
    }

    fn recorded(&self, header: &str, mut lines: Lines) -> anyhow::Result<Picture> {
        let kind = Header::read(header).map_err(|error| at_line(&lines, error))?.kind;
        ensure!(kind == Match::KIND, "the record is of {kind:?}, which has no shots to draw");
        let (mut replay, mut count) = (Replay::<Match>::default(), 0);
        while let Some(line) = next_line(&mut lines)? {
            let event = Replay::<Match>::read(&line).map_err(|error| at_line(&lines, error))?;
            let game = replay.state().and_then(|state| state.game());
            let before = game.and_then(|game| Some((game.position.layout, game.terms()?)));
            replay.step(&event).map_err(|error| at_line(&lines, error))?;
            let (Change::Game(MatchEvent::Shot(played)), Some((layout, terms))) = (&event.change, before)
            else {
                continue;
            };
            count += 1;
            if count == self.shot {
                ensure!(
                    played.physics == physics::VERSION,
                    "physics {} played shot {count} and this release has {}; draw it with the server's release",
                    played.physics,
                    physics::VERSION
                );
                return Ok(Picture::new(layout, terms, played.shot));
            }
        }
        bail!(self.too_few(count))
    }

    fn too_few(&self, count: u64) -> String {
        format!("there is no shot {}: the file has {}", self.shot, counted(count, "shot"))
    }
}
