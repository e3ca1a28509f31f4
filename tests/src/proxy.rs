//! A go-between that can change messages or cut the connection.

use std::sync::{Arc, Mutex};

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};
use tokio_tungstenite::accept_hdr_async;
use tokio_tungstenite::tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};

use crate::socket::{frame, message};
use crate::{Carom, Encoding, RawSocket, TestServer};

const SUBPROTOCOL: &str = "sec-websocket-protocol";

/// The direction in which a message passes through the proxy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// The client sent the message.
    ToServer,
    /// The server sent the message.
    ToClient,
}

/// What becomes of a message.
#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    /// It is delivered, with any changes that the function made to it.
    Pass,
    /// It is lost, and both sides' connections end without a word.
    Cut,
    /// It is kept back, and its sender gets this.
    Answer(Value),
}

type Meddler = Arc<Mutex<dyn FnMut(Way, &mut Value) -> Fate + Send>>;

/// Shows every WebSocket message to a function, and passes plain HTTP on untouched.
#[derive(Debug)]
pub struct Proxy {
    /// The `http://` URL that a client uses in place of the server's.
    pub url: String,
    task: JoinHandle<()>,
}

impl Proxy {
    /// Starts a proxy for the server on a free port. `meddle` may change each message, and chooses its fate.
    pub async fn start(
        server: &TestServer,
        meddle: impl FnMut(Way, &mut Value) -> Fate + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind(crate::FREE_PORT).await.expect("a free port");
        let url = format!("http://{}", listener.local_addr().expect("it is bound"));
        let (upstream, meddler): (_, Meddler) = (server.address.clone(), Arc::new(Mutex::new(meddle)));
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                connections.spawn(serve(client, upstream.clone(), meddler.clone()));
            }
        });
        Self { url, task }
    }

    /// Prepares a `carom` command that goes through this proxy.
    pub fn carom(&self, words: &str) -> Carom {
        Carom::at(&self.url, words)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Ends when either side does.
async fn serve(mut client: TcpStream, upstream: String, meddler: Meddler) -> Option<()> {
    client.set_nodelay(true).ok()?;
    let mut start = [0; 7];
    client.read_exact(&mut start).await.ok()?;
    if &start != b"GET /ws" {
        let mut server = TcpStream::connect(upstream).await.ok()?;
        server.write_all(&start).await.ok()?;
        return copy_bidirectional(&mut client, &mut server).await.ok().map(drop);
    }
    let (reader, writer) = client.split();
    let mut encoding = Encoding::default();
    let rejoined = tokio::io::join(start.chain(reader), writer);
    let mut client = accept_hdr_async(rejoined, Negotiation(&mut encoding)).await.ok()?;
    let mut server = RawSocket::connect(&upstream, encoding).await.stream;
    loop {
        let (way, received) = tokio::select! {
            received = client.next() => (Way::ToServer, received?.ok()?),
            received = server.next() => (Way::ToClient, received?.ok()?),
        };
        let Some(mut message) = message(encoding, &received) else { continue };
        let fate = meddler.lock().expect("the meddler has not panicked")(way, &mut message);
        match (fate, way) {
            (Fate::Cut, _) => return None,
            (Fate::Pass, Way::ToServer) => server.send(frame(encoding, &message)).await.ok()?,
            (Fate::Pass, Way::ToClient) => client.send(frame(encoding, &message)).await.ok()?,
            (Fate::Answer(answer), Way::ToServer) => client.send(frame(encoding, &answer)).await.ok()?,
            (Fate::Answer(answer), Way::ToClient) => server.send(frame(encoding, &answer)).await.ok()?,
        }
    }
}

/// Agrees to the subprotocol that the client asks for, and notes it.
struct Negotiation<'a>(&'a mut Encoding);

impl Callback for Negotiation<'_> {
    fn on_request(self, request: &Request, mut response: Response) -> Result<Response, ErrorResponse> {
        let asked = &request.headers()[SUBPROTOCOL];
        if asked == Encoding::Json.subprotocol() {
            *self.0 = Encoding::Json;
        }
        response.headers_mut().insert(SUBPROTOCOL, asked.clone());
        Ok(response)
    }
}
