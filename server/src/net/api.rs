//! The routes under `/api`, and who may use which.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, DefaultBodyLimit, Path, Query, Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use axum_extra::headers::authorization::Basic;
use axum_extra::headers::{Authorization, HeaderMapExt};
use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::protocol::MAX_MESSAGE_BYTES;
use serde::Deserialize;

use super::caller::{Viewer, identify};
use super::failure::Failure;
use super::lists::{self, Cursor};
use super::{AppState, accounts, calls, members, organisers, record, residents, tournaments};
use crate::room::unknown_game;
use crate::store::RoomFilter;

/// Each layer guards only the routes above it.
pub(super) fn routes(state: Arc<AppState>) -> Router<Arc<AppState>> {
    Router::new()
        .route("/rooms", get(|state, cursor| lists::rooms(state, cursor, RoomFilter::Listed)))
        .route("/queues", get(lists::queues))
        .route("/matches", get(matches))
        .merge(members::routes())
        .merge(tournaments::open_routes())
        .merge(residents::open_routes())
        .route("/challenges", post(calls::challenge))
        .route_layer(middleware::from_fn_with_state(state.clone(), require_password))
        .merge(accounts::own_routes())
        .merge(organisers::routes())
        .merge(tournaments::own_routes())
        .merge(residents::own_routes())
        .route_layer(middleware::from_fn_with_state(state.clone(), identify))
        .merge(accounts::open_routes())
        .route_layer(middleware::map_response(forbid_storing))
        // A record's id is a secret of its own, so its link works for a friend outside the club.
        .route("/matches/{record}", get(record::download))
        .route("/schema/{kind}/{sender}", get(schema))
        .route_layer(middleware::from_fn_with_state(state, limit_rate))
        .route_layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES))
}

/// An answer may be for one member alone.
async fn forbid_storing(mut response: Response) -> Response {
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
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
    Viewer(member): Viewer,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if member.is_none() {
        let login = request.headers().typed_get::<Authorization<Basic>>();
        state.node.admission.check_password(login.as_ref().map(Authorization::password))?;
    }
    Ok(next.run(request).await)
}

#[derive(Deserialize)]
struct Whose {
    member: Option<String>,
}

async fn matches(
    state: State<Arc<AppState>>,
    Viewer(viewer): Viewer,
    Query(whose): Query<Whose>,
    cursor: Query<Cursor>,
) -> Result<Response, Failure> {
    let Some(name) = whose.member else { return lists::matches(state, cursor, false).await };
    members::ask(
        &state,
        |club| async move { club.history(viewer.as_ref(), &name, cursor.after.as_deref()).await },
    )
    .await
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sender {
    Client,
    Server,
}

async fn schema(
    State(state): State<Arc<AppState>>,
    Path((kind, sender)): Path<(String, Sender)>,
) -> Result<Response, Failure> {
    let describing =
        async move { Ok(Json(with_game(&kind, sender).ok_or_else(unknown_game)?).into_response()) };
    state.errands.run(describing).await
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
