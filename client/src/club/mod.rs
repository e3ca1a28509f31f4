//! A server's members, over HTTP.

mod account;
mod figures;
mod organising;
mod residents;
mod tournaments;

use carom_shared::protocol::{Code, Encoding};
use hyper::{Method, StatusCode};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::backoff::Backoff;
use crate::server::Body;
use crate::{Error, Server};
pub use figures::{Ranking, RankingBy};
pub use organising::Mark;

/// What a server knows of its members, and what they can do there. It acts as the member whose key the
/// server was given by [`Server::with_key`], and otherwise as a guest. Cheap to clone.
///
/// A request that is refused as too fast is sent again when the server says. No other is, since it may
/// have acted. In a list, `after` is the `next` of the page before.
///
/// ```no_run
/// use carom_client::{Club, Server};
///
/// # async fn example(password: String) -> Result<(), Box<dyn std::error::Error>> {
/// let server: Server = "http://127.0.0.1:8080".parse()?;
/// let key = Club::of(&server).sign_in("Mina", &password.into()).await?.key.ok_or("no key")?;
/// let server = server.with_key(key);
/// println!("{:?}", Club::of(&server).account().await?.rooms);
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Club {
    server: Server,
    device: String,
}

impl Club {
    /// Makes no request yet.
    pub fn of(server: &Server) -> Self {
        Self { server: server.clone(), device: env!("CARGO_PKG_NAME").to_owned() }
    }

    /// What to call a new key in the member's list of devices.
    pub fn with_device(self, device: impl Into<String>) -> Self {
        Self { device: device.into(), ..self }
    }

    async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        self.ask(Method::GET, path, None).await
    }

    async fn ask<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<T, Error> {
        Ok(Encoding::Json.decode(&self.send(method, path, body).await?)?)
    }

    async fn tell(&self, method: Method, path: &str, body: Option<Value>) -> Result<(), Error> {
        self.send(method, path, body).await.map(drop)
    }

    async fn send(&self, method: Method, path: &str, body: Option<Value>) -> Result<Vec<u8>, Error> {
        self.send_body(method, path, body.map(Body::json)).await
    }

    /// A server with no public address gives a link as a path.
    fn complete(&self, link: &mut String) {
        if link.starts_with('/') {
            link.insert_str(0, &self.server.to_string());
        }
    }

    async fn send_body(&self, method: Method, path: &str, body: Option<Body>) -> Result<Vec<u8>, Error> {
        let (path, began) = (format!("/api{path}"), Instant::now());
        let mut backoff = Backoff::new(self.server.patience);
        loop {
            let (status, answer) = self.server.request(method.clone(), &path, body.as_ref()).await?;
            let lacks_route = [StatusCode::NOT_FOUND, StatusCode::METHOD_NOT_ALLOWED].contains(&status);
            match self.server.success(status, answer) {
                Err(Error::Refused(refusal)) if refusal.code == Code::TOO_FAST => {
                    let failure = Error::Refused(refusal);
                    let cause = failure.to_string();
                    let wait = backoff.wait_after(failure, began.elapsed())?;
                    tracing::warn!("{cause}; trying again");
                    sleep(wait).await;
                }
                Err(Error::Unreachable { .. }) if lacks_route => return Err(Error::NoClub),
                answer => return answer,
            }
        }
    }
}

/// A name may hold `/`, `?` or `#`.
fn escaped(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

/// A part of a query, which is empty for the first page.
fn cursor(after: Option<&str>) -> String {
    after.map(|after| format!("after={}", escaped(after))).unwrap_or_default()
}
