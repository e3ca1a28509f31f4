//! Lists and records over HTTP.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Path, Query, Request, State};
use axum::http::header;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use axum_extra::headers::authorization::Basic;
use axum_extra::headers::{Authorization, HeaderMapExt};
use bytes::Bytes;
use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::{Code, MatchSummary, Page, Refusal, RoomSummary};
use carom_shared::record::Header;
use carom_shared::room::Event;
use serde::Deserialize;

use super::AppState;
use super::failure::Failure;
use crate::limits;
use crate::packing::unpack;
use crate::room::unknown_game;
use crate::store::{RoomFilter, StoreError};

pub(super) fn routes(state: Arc<AppState>) -> Router<Arc<AppState>> {
    Router::new()
        .route("/rooms", get(|state, cursor| rooms(state, cursor, RoomFilter::Listed)))
        .route("/matches", get(|state, cursor| matches(state, cursor, false)))
        .route_layer(middleware::from_fn_with_state(state.clone(), require_password))
        // A record's id is a secret of its own, so its link works for a friend outside the club.
        .route("/matches/{record}", get(record))
        .route("/schema/{kind}/{sender}", get(schema))
        .route_layer(middleware::from_fn_with_state(state, limit_rate))
}

async fn limit_rate(
    State(state): State<Arc<AppState>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let addresses = &state.node.addresses;
    addresses.note_request(addresses.client(peer.ip(), request.headers()))?;
    Ok(next.run(request).await)
}

async fn require_password(
    State(state): State<Arc<AppState>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let login = request.headers().typed_get::<Authorization<Basic>>();
    state.node.admission.check_password(login.as_ref().map(Authorization::password))?;
    Ok(next.run(request).await)
}

#[derive(Debug, Deserialize)]
pub(super) struct Cursor {
    after: Option<String>,
}

pub(super) async fn rooms(
    State(state): State<Arc<AppState>>,
    Query(cursor): Query<Cursor>,
    filter: RoomFilter,
) -> Result<Json<Page<RoomSummary>>, Failure> {
    let rooms =
        state.node.stores.directory.rooms(filter, cursor.after.map(|code| code.parse()).transpose()?).await?;
    let next = rooms.get(limits::PAGE_ITEMS - 1).map(|room| room.charter.code.to_string());
    Ok(Json(Page::new(rooms, next)))
}

pub(super) async fn matches(
    State(state): State<Arc<AppState>>,
    Query(cursor): Query<Cursor>,
    with_private: bool,
) -> Result<Json<Page<MatchSummary>>, Failure> {
    let before = cursor.after.map(|number| number.parse()).transpose();
    let before =
        before.map_err(|_| Refusal::new(Code::MALFORMED, "`after` must be the `next` of an earlier page"))?;
    let matches = state.node.stores.matches.matches(with_private, before).await?;
    let next = matches.get(limits::PAGE_ITEMS - 1).map(|(number, _)| number.to_string());
    Ok(Json(Page::new(matches.into_iter().map(|(_, summary)| summary).collect(), next)))
}

pub(super) async fn record(
    State(state): State<Arc<AppState>>,
    Path(id): Path<String>,
) -> Result<Response, Failure> {
    let (summary, events) =
        state.node.stores.matches.record(id.parse()?).await?.ok_or_else(no_such_record)?;
    let write = move || with_game(&summary.kind, JsonLines { summary: &summary, events: &events });
    let lines = tokio::task::spawn_blocking(write).await.ok().flatten().ok_or_else(unknown_game)?;
    let lines = lines.map_err(|error| StoreError(format!("a stored record cannot be read: {error}")))?;
    Ok(([(header::CONTENT_TYPE, "application/jsonl"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")], lines)
        .into_response())
}

pub(super) fn no_such_record() -> Refusal {
    Refusal::new(Code::NO_SUCH_RECORD, "there is no such record: the match has not ended, or was deleted")
}

struct JsonLines<'a> {
    summary: &'a MatchSummary,
    events: &'a [Bytes],
}

impl WithGame for JsonLines<'_> {
    type Output = anyhow::Result<Vec<u8>>;

    fn run<G: Game>(self) -> Self::Output {
        let rules = G::Rules::deserialize(&self.summary.rules)?;
        let mut lines = serde_json::to_vec(&Header::of_match::<G>(&rules, self.summary.ended_unix_s))?;
        lines.push(b'\n');
        for event in self.events {
            serde_json::to_writer(&mut lines, &unpack::<Event<G>>(event)?)?;
            lines.push(b'\n');
        }
        Ok(lines)
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sender {
    Client,
    Server,
}

async fn schema(Path((kind, sender)): Path<(String, Sender)>) -> Result<Json<serde_json::Value>, Failure> {
    Ok(Json(with_game(&kind, sender).ok_or_else(unknown_game)?))
}

impl WithGame for Sender {
    type Output = serde_json::Value;

    fn run<G: Game>(self) -> Self::Output {
        match self {
            Self::Client => carom_shared::schema::from_client::<G>(),
            Self::Server => carom_shared::schema::from_server::<G>(),
        }
    }
}
