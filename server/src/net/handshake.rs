//! Turning an HTTP request into a WebSocket. axum's own would hide the stream, which rooms write to.

use axum::body::Body;
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use carom_shared::protocol::Encoding;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::stream::Stream;
use super::wire::Wire;

/// Most messages are far smaller, and the buffer grows for one that is not. The default is 128 KiB.
const READ_BUFFER_BYTES: usize = 512;

pub(super) type WebSocket = WebSocketStream<Wire>;

pub(super) struct Handshake {
    response: Response,
    upgrading: OnUpgrade,
    encoding: Encoding,
}

impl<S: Sync> FromRequest<S> for Handshake {
    type Rejection = (StatusCode, String);

    async fn from_request(request: Request, _: &S) -> Result<Self, Self::Rejection> {
        let mut response = create_response_with_body(&request, Body::empty).map_err(|error| {
            (StatusCode::BAD_REQUEST, format!("this address takes only WebSockets ({error})\n"))
        })?;
        let lists = request.headers().get_all(header::SEC_WEBSOCKET_PROTOCOL);
        let is_offered = |encoding: &Encoding| {
            let mut offers = lists.iter().flat_map(|list| list.as_bytes().split(|byte| *byte == b','));
            offers.any(|offer| offer.trim_ascii() == encoding.subprotocol().as_bytes())
        };
        let encoding = [Encoding::MessagePack, Encoding::Json].into_iter().find(is_offered);
        response.headers_mut().extend(
            encoding.map(|it| (header::SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(it.subprotocol()))),
        );
        Ok(Self { response, upgrading: hyper::upgrade::on(request), encoding: encoding.unwrap_or_default() })
    }
}

impl Handshake {
    pub(super) fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// `serve` gets the socket once the response has gone. It should start a task of its own, so that the state
    /// of the handshake is not carried for the socket's whole life.
    pub(super) fn accept(
        self,
        message_bytes: usize,
        serve: impl FnOnce(WebSocket) + Send + 'static,
    ) -> Response {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(message_bytes))
            .max_frame_size(Some(message_bytes));
        tokio::spawn(async move {
            let Ok(upgraded) = self.upgrading.await else { return };
            let parts = upgraded.downcast::<TokioIo<Stream>>().expect("hyper is given no other stream");
            let (wire, early) = (Wire::new(parts.io.into_inner()), parts.read_buf.to_vec());
            serve(WebSocket::from_partially_read(wire, early, Role::Server, Some(config)).await);
        });
        self.response
    }
}
