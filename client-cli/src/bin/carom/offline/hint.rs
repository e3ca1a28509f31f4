//! `carom hint`.

use std::path::PathBuf;

use carom_shared::requests::{self, Request, RequestError};
use clap::Args;

use super::pipeline::{Answering, answer_all};
use super::routes;

/// Each search is long enough to be a batch of its own.
const BATCH_LINES: usize = 1;

/// Find up to three routes that score, each with its chance: a JSON request a line, and an answer for each
#[derive(Debug, Args)]
#[command(after_help = r#"Examples:
  echo '{"game":"three-cushion"}' | carom hint --text
  echo '{"balls":{"white":[400,300],"red1":[1200,1000],"red2":[700,650]}}' | carom hint"#)]
pub(crate) struct Hint {
    /// The requests, as for `carom solve`; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Answer in words, and not in JSON
    #[arg(long)]
    text: bool,
}

impl Hint {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let answering = if self.text {
            Answering { answer: in_words, complain }
        } else {
            Answering::json(requests::hint)
        };
        answer_all(&self.file, BATCH_LINES, answering)
    }
}

/// A blank line ends each answer.
fn in_words(line: &[u8], text: &mut Vec<u8>) -> Result<(), RequestError> {
    let Request { layout, terms, .. } = Request::read(line)?;
    let found = requests::routes(&layout, terms);
    if found.is_empty() {
        text.extend(b"No route was found that scores.\n");
    }
    for (route, number) in found.iter().zip(1..) {
        let (name, chance) = (routes::name(route.name), routes::percent(route.chance));
        text.extend(format!("{number}. {name}, chance {chance}\n   {}\n", routes::how(route)).bytes());
    }
    text.push(b'\n');
    Ok(())
}

fn complain(error: &RequestError, text: &mut Vec<u8>) {
    text.extend(format!("This request cannot be answered: {error}\n\n").bytes());
}
