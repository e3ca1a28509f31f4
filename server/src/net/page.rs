//! The browser's page, from a folder or from the binary.

use std::path::Path;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use tower_http::services::ServeDir;
use tower_http::services::fs::{Backend, DefaultServeDirFallback};

use super::embedded::Embedded;

/// The page decides what each of these shows.
const SCREENS: [&str; 8] =
    ["/", "/new", "/new/{kind}", "/r/{room}", "/m/{record}", "/practice", "/practice/{tool}", "/help"];
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) fn routes<S: Clone + Send + Sync + 'static>(
    dir: Option<&Path>,
    embedded: Option<Embedded>,
) -> Router<S> {
    let handler = match (dir, embedded) {
        (Some(dir), _) => serve(ServeDir::new(dir)),
        (None, Some(embedded)) => serve(ServeDir::with_backend("", embedded)),
        (None, None) => no_page(),
    };
    SCREENS
        .into_iter()
        .chain(["/assets/{file}"])
        .fold(Router::new(), |routes, path| routes.route(path, handler.clone()))
}

fn no_page<S: Clone + Send + Sync + 'static>() -> MethodRouter<S> {
    get(
        "This Carom server was built without the browser's page. `scripts/run` builds one that has it; or run \
         `scripts/build-page`, and start this one with `--page-dir web/dist`.\n\
         The `carom` command works as it is: carom bots --server <this address> --targets 30+50,40+60\n",
    )
}

fn serve<S: Clone + Send + Sync + 'static>(
    files: ServeDir<DefaultServeDirFallback, impl Backend>,
) -> MethodRouter<S> {
    let mut files = files.precompressed_br().precompressed_gzip();
    get(|mut request: Request| async move {
        // An asset's name holds a hash of its contents.
        let is_asset = request.uri().path().starts_with("/assets/");
        if !is_asset {
            *request.uri_mut() = Uri::from_static("/index.html");
        }
        let Ok(response) = tower_service::Service::call(&mut files, request).await;
        with_headers(response.into_response(), is_asset)
    })
}

fn with_headers(mut response: Response, is_asset: bool) -> Response {
    let is_lasting = is_asset && response.status().as_u16() < 400;
    for (name, value) in [
        (header::CACHE_CONTROL, if is_lasting { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (header::VARY, "accept-encoding"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // A private room's code is in the address.
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use axum::body::{Body, to_bytes};
    use tower_service::Service;

    use super::*;

    #[tokio::test]
    async fn an_embedded_page_serves_its_screens_and_assets() {
        let files = Embedded(|path| match path.to_str()? {
            "index.html" => Some(b"page"),
            "assets/a.js" => Some(b"script"),
            "assets/a.js.gz" => Some(b"packed"),
            _ => None,
        });
        for (path, accepted, status, body) in [
            ("/r/7GQ2M4XD", "gzip", 200, "page"),
            ("/assets/a.js", "identity", 200, "script"),
            ("/assets/a.js", "br, gzip", 200, "packed"),
            ("/assets/b.js", "gzip", 404, ""),
        ] {
            let request = Request::get(path).header(header::ACCEPT_ENCODING, accepted).body(Body::empty());
            let response = routes::<()>(None, Some(files)).call(request.unwrap()).await.unwrap();
            assert_eq!(response.status(), status, "{path}");
            assert_eq!(to_bytes(response.into_body(), 100).await.unwrap(), body, "{path}");
        }
    }
}
