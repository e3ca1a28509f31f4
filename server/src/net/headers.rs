//! What every response tells a browser not to allow.

use axum::http::{HeaderName, HeaderValue, header};
use axum::response::Response;

const ALWAYS: [(HeaderName, &str); 5] = [
    // The page has a policy of its own.
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    // A private room's code is in the address.
    (header::REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("permissions-policy"), "camera=(), geolocation=(), microphone=()"),
];
/// Over plain HTTP a browser ignores the first, and complains of the second.
const OVER_TLS: [(HeaderName, &str); 2] = [
    (header::STRICT_TRANSPORT_SECURITY, "max-age=31536000"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
];

pub(super) fn with_safeguards(mut response: Response, is_tls: bool) -> Response {
    for (name, value) in ALWAYS.into_iter().chain(OVER_TLS.into_iter().filter(|_| is_tls)) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
