//! The routes of resident bots and their ladder.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, put};
use carom_shared::club::Residence;
use carom_shared::protocol::Page;
use serde::Deserialize;

use super::AppState;
use super::caller::{Body, SignedInAs};
use super::failure::{Done, Failure};
use super::members::ask;
use crate::limits::PAGE_ITEMS;

type App = State<Arc<AppState>>;

pub(super) fn open_routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/bots", get(bots))
        .route("/ladder", get(ladder))
        .route("/ladder/matches", get(matches))
}

pub(super) fn own_routes() -> Router<Arc<AppState>> {
    Router::new().route("/me/residence", put(reside).delete(move_out))
}

async fn reside(state: App, SignedInAs(holder): SignedInAs, Body(residence): Body<Residence>) -> Done {
    state.node.club.reside(&holder.member, &residence).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn move_out(state: App, SignedInAs(holder): SignedInAs) -> Done {
    state.node.club.move_out(&holder.member).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn bots(state: App) -> Result<Response, Failure> {
    ask(&state, |club| async move {
        Ok(Page::new(club.lodgers().await?.into_iter().take(PAGE_ITEMS).map(|bot| bot.shown).collect(), None))
    })
    .await
}

async fn ladder(state: App) -> Result<Response, Failure> {
    let ladder = state.node.ladder.clone();
    state.errands.answer(async move { ladder.show().await }).await
}

#[derive(Deserialize)]
struct Whose {
    player: Option<String>,
    after: Option<String>,
}

async fn matches(state: App, Query(Whose { player, after }): Query<Whose>) -> Result<Response, Failure> {
    let ladder = state.node.ladder.clone();
    state.errands.answer(async move { ladder.matches(player.as_deref(), after.as_deref()).await }).await
}
