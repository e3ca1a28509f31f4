//! The browser's page, from a folder or from the binary.

use std::path::Path;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, any};
use tower_http::services::ServeDir;
use tower_http::services::fs::{Backend, DefaultServeDirFallback};

use super::embedded::Embedded;

/// While a cluster is being upgraded, a node of the other release lacks the page's assets. This handler then loads
/// the page again, up to eight times and ever more slowly. It is inline because no file can be counted on, and
/// it is added here because only a server whose policy names its hash may send it.
const RELOAD: &str = "const n=history.state?.reloads??0;\
    if(n>7){document.getElementById('unloaded')?.removeAttribute('hidden');return}\
    setTimeout(()=>{history.replaceState({reloads:n+1},'');location.reload()},250*2**n);return false";
const MAX_INDEX_BYTES: usize = 64 << 10;
/// The hash is that of [`RELOAD`].
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval' 'unsafe-hashes' \
    'sha256-gs9qzWDtMANClL8LSuJ45vFM014f0npviJQGYWwFPG8='; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";
/// Only a page with this icon has a manifest.
const HOME_SCREEN_ICON: &str = "<link rel=\"apple-touch-icon\"";
/// Added here because the first release serves no manifest and no service worker. Both the page and its worker take
/// this link to mean that the server does.
const MANIFEST: &str = "<link rel=\"manifest\" href=\"/manifest.webmanifest\">";
const NO_PAGE: &str = "This Carom server was built without the browser's page. `scripts/run` builds one that has \
    it; or run `scripts/build-page`, and start this one with `--page-dir web/dist`.\n\
    The `carom` command works as it is: carom bots --server <this address> --targets 30+50,40+60\n";

/// Answers every address that no other route has.
pub(super) fn routes<S: Clone + Send + Sync + 'static>(
    dir: Option<&Path>,
    embedded: Option<Embedded>,
) -> Router<S> {
    Router::new().fallback(match (dir, embedded) {
        (Some(dir), _) => serve(ServeDir::new(dir)),
        (None, Some(embedded)) => serve(ServeDir::with_backend("", embedded)),
        (None, None) => any(|method: Method, uri: Uri| async move {
            match Wanted::by(&method, &uri) {
                Wanted::Screen | Wanted::Asset => NO_PAGE.into_response(),
                Wanted::File => StatusCode::NOT_FOUND.into_response(),
                Wanted::UnknownScreen => (StatusCode::NOT_FOUND, NO_PAGE).into_response(),
                Wanted::Nothing(status) => status.into_response(),
            }
        }),
    })
}

/// What a request asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Wanted {
    /// The page decides what its address shows.
    Screen,
    /// The page says so, and offers the way home.
    UnknownScreen,
    /// Its name holds a hash of its contents.
    Asset,
    /// Its name stays the same from one release to the next.
    File,
    /// A program asked, which has no use for a page.
    Nothing(StatusCode),
}

impl Wanted {
    fn by(method: &Method, uri: &Uri) -> Self {
        // A link that is pasted from a chat may have a full stop or a bracket behind it.
        let path = uri.path().trim_end_matches(|letter: char| letter.is_ascii_punctuation());
        let wanted = match path.split('/').skip(1).collect::<Vec<_>>()[..] {
            ["assets", _] => Self::Asset,
            ["invitation.png" | "manifest.webmanifest" | "service-worker.js"] => Self::File,
            ["api" | "assets" | "cluster", ..] => Self::Nothing(StatusCode::NOT_FOUND),
            [] | ["new" | "practice" | "help"] => Self::Screen,
            ["sign-in" | "sign-up" | "invite" | "new-password" | "account"] => Self::Screen,
            ["ranking" | "organise" | "pair" | "members"] => Self::Screen,
            ["members", _] | ["members", _, "challenge"] => Self::Screen,
            ["tournaments" | "ladder"] | ["tournaments", "new"] => Self::Screen,
            ["new" | "practice", _] | ["r" | "m" | "t", _, ..] => Self::Screen,
            _ => Self::UnknownScreen,
        };
        match wanted {
            _ if method == Method::GET || method == Method::HEAD => wanted,
            Self::Screen | Self::Asset | Self::File => Self::Nothing(StatusCode::METHOD_NOT_ALLOWED),
            _ => Self::Nothing(StatusCode::NOT_FOUND),
        }
    }
}

