//! What a server gives over plain HTTP.

use std::time::Duration;

use carom_shared::protocol::{Code, Encoding, Page, QueueSummary, Refusal, RoomSummary};
use carom_shared::room::RecordId;
use data_encoding::BASE64;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::Bytes;
use hyper::client::conn::http1;
use hyper::header::HeaderValue;
use hyper::{Method, Request, StatusCode, header};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::time::timeout;

use super::{Server, Stream};
use crate::Error;

/// About twice the longest match's record.
const MAX_BODY_BYTES: usize = 128 << 20;
const FETCH_LIMIT: Duration = Duration::from_secs(60);

/// What a request carries.
pub(crate) struct Body {
    content_type: &'static str,
    bytes: Bytes,
}

impl Body {
    pub(crate) fn json(value: Value) -> Self {
        Self { content_type: "application/json", bytes: value.to_string().into() }
    }

    pub(crate) fn file(bytes: &[u8]) -> Self {
        Self { content_type: "application/octet-stream", bytes: Bytes::copy_from_slice(bytes) }
    }
}

impl Server {
    /// A finished match's record, as JSON Lines.
    pub async fn record(&self, id: RecordId) -> Result<Vec<u8>, Error> {
        let path = format!("/api/matches/{id}");
        self.persist(None, || self.get(&path)).await
    }

    /// One page of the listed rooms. `after` is the `next` of the page before. Tries once.
    pub async fn rooms(&self, after: Option<&str>) -> Result<Page<RoomSummary>, Error> {
        let query = after.map_or(String::new(), |after| format!("?after={after}"));
        Ok(Encoding::Json.decode(&self.get(&format!("/api/rooms{query}")).await?)?)
    }

    /// Who is searching for a quick match just now, and for what. Tries once.
    pub async fn queues(&self) -> Result<Vec<QueueSummary>, Error> {
        Ok(Encoding::Json.decode::<Page<QueueSummary>>(&self.get("/api/queues").await?)?.items)
    }

    /// The error for an answer that is not a success. A proxy's own page is no refusal.
    pub(crate) fn rejection(&self, status: StatusCode, body: &[u8]) -> Error {
        match Encoding::Json.decode::<Refusal>(body) {
            Ok(refusal) => Error::Refused(refusal),
            Err(_)
                if !self.address.is_secure
                    && (status.is_redirection() || status == StatusCode::BAD_REQUEST) =>
            {
                self.unreachable(format!("the answer was HTTP {status}; the address may need https://"))
            }
            Err(_) => self.unreachable(format!("the answer was HTTP {status}")),
        }
    }

    async fn get(&self, path: &str) -> Result<Vec<u8>, Error> {
        let (status, body) = self.request(Method::GET, path, None).await?;
        self.success(status, body)
    }

    /// Tries once, and follows no redirect.
    pub(crate) async fn request(
        &self,
        method: Method,
        path: &str,
        body: Option<&Body>,
    ) -> Result<(StatusCode, Bytes), Error> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.address.prefix))
            .header(header::HOST, &self.address.authority);
        if let Some(login) = self.login()? {
            request = request.header(header::AUTHORIZATION, login);
        }
        if let Some(body) = body {
            request = request.header(header::CONTENT_TYPE, body.content_type);
        }
        let body = Full::new(body.map(|body| body.bytes.clone()).unwrap_or_default());
        let request = request.body(body).map_err(|cause| self.unreachable(cause))?;
        let exchange = timeout(FETCH_LIMIT, exchange(self.dial().await?, request));
        exchange.await.map_err(Error::lost)?.map_err(|cause| {
            let is_too_long = cause.is::<LengthLimitError>();
            if is_too_long { Error::TooLong { max_bytes: MAX_BODY_BYTES } } else { Error::lost(cause) }
        })
    }

    pub(crate) fn success(&self, status: StatusCode, body: Bytes) -> Result<Vec<u8>, Error> {
        if status.is_success() {
            self.note_answer();
            return Ok(body.into());
        }
        let error = self.rejection(status, &body);
        // A busy server is there, and worth waiting for.
        if matches!(error, Error::Refused(_)) {
            self.note_answer();
        }
        Err(error)
    }

    fn login(&self) -> Result<Option<HeaderValue>, Error> {
        let login = match (&self.key, &self.password) {
            (Some(key), _) => format!("Bearer {}", key.secret()),
            (None, Some(word)) => {
                format!("Basic {}", BASE64.encode(format!(":{}", word.secret()).as_bytes()))
            }
            (None, None) => return Ok(None),
        };
        let no_key = |_| Error::Refused(Refusal::new(Code::WRONG_KEY, "a key has only letters and digits"));
        let mut login = HeaderValue::try_from(login).map_err(no_key)?;
        login.set_sensitive(true);
        Ok(Some(login))
    }
}

async fn exchange(
    stream: Box<dyn Stream>,
    request: Request<Full<Bytes>>,
) -> Result<(StatusCode, Bytes), Box<dyn std::error::Error + Send + Sync>> {
    let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
    // It ends when the sender and the body are dropped, and its errors surface through them.
    tokio::spawn(connection);
    let (head, body) = sender.send_request(request).await?.into_parts();
    Ok((head.status, Limited::new(body, MAX_BODY_BYTES).collect().await?.to_bytes()))
}
