//! The routes of tournaments.

use std::sync::Arc;

use axum::body::{Body as Upload, to_bytes};
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, put};
use axum::{Json, Router};
use carom_shared::club::{Tournament, TournamentAct, TournamentId, TournamentSummary, TournamentTerms};
use carom_shared::protocol::{Code, Refusal};
use serde::Deserialize;

use super::AppState;
use super::caller::{Body, Organiser, SignedInAs};
use super::failure::{Answer, Done, Failure};
use super::lists::Cursor;
use crate::director::no_such_tournament;
use crate::limits::{ENTRY_LIST_BYTES, HTTP_HEAD_TIME};
use crate::tournament::{matches_csv, standings_csv};

type App = State<Arc<AppState>>;

pub(super) fn open_routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/tournaments", get(list))
        .route("/tournaments/{id}", get(show))
        .route("/tournaments/{id}/matches.csv", get(|state, id| sheet(state, id, "matches", matches_csv)))
        .route(
            "/tournaments/{id}/standings.csv",
            get(|state, id| sheet(state, id, "standings", standings_csv)),
        )
}

pub(super) fn own_routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/tournaments", post(create))
        .route("/tournaments/{id}/entry", put(enter).delete(withdraw))
        .route("/tournaments/{id}/acts", post(act).layer(DefaultBodyLimit::max(ENTRY_LIST_BYTES)))
        .route("/tournaments/{id}/list", post(enter_list))
}

fn id_in(Path(id): Path<String>) -> Result<TournamentId, Refusal> {
    id.parse().map_err(|_| no_such_tournament())
}

async fn list(state: App, Query(cursor): Query<Cursor>) -> Result<Response, Failure> {
    let director = state.node.director.clone();
    state.errands.answer(async move { director.list(cursor.after.as_deref()).await }).await
}

#[derive(Deserialize)]
struct Since {
    since: Option<u64>,
}

async fn show(
    state: App,
    id: Path<String>,
    Query(Since { since }): Query<Since>,
) -> Result<Response, Failure> {
    let (director, id) = (state.node.director.clone(), id_in(id)?);
    state.errands.answer(async move { director.show(id, since).await }).await
}

async fn sheet(
    state: App,
    id: Path<String>,
    name: &'static str,
    write: fn(&Tournament) -> Vec<u8>,
) -> Result<Response, Failure> {
    let (director, id) = (state.node.director.clone(), id_in(id)?);
    let csv = state.errands.run(async move { Ok(write(&director.show(id, None).await?)) }).await?;
    let saved_as = format!("attachment; filename=\"carom-{id}-{name}.csv\"");
    let headers =
        [(header::CONTENT_TYPE, "text/csv; charset=utf-8"), (header::CONTENT_DISPOSITION, &saved_as)];
    Ok((headers, csv).into_response())
}

#[derive(Deserialize)]
struct Chosen {
    id: Option<TournamentId>,
}

async fn create(
    state: App,
    Organiser(by): Organiser,
    Query(Chosen { id }): Query<Chosen>,
    Body(terms): Body<TournamentTerms>,
) -> Answer<TournamentSummary> {
    Ok(Json(state.node.director.create(&by, id, terms).await?))
}

#[derive(Deserialize)]
struct OwnEntry {
    partner: Option<String>,
}

async fn enter(
    state: App,
    SignedInAs(holder): SignedInAs,
    id: Path<String>,
    Body(entry): Body<OwnEntry>,
) -> Done {
    state.node.director.enter_own(&holder.member, id_in(id)?, entry.partner).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn withdraw(state: App, SignedInAs(holder): SignedInAs, id: Path<String>) -> Done {
    state.node.director.withdraw_own(&holder.member, id_in(id)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Consent {
    /// Matches' numbers, parted by commas.
    undoing: String,
    charset: Option<String>,
}

impl Consent {
    fn undoing(&self) -> Result<Vec<u32>, Refusal> {
        let numbers = self.undoing.split(',').filter(|number| !number.is_empty()).map(str::parse);
        let numbers: Result<_, _> = numbers.collect();
        numbers.map_err(|_| {
            Refusal::new(Code::MALFORMED, "`undoing` must be matches' numbers, parted by commas")
        })
    }
}

async fn act(
    state: App,
    Organiser(by): Organiser,
    id: Path<String>,
    Query(consent): Query<Consent>,
    Body(act): Body<TournamentAct>,
) -> Result<Response, Failure> {
    let (director, id) = (state.node.director.clone(), id_in(id)?);
    state.errands.answer(async move { director.act(&by, id, &act, consent.undoing()?).await }).await
}

async fn enter_list(
    state: App,
    Organiser(by): Organiser,
    id: Path<String>,
    Query(consent): Query<Consent>,
    upload: Upload,
) -> Result<Response, Failure> {
    let (director, id) = (state.node.director.clone(), id_in(id)?);
    let charset = consent.charset.as_deref().map(str::parse).transpose();
    let charset =
        charset.map_err(|cause: &str| Refusal::new(Code::MALFORMED, format!("`charset`: {cause}")))?;
    let late = |_| Refusal::new(Code::MALFORMED, "the list did not come in time");
    let bytes =
        tokio::time::timeout(HTTP_HEAD_TIME, to_bytes(upload, ENTRY_LIST_BYTES)).await.map_err(late)?;
    let kib = ENTRY_LIST_BYTES / 1024;
    let bytes = bytes.map_err(|_| {
        Refusal::new(Code::TOO_LARGE, format!("an entry list may be at most {kib} KiB"))
            .with_korean(format!("명단은 {kib} KiB까지 올릴 수 있습니다."))
    })?;
    state
        .errands
        .answer(async move { director.enter_list(&by, id, (&bytes, charset), consent.undoing()?).await })
        .await
}
