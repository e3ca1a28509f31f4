//! `carom tournament add`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use carom_client::{Club, Error, printable};
use carom_shared::club::{Acted, TournamentAct, TournamentId};
use carom_shared::game::Charset;
use carom_shared::protocol::Code;
use clap::Args;

use super::acts::Consent;
use crate::club::flags::ClubFlags;
use crate::input::source_at;

const MAX_LIST_BYTES: u64 = 256 << 10;

#[derive(Debug, Args)]
pub(super) struct Entries {
    /// The members. Pairs are written as Mina+Jun, or taken two by two
    #[arg(value_name = "NAME", required_unless_present = "file")]
    names: Vec<String>,
    /// A list as a spreadsheet saves it, with an entrant in each row. - is standard input
    #[arg(long, conflicts_with = "names")]
    file: Option<PathBuf>,
    /// The list's character set if it is not Unicode, such as cp949
    #[arg(long, value_name = "NAME", conflicts_with = "names", value_parser = charset)]
    charset: Option<String>,
}

impl Entries {
    pub(super) async fn add(
        &self,
        club: &Club,
        id: TournamentId,
        consent: &Consent,
        flags: &ClubFlags,
    ) -> anyhow::Result<()> {
        if let Some(path) = &self.file {
            let (list, charset) = (read(path)?, self.charset.as_deref());
            let adding = async |undoing: &[u32]| log_rows(club.enter_list(id, &list, charset, undoing).await);
            return consent.carry_out(adding, flags, "Everyone in the list is entered.").await;
        }
        let entrants = entrants(&self.names, club.tournament(id).await?.summary.terms.pairs)?;
        let done =
            format!("Entered: {}", Vec::from_iter(entrants.iter().map(|it| it.join(" + "))).join(", "));
        let act = TournamentAct::Enter { entrants };
        let adding = async |undoing: &[u32]| log_rows(club.direct_tournament(id, &act, undoing).await);
        consent.carry_out(adding, flags, &done).await
    }
}

/// A member's name may have a `+` in it too, and can then be given two by two.
fn entrants(names: &[String], are_pairs: bool) -> anyhow::Result<Vec<Vec<String>>> {
    let pair = |name: &String| {
        let (first, second) = name.split_once(" + ").or_else(|| name.split_once('+'))?;
        Some(Vec::from([first, second].map(|name| name.trim().to_owned())))
    };
    if !are_pairs {
        return Ok(names.chunks(1).map(Vec::from).collect());
    }
    if let Some(pairs) = names.iter().map(pair).collect() {
        return Ok(pairs);
    }
    ensure!(
        names.len().is_multiple_of(2),
        "this tournament is for pairs; write each as Mina+Jun, or give an even number of names"
    );
    Ok(names.chunks(2).map(Vec::from).collect())
}

/// The server reads the bytes, as it does for the page.
fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let ((source, name), mut list) = (source_at(path)?, Vec::new());
    source.take(MAX_LIST_BYTES + 1).read_to_end(&mut list).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        list.len() as u64 <= MAX_LIST_BYTES,
        "{name} is over {MAX_LIST_BYTES} bytes, too long for a list"
    );
    Ok(list)
}

/// The sentence of a failure is one line, so the rows at fault go before it.
fn log_rows(answer: Result<Acted, Error>) -> Result<Acted, Error> {
    match answer {
        Err(Error::Refused(mut refusal)) if refusal.code == Code::BAD_ENTRY => {
            if let Some((sentence, rows)) = refusal.message.split_once(":\n") {
                rows.lines().for_each(|row| tracing::error!("{}", printable(row)));
                refusal.message = sentence.to_owned();
            }
            Err(Error::Refused(refusal))
        }
        answer => answer,
    }
}

fn charset(label: &str) -> Result<String, &'static str> {
    label.parse::<Charset>().map(|_| label.to_owned())
}
