//! One WebSocket, as a carrier of the protocol's messages.

use std::time::Duration;

use carom_shared::game::Game;
use carom_shared::protocol::{ClientMessage, Encoding, Entry, Hello, SILENCE_MS, ServerMessage, Welcome};
use carom_shared::room::{Command, RoomCommand};
use futures_util::{SinkExt, StreamExt};
use serde::Serialize;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::server::Stream;
use crate::{Error, Server};

/// Holds any shot's event. The default of 128 KiB would be most of a load test's memory.
const READ_BUFFER_BYTES: usize = 2048;
/// A welcome may carry a long match's missed events.
const MAX_MESSAGE_BYTES: usize = 16 << 20;
const SILENCE: Duration = Duration::from_millis(SILENCE_MS);
/// A seat that cannot be given up in this time is left to its grace period.
const LEAVING_LIMIT: Duration = Duration::from_secs(2);

pub(super) struct Socket {
    stream: WebSocketStream<Box<dyn Stream>>,
    encoding: Encoding,
    unanswered_pings: u32,
}

impl Socket {
    /// Connects, says hello and waits to be welcomed.
    pub(super) async fn enter<G: Game>(server: &Server, hello: &Hello) -> Result<(Self, Welcome<G>), Error> {
        let mut socket = Self::open(server, None).await?;
        server.note_answer();
        let welcome = socket.greet(hello).await?;
        Ok((socket, welcome))
    }

    pub(super) async fn greet<G: Game>(&mut self, hello: &Hello) -> Result<Welcome<G>, Error> {
        self.send(hello).await?;
        loop {
            match timeout(SILENCE, self.receive()).await.map_err(|_| silence())?? {
                Some(ServerMessage::Welcome(welcome)) if hello.key.is_some() && welcome.member.is_none() => {
                    if welcome.player.is_some() && !matches!(hello.entry, Entry::Resume { .. }) {
                        let _left_or_not = timeout(LEAVING_LIMIT, self.leave(&welcome)).await;
                    }
                    return Err(Error::NoClub);
                }
                Some(ServerMessage::Welcome(welcome)) => return Ok(welcome),
                None | Some(ServerMessage::Unknown) => {}
                Some(_) => return Err(Error::NoWelcome),
            }
        }
    }

    /// Gives up a seat that has just been taken, and reads on until the server closes the socket.
    async fn leave<G: Game>(&mut self, welcome: &Welcome<G>) -> Result<(), Error> {
        let (n, command) = (welcome.last_n.saturating_add(1), Command::Room(RoomCommand::Leave));
        self.send(&ClientMessage::<G>::Command { n, command }).await?;
        loop {
            self.receive::<G>().await?;
        }
    }

    pub(super) async fn open(server: &Server, route: Option<u32>) -> Result<Self, Error> {
        let uri = server.socket_url(route).parse().map_err(|cause| server.unreachable(cause))?;
        let request = ClientRequestBuilder::new(uri).with_sub_protocol(server.encoding.subprotocol());
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        match timeout(SILENCE, client_async_with_config(request, server.dial().await?, Some(config))).await {
            Ok(Ok((stream, _))) => Ok(Self { stream, encoding: server.encoding, unanswered_pings: 0 }),
            Ok(Err(tungstenite::Error::Http(answer))) => {
                Err(server.rejection(answer.status(), answer.body().as_deref().unwrap_or_default()))
            }
            Ok(Err(cause)) => Err(server.unreachable(cause)),
            Err(_) => Err(server.unreachable("it took the connection and said nothing")),
        }
    }

    pub(super) async fn say<G: Game>(&mut self, message: &ClientMessage<G>) -> Result<(), Error> {
        self.unanswered_pings += u32::from(matches!(message, ClientMessage::Ping));
        self.send(message).await
    }

    pub(super) fn awaits_pong(&self) -> bool {
        self.unanswered_pings > 0
    }

    async fn send(&mut self, message: &impl Serialize) -> Result<(), Error> {
        let bytes = self.encoding.encode(message);
        let frame = match self.encoding {
            Encoding::Json => Message::Text(bytes.try_into().expect("JSON is UTF-8")),
            _ => Message::binary(bytes),
        };
        timeout(SILENCE, self.stream.send(frame)).await.map_err(|_| silence())?.map_err(Error::lost)
    }

    /// None for a frame that only shows that the server is there. Cancel-safe.
    pub(super) async fn receive<G: Game>(&mut self) -> Result<Option<ServerMessage<G>>, Error> {
        let bytes = match self.stream.next().await.transpose().map_err(Error::lost)? {
            None | Some(Message::Close(_)) => return Err(Error::lost("the server closed it")),
            Some(frame @ (Message::Text(_) | Message::Binary(_))) => frame.into_data(),
            Some(_) => return Ok(None),
        };
        match self.encoding.decode(&bytes)? {
            ServerMessage::Closed(refusal) => Err(Error::Refused(refusal)),
            message => {
                let is_pong = matches!(message, ServerMessage::Pong { .. });
                self.unanswered_pings = self.unanswered_pings.saturating_sub(is_pong.into());
                Ok(Some(message))
            }
        }
    }

    pub(super) async fn close(&mut self) {
        // A courtesy: the server notices the end of the stream anyway.
        let _ = timeout(SILENCE, self.stream.close(None)).await;
    }
}

pub(super) fn silence() -> Error {
    Error::lost(format!("the server was silent for {} s", SILENCE.as_secs()))
}
