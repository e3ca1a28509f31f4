//! From an HTTP request to a WebSocket that has entered a room.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, header};
use axum::response::Response;
use carom_shared::club::Key;
use carom_shared::protocol::{self, Code, Encoding, Hello, MAX_MESSAGE_BYTES, Refusal};
use serde::Deserialize;
use tokio::sync::SemaphorePermit;
use url::Url;

use super::AppState;
use super::caller::{OwnPage, is_at_host};
use super::failure::Failure;
use super::handshake::Handshake;
use super::socket::Socket;
use crate::addresses::Address;
use crate::limits;
use crate::mailbox::{Mailbox, restarting};
use crate::outbox::Outbox;

pub(super) async fn upgrade(
    State(state): State<Arc<AppState>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    handshake: Handshake,
) -> Result<Response, Failure> {
    check_origin(&state, &headers)?;
    let address = state.node.addresses.client(peer.ip(), &headers);
    let cookie = OwnPage::of_socket(&state, &headers).and_then(|page| page.key(&headers));
    let outbox = Outbox::new(handshake.encoding());
    Ok(handshake.accept(MAX_MESSAGE_BYTES, move |socket| {
        state.sockets.spawn(serve(state.clone(), Box::new(Socket::new(socket, outbox)), address, cookie));
    }))
}

/// Browsers let any page open a socket to any host, and say which page it was.
fn check_origin(state: &AppState, headers: &HeaderMap) -> Result<(), Refusal> {
    let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
    let is_allowed = |page: Url| state.origins.contains(&page.origin()) || is_at_host(&page, headers);
    if Url::parse(origin.to_str().unwrap_or_default()).is_ok_and(is_allowed) {
        return Ok(());
    }
    Err(Refusal::new(
        Code::NOT_ALLOWED,
        "pages from that site may not connect; see --public-url and --allow-origin",
    ))
}

pub(super) fn take_place(state: &AppState) -> Result<SemaphorePermit<'_>, Refusal> {
    state.free_sockets.try_acquire().map_err(|_| {
        Refusal::new(Code::TOO_MANY_SOCKETS, "the server has as many connections as it can hold")
            .retry_after(10 * limits::RETRY_MS)
    })
}

async fn serve(state: Arc<AppState>, mut socket: Box<Socket>, address: Address, cookie: Option<Key>) {
    let _held =
        match take_place(&state).and_then(|place| Ok((place, state.node.addresses.take_socket(address)?))) {
            Ok(held) => held,
            Err(refusal) => return Box::pin(socket.say_goodbye(refusal)).await,
        };
    let entered =
        Box::pin(state.stopping.run_until_cancelled(enter(&state, &mut socket, address, cookie))).await;
    socket
        .stay(entered.unwrap_or_else(|| Err(Some(restarting()))), || {
            state.node.addresses.note_messages(address, 1)
        })
        .await;
}

/// Fails with no refusal if the client has gone.
async fn enter(
    state: &AppState,
    socket: &mut Socket,
    address: Address,
    cookie: Option<Key>,
) -> Result<Mailbox, Option<Refusal>> {
    let frame = socket.first_frame().await?;
    let mut hello = read_hello(socket.outbox().encoding(), &frame)?;
    hello.key = hello.key.or(cookie);
    let admitted = state.node.admission.admit(Arc::new(hello), socket.outbox().clone(), address).await;
    // So that the club stops watching its key.
    Ok(admitted.inspect_err(|_| socket.outbox().hang_up())?)
}

/// The version is read first, since another version's hello may have any shape.
fn read_hello(encoding: Encoding, frame: &[u8]) -> Result<Hello, Refusal> {
    #[derive(Deserialize)]
    struct Version {
        protocol: u32,
    }
    match encoding.decode(frame)? {
        Version { protocol: protocol::VERSION } => Ok(encoding.decode(frame)?),
        Version { protocol } => Err(Refusal::new(
            Code::PROTOCOL_VERSION,
            format!(
                "the server speaks protocol {} and this client {protocol}; use the server's release",
                protocol::VERSION
            ),
        )),
    }
}
