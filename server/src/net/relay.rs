//! Standing in for a room that another node owns. Each visitor gets a WebSocket of its own to that node.
//!
//! Frames travel as binary messages, unchanged. A text message is the owner's refusal, and the last.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use carom_shared::carom::Match;
use carom_shared::protocol::{Encoding, Hello, Refusal, ServerMessage};
use carom_shared::room::RoomCode;
use futures_util::{Sink, SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use tokio_util::sync::CancellationToken;

use super::route::{OwnRoute, route_to};
use crate::addresses::Address;
use crate::mailbox::{Inbox, Input, Mailbox, Request, Visitor, restarting};
use crate::member::Member;
use crate::outbox::Outbox;
use crate::process;
use crate::registry::Relay;
use crate::room::{Carried, Order};
use crate::secret::SecretHash;
use crate::store::Peer;

pub(super) const KNOCK_HEADER: &str = "x-carom-knock";
pub(super) const ANSWER_HEADER: &str = "x-carom-answer";
/// The caller names the newest version of these messages that it speaks, and the owner the one that both
/// will use. A node that names none speaks the first.
pub(super) const VERSION_HEADER: &str = "x-carom-relay";
pub(super) const VERSION: &str = "1";
/// Until the owner's first message. Longer than a lease.
const REACHING_TIME: Duration = Duration::from_secs(8);
const READ_BUFFER_BYTES: usize = 1024;
const MAILBOX_MESSAGES: usize = 8;

type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// A WebSocket to another node, or what a simulation has in its place.
pub(crate) trait Link:
    futures_util::Stream<Item = Result<Message, Error>> + Sink<Message> + Unpin + Send + 'static
{
}

impl Link for Stream {}

/// A relay's first message, in MessagePack. Nodes of different releases exchange it, so it only gains
/// optional fields.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RelayedRequest {
    Enter {
        hello: Arc<Hello>,
        is_json: bool,
        address: Option<Address>,
        carried: Option<Carried>,
        member: Option<Member>,
    },
    Order(Order),
    Close,
}

impl From<&Request> for RelayedRequest {
    fn from(request: &Request) -> Self {
        match request {
            Request::Enter(Visitor { hello, outbox, address, carried, member }) => Self::Enter {
                hello: hello.clone(),
                is_json: outbox.encoding() == Encoding::Json,
                address: *address,
                carried: *carried,
                member: member.clone(),
            },
            Request::Order(order) => Self::Order(*order),
            Request::Close => Self::Close,
        }
    }
}

