//! HTTP and WebSockets: everything between a TCP connection and a room's mailbox.

mod accept;
mod admin;
mod api;
#[cfg(feature = "page")]
mod embedded;
mod failure;
mod page;
mod peer;
mod socket;
mod upgrade;

use std::sync::Arc;

pub(crate) use accept::accept;
pub(crate) use admin::admin_routes;
use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use carom_shared::protocol::SOCKET_PATH;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::config::Config;
use crate::hall::Hall;

/// What every request handler shares.
#[derive(Debug)]
pub(crate) struct Front {
    pub(crate) hall: Arc<Hall>,
    pub(crate) stopping: CancellationToken,
    /// The open WebSockets, which a stopping server waits for.
    pub(crate) sockets: TaskTracker,
    free_sockets: Semaphore,
    origins: Vec<url::Origin>,
}

impl Front {
    pub(crate) fn new(config: &Config, hall: Arc<Hall>) -> Arc<Self> {
        Arc::new(Self {
            hall,
            stopping: CancellationToken::new(),
            sockets: TaskTracker::new(),
            free_sockets: Semaphore::new(config.max_sockets as usize),
            origins: config.allow_origin.iter().chain(&config.public_url).map(url::Url::origin).collect(),
        })
    }
}

pub(crate) fn player_routes(config: &Config, front: Arc<Front>) -> Router {
    page::routes(config.page_dir.as_deref())
        .route("/healthz", get(health))
        .route(SOCKET_PATH, get(upgrade::upgrade))
        .route("/cluster/{room}", get(peer::upgrade))
        .nest("/api", api::routes(front.clone()))
        .with_state(front)
}

async fn health(State(front): State<Arc<Front>>) -> (StatusCode, String) {
    match front.hall.trouble() {
        Some(cause) => (StatusCode::SERVICE_UNAVAILABLE, format!("the database is failing: {cause}\n")),
        None => (StatusCode::OK, "ok\n".to_owned()),
    }
}
