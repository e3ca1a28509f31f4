//! A client that knows nothing but the wire, so that it can send anything.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::UNIX_EPOCH;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::{Encoding, expect};

/// Makes a seat token that no other call gives. It holds the time, since the fixtures keep earlier runs' tokens.
pub fn token() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    let unix_s = UNIX_EPOCH.elapsed().expect("the clock is set").as_secs();
    format!("{unix_s:016x}{:016x}", COUNT.fetch_add(1, Ordering::Relaxed))
}

/// A WebSocket to a server that sends and receives untyped messages.
#[derive(Debug)]
pub struct RawSocket {
    pub(crate) stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    encoding: Encoding,
}

impl RawSocket {
    /// Opens a socket to `address`, which is `host:port`. Panics if the server refuses it.
    pub async fn connect(address: &str, encoding: Encoding) -> Self {
        Self::open(address, encoding, &[]).await.expect("the server takes the socket")
    }

    /// Opens a socket with extra HTTP headers, or gives the HTTP status with which the server refused it.
    pub async fn open(address: &str, encoding: Encoding, headers: &[(&str, &str)]) -> Result<Self, u16> {
        Self::dial(address, encoding, headers).await.map_err(|error| match error {
            Error::Http(answer) => answer.status().as_u16(),
            error => panic!("no WebSocket: {error}"),
        })
    }

    /// Opens a socket to a server that may be down.
    pub async fn try_connect(address: &str, encoding: Encoding) -> Option<Self> {
        Self::dial(address, encoding, &[]).await.ok()
    }

    async fn dial(address: &str, encoding: Encoding, headers: &[(&str, &str)]) -> Result<Self, Error> {
        let uri = format!("ws://{address}/ws").parse().expect("a well-formed address");
        let request = ClientRequestBuilder::new(uri).with_sub_protocol(encoding.subprotocol());
        let request =
            headers.iter().fold(request, |request, (name, value)| request.with_header(*name, *value));
        let (stream, _) = expect("a WebSocket", connect_async_with_config(request, None, true)).await?;
        Ok(Self { stream, encoding })
    }

    /// Sends a hello and gives its answer. The protocol is filled in, and so is a token if there is none.
    pub async fn greet(&mut self, mut hello: Value) -> Value {
        hello["protocol"] = 1.into();
        if hello["token"].is_null() {
            hello["token"] = token().into();
        }
        // A full server hangs up without reading, and its answer is there all the same.
        self.try_send(hello).await;
        self.receive().await
    }

    /// Sends a message, and gives false if the other end has gone.
    pub async fn try_send(&mut self, message: Value) -> bool {
        self.stream.send(frame(self.encoding, &message)).await.is_ok()
    }

    /// Reads on to the close frame, and gives its code.
    pub async fn close_code(&mut self) -> Option<u16> {
        loop {
            if let Message::Close(frame) = expect("a close frame", self.stream.next()).await?.ok()? {
                return Some(frame?.code.into());
            }
        }
    }

    /// Sends a message, and panics if the socket has closed.
    pub async fn send(&mut self, message: Value) {
        self.send_frame(frame(self.encoding, &message)).await;
    }

    /// Sends a frame just as it is, for what is not a well-formed message.
    pub async fn send_frame(&mut self, frame: Message) {
        self.stream.send(frame).await.expect("the socket is open");
    }

    /// Waits for the next message, or gives `None` once the socket has closed.
    pub async fn next(&mut self) -> Option<Value> {
        loop {
            match expect("a message", self.stream.next()).await?.ok()? {
                Message::Close(_) => return None,
                frame => match message(self.encoding, &frame) {
                    Some(message) => return Some(message),
                    None => continue,
                },
            }
        }
    }

    /// Waits for the next message, and panics if the socket closes first.
    pub async fn receive(&mut self) -> Value {
        self.next().await.expect("the socket closed early")
    }

    /// Skips messages until one is wanted, and gives that one.
    pub async fn receive_where(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.receive().await;
            if is_wanted(&message) {
                return message;
            }
            eprintln!("skipped: {message}");
        }
    }

    /// Sends a message and gives the next that arrives.
    pub async fn ask(&mut self, message: Value) -> Value {
        self.send(message).await;
        self.receive().await
    }
}

pub(crate) fn frame(encoding: Encoding, message: &Value) -> Message {
    match encoding {
        Encoding::Json => Message::text(message.to_string()),
        _ => Message::binary(encoding.encode(message)),
    }
}

/// Decodes the message in a frame, or gives `None` for a control frame.
pub(crate) fn message(encoding: Encoding, frame: &Message) -> Option<Value> {
    let bytes = match (frame, encoding) {
        (Message::Text(text), Encoding::Json) => text.as_bytes(),
        (Message::Binary(bytes), Encoding::MessagePack) => bytes,
        (Message::Text(_) | Message::Binary(_), _) => panic!("the wrong kind of frame for {encoding:?}"),
        _ => return None,
    };
    Some(encoding.decode(bytes).expect("a well-formed message"))
}
