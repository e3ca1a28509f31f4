//! Standing in for a room that another node owns. Each visitor gets a WebSocket of its own to that node.
//!
//! Frames travel as binary messages, unread. A text message is the owner's refusal, and the last.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use carom_shared::protocol::{Encoding, Hello, Refusal};
use carom_shared::room::RoomCode;
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use tokio_util::sync::CancellationToken;

use crate::link::Link;
use crate::room::Order;
use crate::secret::SecretHash;
use crate::store::Peer;
use crate::task::{Input, Mailbox, restarting};

pub(crate) const KNOCK_HEADER: &str = "x-carom-knock";
pub(crate) const ANSWER_HEADER: &str = "x-carom-answer";
/// Until the owner's first message. Longer than a lease.
const REACHING_TIME: Duration = Duration::from_secs(8);
const READ_BUFFER_BYTES: usize = 1024;
const MAILBOX_MESSAGES: usize = 8;

type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// What one node wants of another's room. It is the socket's first message, in MessagePack.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Errand {
    Enter { hello: Box<Hello>, is_json: bool },
    Order(Order),
    Close,
}

/// Gives a mailbox that behaves as the room's own, for the one visitor that has `link`. None if the
/// owner has gone, so that the room is free.
pub(super) async fn run(
    peer: Arc<Peer>,
    room: RoomCode,
    errand: Errand,
    link: Option<Link>,
    stop: CancellationToken,
) -> Result<Option<Mailbox>, Refusal> {
    let reaching = peer.gone.run_until_cancelled(timeout(REACHING_TIME, reach(&peer, room, &errand)));
    let Some(reached) = reaching.await else { return Ok(None) };
    let (stream, welcome) = reached.map_err(|_| restarting())??;
    let (mailbox, inbox) = mpsc::channel(MAILBOX_MESSAGES);
    if let Some(link) = link {
        link.send(welcome);
        metrics::counter!("carom_relays_total").increment(1);
        tokio::spawn(async move {
            link.close(tokio::select! {
                reason = carry(stream, inbox, &link) => reason,
                () = peer.gone.cancelled() => restarting(),
                () = stop.cancelled() => restarting(),
            });
        });
    }
    Ok(Some(mailbox))
}

async fn reach(peer: &Peer, room: RoomCode, errand: &Errand) -> Result<(Box<Stream>, Bytes), Refusal> {
    let mut stream = match dial(peer, room).await {
        Ok(stream) => stream,
        Err(error) => {
            peer.unreachable.call_once(|| {
                tracing::warn!(
                    "the node at {} cannot be reached ({error}); if it is running, check its --advertise",
                    peer.url
                )
            });
            metrics::counter!("carom_relay_errors_total").increment(1);
            // Most likely its lease is running out. Visitors who were sent away would all keep coming back.
            return std::future::pending().await;
        }
    };
    stream.send(Message::binary(Encoding::MessagePack.encode(errand))).await.map_err(|_| restarting())?;
    let first = next_frame(&mut stream).await?;
    Ok((Box::new(stream), first))
}

async fn dial(peer: &Peer, room: RoomCode) -> anyhow::Result<Stream> {
    let _turn = peer.dials.acquire().await?;
    let uri = format!("{}/cluster/{room}", peer.url.replacen("http", "ws", 1)).parse()?;
    let request = ClientRequestBuilder::new(uri).with_header(KNOCK_HEADER, &peer.knock.0);
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
    let (stream, response) = connect_async_with_config(request, Some(config), true).await?;
    // Before a token or password is sent, since a stranger may have taken over a dead node's address.
    let answer = response.headers().get(ANSWER_HEADER).map(SecretHash::of);
    anyhow::ensure!(answer == Some(SecretHash::of(&peer.answer.0)), "it is no member of this cluster");
    Ok(stream)
}

/// Gives what to tell the client.
async fn carry(mut stream: Box<Stream>, mut inbox: mpsc::Receiver<Input>, link: &Link) -> Refusal {
    loop {
        let carried = tokio::select! {
            frame = next_frame(&mut stream) => frame.map(|frame| link.send(frame)),
            input = inbox.recv() => match input {
                Some(Input::Frame(_, frame)) => stream.send(Message::Binary(frame)).await.map_err(|_| restarting()),
                _ => Err(restarting()),
            },
        };
        if let Err(reason) = carried {
            return reason;
        }
    }
}

/// Cancel-safe.
async fn next_frame(stream: &mut Stream) -> Result<Bytes, Refusal> {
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
