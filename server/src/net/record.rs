//! A match's record over HTTP.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::{Code, MatchSummary, Refusal};
use carom_shared::record::Header;
use carom_shared::room::Event;
use serde::Deserialize;

use super::AppState;
use super::failure::Failure;
use super::parts::{Part, in_parts};
use crate::limits;
use crate::packing::unpack;
use crate::room::unknown_game;
use crate::store::{MatchStore, StoreError, StoredMatch};

pub(super) async fn download(
    State(state): State<Arc<AppState>>,
    Path(id): Path<String>,
) -> Result<Response, Failure> {
    let (id, store) = (id.parse()?, state.node.stores.matches.clone());
    let beginning = async move {
        let StoredMatch { number, summary, seqs } = store.find_match(id).await?.ok_or_else(no_such_record)?;
        Unsent { store, kind: summary.kind.clone(), number, seqs }.next_part(Some(&summary)).await
    };
    let body = in_parts(state, beginning, |unsent: Unsent| unsent.next_part(None)).await?;
    Ok(([(header::CONTENT_TYPE, "application/jsonl"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")], body)
        .into_response())
}

pub(super) fn no_such_record() -> Refusal {
    Refusal::new(Code::NO_SUCH_RECORD, "there is no such record: the match has not ended, or was deleted")
}

/// The events of a record that have yet to be sent.
struct Unsent {
    store: Arc<dyn MatchStore>,
    kind: String,
    number: u64,
    seqs: std::ops::Range<u64>,
}

impl Unsent {
    async fn next_part(mut self, header: Option<&MatchSummary>) -> Result<Part<Self>, Failure> {
        let events = self.store.match_events(self.number, self.seqs.start, limits::RECORD_PART_BYTES).await?;
        if events.is_empty() {
            return Err(no_such_record().into());
        }
        self.seqs.start += events.len() as u64;
        let lines = with_game(&self.kind, JsonLines { header, events: &events }).ok_or_else(unknown_game)?;
        let lines = lines.map_err(|error| StoreError(format!("a stored record cannot be read: {error}")))?;
        Ok((lines.into(), (!self.seqs.is_empty()).then_some(self)))
    }
}

struct JsonLines<'a> {
    header: Option<&'a MatchSummary>,
    events: &'a [Bytes],
}

impl WithGame for JsonLines<'_> {
    type Output = anyhow::Result<Vec<u8>>;

    fn run<G: Game>(self) -> Self::Output {
        let mut lines = Vec::new();
        if let Some(summary) = self.header {
            let rules = G::Rules::deserialize(&summary.rules)?;
            serde_json::to_writer(&mut lines, &Header::of_match::<G>(&rules, summary.ended_unix_s))?;
            lines.push(b'\n');
        }
        for event in self.events {
            serde_json::to_writer(&mut lines, &unpack::<Event<G>>(event)?)?;
            lines.push(b'\n');
        }
        Ok(lines)
    }
}
