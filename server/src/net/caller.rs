//! Who an HTTP request or a socket is from: a program's bearer key, or the page's cookie.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Json;
use axum::extract::{ConnectInfo, FromRequest, FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum_extra::headers::{Cookie, HeaderMapExt};
use carom_shared::club::Key;
use carom_shared::protocol::{Code, Refusal};
use serde::de::DeserializeOwned;
use url::Url;

use super::AppState;
use super::failure::Failure;
use crate::addresses::{Address, Slot};
use crate::club::{Granted, Holder};
use crate::limits;
use crate::member::Member;
use crate::secret::SecretHash;

/// The page sends its origin in this. No other site's page can, since the server allows no cross-origin request.
const PAGE_HEADER: &str = "x-carom-page";
const KEY_COOKIE: &str = "key";
/// It outlasts signing out, and opens nothing. It only gives the browser tries at the password of its own.
const MARK_COOKIE: &str = "known";
/// Names a key that has ended, which is then ignored. Deleting the key's own cookie could take a new key with it,
/// since a refusal may arrive after the answer that gave one.
const ENDED_COOKIE: &str = "ended";

/// A request from this server's own page, which alone may use the cookie.
#[derive(Debug, Clone, Copy)]
pub(super) struct OwnPage {
    is_https: bool,
    port: Option<u16>,
}

impl OwnPage {
    pub(super) fn of_socket(state: &AppState, headers: &HeaderMap) -> Option<Self> {
        Self::at(state, headers, headers.get(header::ORIGIN)?)
    }

    pub(super) fn of_request(state: &AppState, headers: &HeaderMap) -> Option<Self> {
        let origin = headers.get(PAGE_HEADER)?;
        Self::at(state, headers, origin)
            .filter(|_| headers.get(header::ORIGIN).is_none_or(|sent| sent == origin))
    }

    fn at(state: &AppState, headers: &HeaderMap, origin: &HeaderValue) -> Option<Self> {
        let page = Url::parse(origin.to_str().ok()?).ok()?;
        let is_own = state.public_origin == Some(page.origin()) || is_at_host(&page, headers);
        let is_https = page.scheme() == "https";
        // A server that speaks TLS has no plain page, and so gives no cookie that is not `Secure`.
        (is_own && (is_https || !state.is_https)).then(|| Self { is_https, port: page.port() })
    }

    pub(super) fn key(self, headers: &HeaderMap) -> Option<Key> {
        let ended = self.cookie(ENDED_COOKIE, headers);
        let has_ended =
            |key: &Key| ended.as_ref().is_some_and(|ended| ended.secret() == name_of(key).secret());
        self.cookie(KEY_COOKIE, headers).filter(|key| !has_ended(key))
    }

    fn cookie(self, what: &str, headers: &HeaderMap) -> Option<Key> {
        Some(headers.typed_get::<Cookie>()?.get(&self.cookie_name(what))?.to_owned().into())
    }

    /// With no secret, it deletes the cookie.
    fn set_cookie(
        self,
        what: &str,
        secret: Option<&Key>,
    ) -> AppendHeaders<[(header::HeaderName, String); 1]> {
        let (value, life_s) = secret.map_or(("", 0), |secret| (secret.secret(), limits::COOKIE_S));
        let (name, secure) = (self.cookie_name(what), if self.is_https { "; Secure" } else { "" });
        AppendHeaders([(
            header::SET_COOKIE,
            format!("{name}={value}; Path=/; Max-Age={life_s}; HttpOnly; SameSite=Strict{secure}"),
        )])
    }

    /// Browsers share cookies between schemes and ports. With a name for each, a page that came over plain HTTP
    /// cannot use a key that was given over HTTPS, and two servers on one host leave each other's keys alone.
    fn cookie_name(self, what: &str) -> String {
        let port = self.port.map(|port| format!("-{port}")).unwrap_or_default();
        format!("{}carom-{what}{port}", if self.is_https { "__Host-" } else { "" })
    }
}

/// Whether a page is at the host that the request was sent to. A proxy may write out the port that a browser
/// leaves implied.
pub(super) fn is_at_host(page: &Url, headers: &HeaderMap) -> bool {
    let site = |url: &Url| (url.host_str().map(str::to_lowercase), url.port_or_known_default());
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    host.and_then(|host| Url::parse(&format!("{}://{host}", page.scheme())).ok())
        .is_some_and(|own| site(&own) == site(page))
}

/// Checks any key that a request bears. A wrong one is refused, and never taken for a guest's request.
pub(super) async fn identify(
    State(state): State<Arc<AppState>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (headers, page) = (request.headers(), OwnPage::of_request(&state, request.headers()));
    let Some(key) = bearer(headers).or_else(|| page?.key(headers)) else { return next.run(request).await };
    match state.node.club.holder_of(&key).await {
        Ok(holder) => {
            request.extensions_mut().insert(holder);
            next.run(request).await
        }
        Err(refusal) => {
            let forgetting = page
                .filter(|_| refusal.code == Code::WRONG_KEY)
                .map(|page| page.set_cookie(ENDED_COOKIE, Some(&name_of(&key))));
            (forgetting, Failure::from(refusal)).into_response()
        }
    }
}

/// A hash, since what a client sends as a key may not be fit for a header.
fn name_of(key: &Key) -> Key {
    hex::encode(SecretHash::of(key.secret()).0).into()
}

fn bearer(headers: &HeaderMap) -> Option<Key> {
    let value = String::from_utf8_lossy(headers.get(header::AUTHORIZATION)?.as_bytes());
    let (scheme, key) = value.split_once(' ').unwrap_or((&value, ""));
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim().to_owned().into())
}

