//! The owner's end of another node's relay.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use carom_shared::protocol::{Encoding, MAX_MESSAGE_BYTES, Refusal};
use carom_shared::room::RoomCode;

use super::AppState;
use super::handshake::Handshake;
use super::relay::{ANSWER_HEADER, KNOCK_HEADER, RelayedRequest, VERSION, VERSION_HEADER};
use super::socket::{Ending, Socket};
use super::upgrade::take_place;
use crate::addresses::Address;
use crate::mailbox::{Mailbox, Request, restarting};

/// A hello grows when it is encoded again with every field.
const MAX_REQUEST_BYTES: usize = 8 * MAX_MESSAGE_BYTES;

pub(super) async fn upgrade(
    State(state): State<Arc<AppState>>,
    Path(room): Path<RoomCode>,
    headers: HeaderMap,
    handshake: Handshake,
) -> Response {
    let knock = headers.get(KNOCK_HEADER).and_then(|knock| knock.to_str().ok());
    let answer =
        state.node.stores.cluster.as_ref().zip(knock).and_then(|(cluster, knock)| cluster.answer(knock));
    let Some(answer) = answer.map(str::to_owned) else {
        return (StatusCode::FORBIDDEN, "only a node of this cluster may come here\n").into_response();
    };
    let mut route = HeaderMap::new();
    state.route.compare(&headers);
    state.route.tell(&mut route);
    let upgraded = handshake.accept(MAX_REQUEST_BYTES, move |socket| {
        state.sockets.spawn(serve(state.clone(), Box::new(Socket::of_node(socket)), room));
    });
    ([(ANSWER_HEADER, &*answer), (VERSION_HEADER, VERSION)], route, upgraded).into_response()
}

async fn serve(state: Arc<AppState>, mut socket: Box<Socket>, room: RoomCode) {
    let _place = match take_place(&state) {
        Ok(place) => place,
        Err(refusal) => return Box::pin(socket.say_goodbye(refusal)).await,
    };
    let mut address = None;
    let entered =
        Box::pin(state.stopping.run_until_cancelled(enter(&state, &mut socket, room, &mut address))).await;
    // The client's own node counts its messages, but only the room can tell which are commands.
    let count = || state.node.addresses.note_messages(address?, 1);
    socket.stay(entered.unwrap_or_else(|| Err(Some(restarting()))), count).await;
}

async fn enter(
    state: &AppState,
    socket: &mut Socket,
    room: RoomCode,
    client: &mut Option<Address>,
) -> Result<Mailbox, Ending> {
    let request: RelayedRequest =
        Encoding::MessagePack.decode(&socket.first_frame().await?).map_err(Refusal::from)?;
    let request = Request::from(request);
    if let Request::Enter(visitor) = &request {
        *client = visitor.address;
        socket.set_outbox(visitor.outbox.clone());
    }
    let mailbox = state.node.admission.serve_relayed(room, &request).await?;
    if !matches!(request, Request::Enter(_)) {
        // An empty frame says that an order is done. The other node then hangs up.
        socket.outbox().send(Bytes::new());
    }
    Ok(mailbox)
}
