//! The title and picture that a chat shows for a link to this server, as Open Graph tags in the page.
//!
//! They tell no more than the lobby tells a stranger. So a private room, a room that does not exist, and any room
//! of a server with a password all look the same.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use carom_shared::protocol::RoomSummary;
use carom_shared::room::RoomCode;
use html_escape::encode_double_quoted_attribute;
use url::Url;

use super::AppState;
use crate::limits;
use crate::site::link_to;

/// Whoever reads the chat, it is the chat's server that asks, so the words are in both languages.
const TITLE: &str = "Carom · 당구";
const INVITATION: &str = "Carom · You are invited · 함께 해요";
const DESCRIPTION: &str =
    "Open the link, and play in your browser. 링크를 열면 브라우저에서 바로 할 수 있습니다.";
/// The page's build draws it.
const PICTURE: &str = "invitation.png";
const HEAD_END: &str = "</head>";

pub(super) async fn add_to_page(
    State(state): State<Arc<AppState>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let (is_get, uri, headers) =
        (request.method() == Method::GET, request.uri().clone(), request.headers().clone());
    let response = next.run(request).await;
    let kind = response.headers().get(header::CONTENT_TYPE);
    let is_html = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if !(is_get && is_html && response.status() == StatusCode::OK) {
        return response;
    }
    let (title, description) = match uri.path().strip_prefix("/r/") {
        None => (TITLE.to_owned(), DESCRIPTION.to_owned()),
        Some(rest) => match public_room(&state, rest, peer, &headers).await {
            Some(room) => words_for(&room),
            None => (INVITATION.to_owned(), DESCRIPTION.to_owned()),
        },
    };
    let (mut head, body) = response.into_parts();
    // The page's own handler has read it whole, and within a limit.
    let Ok(html) = to_bytes(body, usize::MAX).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let tags = tags(&title, &description, own_address(&state, &headers).as_ref());
    head.headers.remove(header::CONTENT_LENGTH);
    let html = String::from_utf8_lossy(&html).replacen(HEAD_END, &(tags + HEAD_END), 1);
    Response::from_parts(head, Body::from(html))
}

/// The page is never refused, or held up for long, for the sake of its preview.
async fn public_room(
    state: &AppState,
    rest: &str,
    peer: SocketAddr,
    headers: &HeaderMap,
) -> Option<RoomSummary> {
    let node = &state.node;
    node.admission.check_password(None).ok()?;
    let code: RoomCode = rest.trim_end_matches(|letter: char| letter.is_ascii_punctuation()).parse().ok()?;
    node.addresses.note_request(node.addresses.client(peer.ip(), headers)).ok()?;
    let directory = node.stores.directory.clone();
    let finding = state.errands.run(async move { Ok(directory.listed_room(code).await?) });
    tokio::time::timeout(limits::PREVIEW_TIME, finding).await.ok()?.ok()?
}

fn words_for(room: &RoomSummary) -> (String, String) {
    let game = match room.rules["game"].as_str().unwrap_or(&room.charter.kind) {
        "four-ball" => "Four-ball · 4구",
        "three-cushion" => "Three-cushion · 3쿠션",
        "building" => "Building · 건축",
        "arena" => "Arena · 아레나",
        other => other,
    };
    let names = Vec::from_iter(room.players.iter().map(|player| player.name.as_str()));
    let description = if names.is_empty() { DESCRIPTION.to_owned() } else { names.join(", ") };
    (format!("Carom · {game}"), description)
}

/// A chat takes only a whole address for the picture.
fn own_address(state: &AppState, headers: &HeaderMap) -> Option<Url> {
    let scheme = if state.is_https { "https" } else { "http" };
    let asked = || Url::parse(&format!("{scheme}://{}", headers.get(header::HOST)?.to_str().ok()?)).ok();
    state.public_url.clone().or_else(asked)
}

fn tags(title: &str, description: &str, address: Option<&Url>) -> String {
    let picture = address.map(|address| link_to(Some(address), &format!("/{PICTURE}")));
    let properties =
        [("type", "website"), ("site_name", "Carom"), ("title", title), ("description", description)];
    let tag = |(name, content)| {
        format!("<meta property=\"og:{name}\" content=\"{}\">", encode_double_quoted_attribute(content))
    };
    let tags: String =
        properties.into_iter().chain(picture.as_deref().map(|url| ("image", url))).map(tag).collect();
    tags + "<meta name=\"twitter:card\" content=\"summary_large_image\">"
}
