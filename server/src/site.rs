//! Links to the server's own pages.

use url::Url;

/// `path` begins with a slash. It is the whole link if the server does not know its public address.
pub(crate) fn link_to(public_url: Option<&Url>, path: &str) -> String {
    format!("{}{path}", public_url.map_or("", |url| url.as_str().trim_end_matches('/')))
}
