//! What the members' commands share: who asks, and the form of the answer.

use anyhow::ensure;
use carom_client::{Club, Error, Server, printable};
use carom_shared::protocol::Page;
use clap::Args;
use serde::Serialize;

use crate::flags::ServerFlags;
use crate::keyring::{self, Who};
use crate::output;

#[derive(Debug, Args)]
pub(crate) struct ClubFlags {
    /// Print lines of JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) server: ServerFlags,
}

impl ClubFlags {
    /// As the member if there is one, and otherwise as a guest.
    pub(crate) fn club(&self) -> Club {
        self.club_at(None)
    }

    /// Like [`Self::club`], at the server that a link names.
    pub(crate) fn club_at(&self, linked: Option<&Server>) -> Club {
        club_of(&self.server.member_of(Who::Person, linked))
    }

    pub(crate) fn signed_in(&self) -> anyhow::Result<Club> {
        self.signed_in_at(None)
    }

    pub(crate) fn signed_in_at(&self, linked: Option<&Server>) -> anyhow::Result<Club> {
        let server = self.server.member_of(Who::Person, linked);
        ensure!(
            !keyring::is_kept_back(Who::Person, &server),
            "your key is not sent to a link's server; to use it, add --server {server}"
        );
        ensure!(
            server.has_key(),
            "you are not signed in at {server}; use `carom sign-in`, or give a key in CAROM_KEY"
        );
        Ok(club_of(&server))
    }

    /// Each item as a line of JSON, or else the text for people.
    pub(crate) fn show<T: Serialize>(&self, items: &[T], text: impl Into<String>) -> anyhow::Result<()> {
        if self.json { items.iter().try_for_each(output::json_line) } else { output::line(text) }
    }

    /// For an act that has no answer. A script has the exit status.
    pub(crate) fn done(&self, sentence: &str) -> anyhow::Result<()> {
        self.show::<()>(&[], printable(sentence))
    }
}

pub(crate) fn club_of(server: &Server) -> Club {
    Club::of(server).with_device(format!("carom on {}", std::env::consts::OS))
}

#[derive(Debug, Args)]
pub(crate) struct Limit {
    /// Show at most this many
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
}

impl Limit {
    /// Turns a list's pages until there are enough.
    pub(crate) async fn of<T>(
        &self,
        page: impl AsyncFn(Option<&str>) -> Result<Page<T>, Error>,
    ) -> anyhow::Result<Vec<T>> {
        let limit = self.limit as usize;
        let mut list = page(None).await?;
        // Bounded by count too, since a page may be empty and still have a next.
        for _ in 0..limit {
            let Some(after) = list.next.as_deref().filter(|_| list.items.len() < limit) else { break };
            let more = page(Some(after)).await?;
            list.items.extend(more.items);
            list.next = more.next;
        }
        self.cut(&mut list.items, list.next.is_some());
        Ok(list.items)
    }

    pub(crate) fn cut<T>(&self, items: &mut Vec<T>, has_more: bool) {
        if items.len() > self.limit as usize || has_more {
            tracing::info!("There may be more than these {}; raise --limit to see them", self.limit);
        }
        items.truncate(self.limit as usize);
    }
}
