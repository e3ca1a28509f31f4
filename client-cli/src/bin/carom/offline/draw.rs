//! `carom draw`.

use std::path::PathBuf;

use anyhow::Context;
use carom_client::tools::Picture;
use carom_shared::carom::physics::Model;
use carom_shared::requests::Request;
use clap::Args;
use serde_json::Value;

use super::shots::{RecordedShots, no_such_shot};
use crate::flags::ServerFlags;
use crate::input::{Lines, at_line};
use crate::output;
use crate::record::{self, next_line};

/// Draw a shot as SVG, from a `simulate` request or a match's record
#[derive(Debug, Args)]
#[command(after_help = r#"Examples:
  echo '{}' | carom solve | carom draw > opening.svg
  carom draw match.jsonl --shot 12 > shot.svg"#)]
pub(crate) struct Draw {
    /// Requests, a record's file, a match's replay link, or its id on the server; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Which shot of the record, or which request, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    shot: u64,
    /// Write each diamond's number beside it
    #[arg(long)]
    diamond_numbers: bool,
    #[command(flatten)]
    server: ServerFlags,
}

impl Draw {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let mut lines = record::open(&self.file, &self.server).await?;
        let first = next_line(&mut lines)?.context("there is nothing to draw: give a request or a record")?;
        let is_record =
            serde_json::from_str::<Value>(&first).is_ok_and(|it| it.get("carom_record").is_some());
        let mut picture =
            if is_record { self.recorded(&first, lines) } else { self.requested(&first, lines) }?;
        picture.numbers_diamonds = self.diamond_numbers;
        output::line(picture.to_string())
    }

    fn requested(&self, first: &str, mut lines: Lines) -> anyhow::Result<Picture> {
        // Those passed over are read too, or a stray line would shift the count unseen.
        let read =
            |line: &str, lines: &Lines| Request::read(line.as_bytes()).map_err(|error| at_line(lines, error));
        let mut request = read(first, &lines)?;
        for count in 1..self.shot {
            request = read(&next_line(&mut lines)?.with_context(|| no_such_shot(self.shot, count))?, &lines)?;
        }
        let shot = request.shot().map_err(|error| at_line(&lines, error))?;
        Ok(Picture::new(request.layout, request.terms, shot))
    }

    fn recorded(&self, header: &str, lines: Lines) -> anyhow::Result<Picture> {
        let (before, played) = RecordedShots::open(header, lines)?.shot(self.shot)?;
        let mut terms = before.terms().context("the record has a shot after the match's end")?;
        terms.model = Model::of_version(played.physics).with_context(|| {
            format!(
                "physics {} played shot {} and this release lacks it; draw it with the server's release",
                played.physics, self.shot
            )
        })?;
        Ok(Picture::new(before.position.layout, terms, played.shot))
    }
}