impl From<RelayedRequest> for Request {
    /// A visitor gets a new outbox, which the owner empties into the relay.
    fn from(request: RelayedRequest) -> Self {
        match request {
            RelayedRequest::Enter { hello, is_json, address, carried, member } => {
                let outbox = Outbox::new(if is_json { Encoding::Json } else { Encoding::MessagePack });
                Self::Enter(Visitor { hello, outbox, address, carried, member })
            }
            RelayedRequest::Order(order) => Self::Order(order),
            RelayedRequest::Close => Self::Close,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct SocketRelay {
    pub(super) route: Arc<OwnRoute>,
}

#[async_trait]
impl Relay for SocketRelay {
    async fn forward(
        &self,
        peer: Arc<Peer>,
        room: RoomCode,
        request: &Request,
        stop: CancellationToken,
    ) -> Result<Option<Mailbox>, Refusal> {
        relay_over(dial(&peer, room, &self.route), peer.clone(), request, stop).await
    }
}

/// Does all of [`Relay::forward`] but the dialling, which also gives the route by which a client might
/// reach the owner itself.
pub(crate) async fn relay_over(
    dialling: impl Future<Output = anyhow::Result<(impl Link, Option<u32>)>>,
    peer: Arc<Peer>,
    request: &Request,
    stop: CancellationToken,
) -> Result<Option<Mailbox>, Refusal> {
    let reaching = timeout(REACHING_TIME, reach(dialling, &peer, request.into()));
    let Some(reached) = peer.gone.run_until_cancelled(reaching).await else { return Ok(None) };
    let (stream, route, welcome) = reached.map_err(|_| restarting())??;
    let (mailbox, inbox) = mpsc::channel(MAILBOX_MESSAGES);
    if let Request::Enter(visitor) = request {
        let outbox = visitor.outbox.clone();
        outbox.send(welcome);
        if let Some(route) = route.filter(|_| visitor.hello.shortcuts) {
            // This message is the same for every game.
            outbox.send(Bytes::from(outbox.encoding().encode(&ServerMessage::<Match>::Shortcut { route })));
        }
        metrics::counter!("carom_relays_total").increment(1);
        process::spawn(async move {
            metrics::gauge!("carom_relayed_sockets").increment(1);
            outbox.close(tokio::select! {
                biased;
                reason = carry(stream, inbox, &outbox) => reason,
                () = peer.gone.cancelled() => restarting(),
                () = stop.cancelled() => restarting(),
            });
            metrics::gauge!("carom_relayed_sockets").decrement(1);
        });
    }
    Ok(Some(mailbox))
}

async fn reach<L: Link>(
    dialling: impl Future<Output = anyhow::Result<(L, Option<u32>)>>,
    peer: &Peer,
    request: RelayedRequest,
) -> Result<(Box<L>, Option<u32>, Bytes), Refusal> {
    let (mut stream, route) = match dialling.await {
        Ok(dialled) => dialled,
        Err(error) => {
            peer.unreachable.call_once(|| {
                tracing::warn!(
                    "the node at {} cannot be reached ({error}); if it is running, check its --advertise",
                    peer.url
                )
            });
            metrics::counter!("carom_relay_errors_total").increment(1);
            peer.doubted.notify_one();
            // Most likely its lease is running out. Visitors who were sent away would all keep coming back.
            return std::future::pending().await;
        }
    };
    stream.send(Message::binary(Encoding::MessagePack.encode(&request))).await.map_err(|_| restarting())?;
    let first = next_frame(&mut stream).await?;
    Ok((Box::new(stream), route, first))
}

async fn dial(peer: &Peer, room: RoomCode, own: &OwnRoute) -> anyhow::Result<(Stream, Option<u32>)> {
    let _turn = peer.dials.acquire().await?;
    let uri = format!("{}/cluster/{room}", peer.url.replacen("http", "ws", 1)).parse()?;
    let mut request = ClientRequestBuilder::new(uri)
        .with_header(KNOCK_HEADER, &peer.knock.0)
        .with_header(VERSION_HEADER, VERSION)
        .into_client_request()?;
    own.tell(request.headers_mut());
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
    let (stream, response) = connect_async_with_config(request, Some(config), true).await?;
    // Before a token or password is sent, since a stranger may have taken over a dead node's address.
    let answer = response.headers().get(ANSWER_HEADER).map(SecretHash::of);
    anyhow::ensure!(answer == Some(SecretHash::of(&peer.answer.0)), "it is no member of this cluster");
    if let Some(version) = response.headers().get(VERSION_HEADER).filter(|version| *version != VERSION) {
        anyhow::bail!("it relays in version {version:?} and this node in {VERSION}, so upgrade this node");
    }
    // The first release names no version. It would let a client that moves take its seat from a later device.
    let headers = response.headers();
    Ok((stream, headers.contains_key(VERSION_HEADER).then(|| route_to(headers))))
}

/// Gives what to tell the client.
async fn carry(mut stream: Box<impl Link>, mut inbox: Inbox, outbox: &Outbox) -> Refusal {
    loop {
        let carried = tokio::select! {
            biased;
            frame = next_frame(&mut *stream) => frame.map(|frame| pass_on(frame, outbox)),
            input = inbox.recv() => match input.map(|input| *input) {
                Some(Input::Frame(_, frame)) => stream.send(Message::Binary(frame)).await.map_err(|_| restarting()),
                _ => Err(restarting()),
            },
        };
        if let Err(reason) = carried {
            return reason;
        }
    }
}

/// A reader who falls behind does without chat and live aim, just as on the owner's own node.
fn pass_on(frame: Bytes, outbox: &Outbox) {
    match type_of(&frame, outbox.encoding()) {
        Some(b"chat") => outbox.offer(frame),
        Some(b"signal") => outbox.offer_signal(frame),
        _ => outbox.send(frame),
    }
}

/// Every release writes a message's type first, so the rest need not be read.
fn type_of(frame: &[u8], encoding: Encoding) -> Option<&[u8]> {
    if encoding == Encoding::Json {
        return frame.strip_prefix(br#"{"type":""#)?.split(|byte| *byte == b'"').next();
    }
    // A short map, whose first key and value are short strings.
    match frame {
        [0x80..=0x8f, 0xa4, b't', b'y', b'p', b'e', length @ 0xa0..=0xbf, rest @ ..] => {
            rest.get(..usize::from(length - 0xa0))
        }
        _ => None,
    }
}

/// Cancel-safe.
async fn next_frame(stream: &mut impl Link) -> Result<Bytes, Refusal> {
    loop {
        match stream.next().await {
            Some(Ok(Message::Binary(frame))) => return Ok(frame),
            Some(Ok(Message::Text(refusal))) => {
                return Err(serde_json::from_str(&refusal).unwrap_or_else(|_| restarting()));
            }
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
            _ => return Err(restarting()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::limits::{OUTBOX_MESSAGES, OUTBOX_SIGNALS};

    #[test]
    fn a_relayed_reader_who_falls_behind_misses_only_chat_and_aim() {
        let chat = json!({ "type": "chat", "player": 1, "name": "A", "text": "hi" });
        let shot = json!({ "aim_mdeg": 0, "power_permille": 10 });
        let aim = json!({ "type": "signal", "player": 1, "signal": { "type": "aim", "shot": shot } });
        let event = json!({ "type": "event", "seq": 1, "at_ms": 0, "room": { "type": "reopened" } });
        for encoding in [Encoding::MessagePack, Encoding::Json] {
            let frame = |message: &Value| {
                Bytes::from(encoding.encode(&ServerMessage::<Match>::deserialize(message).unwrap()))
            };
            for (dispensable, kept) in [(&chat, OUTBOX_SIGNALS), (&aim, 1)] {
                let outbox = Outbox::new(encoding);
                (0..=OUTBOX_MESSAGES).for_each(|_| pass_on(frame(dispensable), &outbox));
                pass_on(frame(&event), &outbox);
                let queued: Vec<_> = std::iter::from_fn(|| outbox.try_next().map(Result::unwrap)).collect();
                assert_eq!((queued.len(), queued.last()), (kept + 1, Some(&frame(&event))));
            }
        }
    }
}