fn serve<S: Clone + Send + Sync + 'static>(
    files: ServeDir<DefaultServeDirFallback, impl Backend>,
) -> MethodRouter<S> {
    let mut files = files.precompressed_br().precompressed_gzip();
    any(|request: Request| async move {
        let wanted = Wanted::by(request.method(), request.uri());
        let request = match wanted {
            Wanted::Nothing(status) => return status.into_response(),
            Wanted::Asset => request,
            // Not by its date, which goes backwards when a release is rolled back.
            Wanted::File => Request::get(request.uri()).body(Body::empty()).expect("the path is valid"),
            // Whole and plain, whatever the browser has: its copy may be another release's.
            _ => Request::get("/index.html").body(Body::empty()).expect("the path is valid"),
        };
        let Ok(file) = tower_service::Service::call(&mut files, request).await;
        let response = match wanted {
            Wanted::Screen => index(file.into_response(), StatusCode::OK).await,
            Wanted::UnknownScreen => index(file.into_response(), StatusCode::NOT_FOUND).await,
            _ => file.into_response(),
        };
        with_headers(response, wanted == Wanted::Asset)
    })
}

async fn index(file: Response, status: StatusCode) -> Response {
    if !file.status().is_success() {
        return file;
    }
    let Ok(html) = to_bytes(file.into_body(), MAX_INDEX_BYTES).await else {
        return (StatusCode::INTERNAL_SERVER_ERROR, "the page's index.html cannot be read\n").into_response();
    };
    let mut html = String::from_utf8_lossy(&html).into_owned();
    for tag in ["<script", "<link rel=\"stylesheet\""] {
        html = html.replace(tag, &format!("{tag} onerror=\"{RELOAD}\""));
    }
    let html = html.replace(HOME_SCREEN_ICON, &format!("{MANIFEST}{HOME_SCREEN_ICON}"));
    (status, Html(html)).into_response()
}

fn with_headers(mut response: Response, is_asset: bool) -> Response {
    let is_lasting = is_asset && response.status().as_u16() < 400;
    for (name, value) in [
        (header::CACHE_CONTROL, if is_lasting { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (header::VARY, "accept-encoding"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use tower_service::Service;

    use super::*;

    #[tokio::test]
    async fn an_embedded_page_serves_its_screens_and_assets() {
        let files = Embedded(|path| match path.to_str()? {
            "index.html" => Some(b"page"),
            "assets/a.js" => Some(b"script"),
            "assets/a.js.gz" => Some(b"packed"),
            "invitation.png" => Some(b"picture"),
            _ => None,
        });
        for (path, accepted, status, body) in [
            ("/r/7GQ2M4XD", "gzip", 200, "page"),
            ("/", "gzip", 200, "page"),
            ("/r/7GQ2M4XD/", "gzip", 200, "page"),
            ("/r/7GQ2M4XD/).", "gzip", 200, "page"),
            ("/m/00ff/?utm_source=chat", "gzip", 200, "page"),
            ("/practice/ai/", "gzip", 200, "page"),
            ("/help.", "gzip", 200, "page"),
            ("/invite", "gzip", 200, "page"),
            ("/new-password", "gzip", 200, "page"),
            ("/members/%EB%AF%BC%2F", "gzip", 200, "page"),
            ("/members/Mina/challenge", "gzip", 200, "page"),
            ("/members/Mina/darts", "gzip", 404, "page"),
            ("/r/", "gzip", 404, "page"),
            ("/practice/ai/darts", "gzip", 404, "page"),
            ("/no/such/screen", "gzip", 404, "page"),
            ("/api/darts", "gzip", 404, ""),
            ("/assets/a.js", "identity", 200, "script"),
            ("/assets/a.js", "br, gzip", 200, "packed"),
            ("/invitation.png", "gzip", 200, "picture"),
            ("/service-worker.js", "gzip", 404, ""),
            ("/index.html", "gzip", 404, "page"),
            ("/assets/b.js", "gzip", 404, ""),
        ] {
            let request = Request::get(path).header(header::ACCEPT_ENCODING, accepted).body(Body::empty());
            let response = routes::<()>(None, Some(files)).call(request.unwrap()).await.unwrap();
            assert_eq!(response.status(), status, "{path}");
            assert_eq!(to_bytes(response.into_body(), 100).await.unwrap(), body, "{path}");
        }
    }
}
