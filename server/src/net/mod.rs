//! HTTP and WebSockets: everything between a TCP connection and a room's mailbox.

mod accept;
mod accounts;
mod admin;
mod api;
mod caller;
mod calls;
mod embedded;
mod errands;
mod failure;
mod handshake;
mod headers;
mod lists;
mod members;
mod organisers;
mod page;
mod parts;
mod peer;
mod preview;
mod record;
mod redirect;
mod relay;
mod residents;
mod route;
mod socket;
mod state;
mod stream;
mod tournaments;
mod upgrade;
mod wire;

use std::sync::Arc;

pub(crate) use accept::accept;
pub(crate) use admin::admin_routes;
use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::middleware::{from_fn_with_state, map_request_with_state};
use axum::routing::get;
use carom_shared::protocol::SOCKET_PATH;
pub(crate) use embedded::Embedded;
pub(crate) use redirect::redirect_routes;
#[cfg(test)]
pub(crate) use relay::{Link, RelayedRequest, SocketRelay, relay_over};
pub(crate) use state::AppState;

use crate::config::Config;

pub(crate) fn player_routes(config: &Config, embedded: Option<Embedded>, state: Arc<AppState>) -> Router {
    let noting_route = map_request_with_state(state.route.clone(), route::note);
    page::routes(config.page_dir.as_deref(), embedded)
        .layer(from_fn_with_state(state.clone(), preview::add_to_page))
        .route("/healthz", get(health))
        .route(SOCKET_PATH, get(upgrade::upgrade).layer(noting_route))
        .route("/cluster/{room}", get(peer::upgrade))
        .nest("/api", api::routes(state.clone()))
        .with_state(state)
}

async fn health(State(state): State<Arc<AppState>>) -> (StatusCode, String) {
    match state.node.trouble() {
        Some(cause) => (StatusCode::SERVICE_UNAVAILABLE, format!("the database is failing: {cause}\n")),
        None => (StatusCode::OK, "ok\n".to_owned()),
    }
}
