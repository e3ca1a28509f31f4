//! The owner's end of another node's relay.

use std::sync::Arc;

use axum::extract::ws::WebSocket;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use carom_shared::protocol::{Encoding, MAX_MESSAGE_BYTES, Refusal};
use carom_shared::room::RoomCode;

use super::Front;
use super::socket::{Ending, Socket};
use super::upgrade::{limited, take_place};
use crate::hall::{ANSWER_HEADER, Errand, KNOCK_HEADER};
use crate::link::Link;
use crate::task::{self, Mailbox};

/// A hello grows when it is encoded again with every field.
const MAX_ERRAND_BYTES: usize = 8 * MAX_MESSAGE_BYTES;

pub(super) async fn upgrade(
    State(front): State<Arc<Front>>,
    Path(room): Path<RoomCode>,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Response {
    let knock = headers.get(KNOCK_HEADER).and_then(|knock| knock.to_str().ok());
    let answer = front.hall.store.cluster().zip(knock).and_then(|(cluster, knock)| cluster.answer(knock));
    let Some(answer) = answer.map(str::to_owned) else {
        return (StatusCode::FORBIDDEN, "only a node of this cluster may come here\n").into_response();
    };
    let upgraded = limited(request, MAX_ERRAND_BYTES).on_upgrade(move |socket| async move {
        front.sockets.spawn(serve(front.clone(), socket, room));
    });
    ([(ANSWER_HEADER, answer)], upgraded).into_response()
}

async fn serve(front: Arc<Front>, socket: WebSocket, room: RoomCode) {
    let mut socket = Box::new(Socket::of_node(socket));
    let _place = match take_place(&front) {
        Ok(place) => place,
        Err(refusal) => return Box::pin(socket.say_goodbye(refusal)).await,
    };
    let entered = Box::pin(front.stopping.run_until_cancelled(enter(&front, &mut socket, room))).await;
    socket.stay(entered.unwrap_or_else(|| Err(Some(task::restarting())))).await;
}

async fn enter(front: &Front, socket: &mut Socket, room: RoomCode) -> Result<Mailbox, Ending> {
    let errand = Encoding::MessagePack.decode(&socket.first_frame().await?).map_err(Refusal::from)?;
    let is_json = matches!(errand, Errand::Enter { is_json: true, .. });
    let link = Link::new(if is_json { Encoding::Json } else { Encoding::MessagePack });
    socket.set_link(link.clone());
    let mailbox = front.hall.ask_here(room, &errand, Some(&link)).await?.ok_or_else(task::restarting)?;
    if !matches!(errand, Errand::Enter { .. }) {
        // An order's "done". The other node then hangs up.
        link.send(Bytes::new());
    }
    Ok(mailbox)
}
