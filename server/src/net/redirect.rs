//! What plain HTTP gets from a server that speaks HTTPS.

use axum::Router;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect};
use url::Url;

/// Sends a browser on to the same path under `site`, whatever host it asked for.
pub(crate) fn redirect_routes(site: &Url) -> Router {
    let site = site.as_str().trim_end_matches('/').to_owned();
    Router::new().fallback(async move |method: Method, uri: Uri| {
        let path = uri.path_and_query().map(|path| path.as_str()).filter(|path| path.starts_with('/'));
        // A program that was redirected would work, and go on sending its secrets in the clear first.
        if method != Method::GET && method != Method::HEAD {
            return use_https().await.into_response();
        }
        Redirect::permanent(&format!("{site}{}", path.unwrap_or("/"))).into_response()
    })
}

/// For plain HTTP at the port of HTTPS.
pub(super) fn refusing_routes() -> Router {
    Router::new().fallback(use_https)
}

async fn use_https() -> (StatusCode, &'static str) {
    (StatusCode::BAD_REQUEST, "This server speaks HTTPS, so its address begins with https://\n")
}