/// Where a new key goes: to the page in a cookie that its scripts cannot read, and to a program in the answer.
pub(super) struct Keyring {
    page: Option<OwnPage>,
    pub(super) mark: Option<Key>,
}

impl Keyring {
    pub(super) fn give(&self, Granted { mut signed_in, mark }: Granted) -> Response {
        let key = self.page.map(|page| page.set_cookie(KEY_COOKIE, signed_in.key.take().as_ref()));
        (key, self.page.map(|page| page.set_cookie(MARK_COOKIE, Some(&mark))), Json(signed_in))
            .into_response()
    }

    pub(super) fn empty(self) -> Response {
        (axum::http::StatusCode::NO_CONTENT, self.page.map(|page| page.set_cookie(KEY_COOKIE, None)), ())
            .into_response()
    }
}

impl FromRequestParts<Arc<AppState>> for Keyring {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &Arc<AppState>) -> Result<Self, Failure> {
        let page = OwnPage::of_request(state, &parts.headers);
        if page.is_none() && parts.headers.contains_key(PAGE_HEADER) {
            let message =
                "only the server's own page can sign in; behind a proxy, give the server --public-url";
            return Err(Refusal::new(Code::NOT_ALLOWED, message).into());
        }
        Ok(Self { page, mark: page.and_then(|page| page.cookie(MARK_COOKIE, &parts.headers)) })
    }
}

/// A member or a guest.
pub(super) struct Viewer(pub(super) Option<Member>);

impl<S: Sync> FromRequestParts<S> for Viewer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Ok(Self(parts.extensions.get::<Holder>().map(|holder| holder.member.clone())))
    }
}

/// A member, with their key.
pub(super) struct SignedInAs(pub(super) Holder);

impl<S: Sync> FromRequestParts<S> for SignedInAs {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let missing = || Refusal::new(Code::MEMBERS_ONLY, "only a member can do that; sign in first").into();
        parts.extensions.get().cloned().map(Self).ok_or_else(missing)
    }
}

pub(super) struct Organiser(pub(super) Member);

impl<S: Sync> FromRequestParts<S> for Organiser {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let SignedInAs(Holder { member, .. }) = SignedInAs::from_request_parts(parts, state).await?;
        if !member.is_organiser {
            return Err(Refusal::new(Code::NOT_ORGANISER, "only an organiser can do that").into());
        }
        Ok(Self(member))
    }
}

/// A request that makes an account or hashes a password, counted against its address.
pub(super) struct Costly {
    pub(super) address: Address,
    _turn: Slot,
}

impl FromRequestParts<Arc<AppState>> for Costly {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &Arc<AppState>) -> Result<Self, Failure> {
        let ConnectInfo::<SocketAddr>(peer) =
            parts.extensions.get().expect("every connection has its address");
        let address = state.node.addresses.client(peer.ip(), &parts.headers);
        Ok(Self { address, _turn: state.node.addresses.take_sign_in(address)? })
    }
}

/// A JSON body, whose faults are refusals like any other. A form on another site cannot send that type.
pub(super) struct Body<T>(pub(super) T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let late = |_| Refusal::new(Code::MALFORMED, "the request's body did not come in time");
        let read = tokio::time::timeout(limits::HTTP_HEAD_TIME, Json::from_request(request, state))
            .await
            .map_err(late)?;
        read.map(|Json(body)| Self(body)).map_err(|fault| {
            let is_too_large = fault.status() == axum::http::StatusCode::PAYLOAD_TOO_LARGE;
            Refusal::new(if is_too_large { Code::TOO_LARGE } else { Code::MALFORMED }, fault.body_text())
                .into()
        })
    }
}
