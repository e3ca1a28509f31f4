//! The routes that show members' figures.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::get;
use carom_shared::carom::{Cloth, Discipline};
use carom_shared::protocol::{Code, Page, Refusal};
use serde::{Deserialize, Serialize};

use super::AppState;
use super::accounts::sign_up;
use super::caller::Viewer;
use super::failure::Failure;
use crate::club::{Club, Conditions, MemberFilter, RankingBy};

type App = State<Arc<AppState>>;

pub(super) fn routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/members", get(members).post(sign_up))
        .route("/members/{name}", get(profile))
        .route("/ranking", get(ranking))
        .route("/handicaps", get(handicaps))
        .route("/matches/{record}/changes", get(changes))
}

/// Makes the answer as an errand, away from the rooms' threads.
pub(super) async fn ask<T: Serialize, F: Future<Output = Result<T, Refusal>> + Send + 'static>(
    state: &AppState,
    question: impl FnOnce(Arc<Club>) -> F,
) -> Result<Response, Failure> {
    state.errands.answer(question(state.node.club.clone())).await
}

async fn members(
    state: App,
    Viewer(viewer): Viewer,
    Query(filter): Query<MemberFilter>,
) -> Result<Response, Failure> {
    ask(&state, |club| async move { club.members(viewer.as_ref(), &filter).await }).await
}

async fn profile(state: App, Viewer(viewer): Viewer, Path(name): Path<String>) -> Result<Response, Failure> {
    ask(&state, |club| async move { club.profile(viewer.as_ref(), &name).await }).await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ranking {
    game: Discipline,
    by: RankingBy,
    bots: bool,
    after: Option<String>,
}

async fn ranking(
    state: App,
    Query(Ranking { game, by, bots, after }): Query<Ranking>,
) -> Result<Response, Failure> {
    ask(&state, |club| async move { club.ranking(game, by, bots, after.as_deref()).await }).await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Table {
    members: String,
    game: Discipline,
    cloth: Cloth,
    no_aim_line: bool,
}

async fn handicaps(
    state: App,
    Query(Table { members, game, cloth, no_aim_line }): Query<Table>,
) -> Result<Response, Failure> {
    let members: Result<Vec<_>, _> = members.split(',').map(str::parse).collect();
    let members =
        members.map_err(|_| Refusal::new(Code::MALFORMED, "`members` must be ids, parted by commas"))?;
    let conditions = Conditions { game, cloth, no_aim_line };
    ask(&state, |club| async move { Ok(Page::new(club.handicaps(&members, conditions).await?, None)) }).await
}

async fn changes(state: App, Path(record): Path<String>) -> Result<Response, Failure> {
    let record = record.parse()?;
    ask(&state, |club| async move { Ok(Page::new(club.changes(record).await?, None)) }).await
}
