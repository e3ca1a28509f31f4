//! Where a server is.

use std::str::FromStr;

use carom_shared::protocol::SOCKET_PATH;
use hyper::Uri;

#[derive(Debug, PartialEq)]
pub(super) struct Address {
    pub(super) is_secure: bool,
    /// The host and any port, as written.
    pub(super) authority: String,
    pub(super) host: String,
    pub(super) port: u16,
    /// Where a proxy mounts the server. Empty, or with a slash at the start only.
    pub(super) prefix: String,
}

impl Address {
    /// `scheme` is `http` or `ws`.
    pub(super) fn url(&self, scheme: &str) -> String {
        format!("{scheme}{}://{}{}", if self.is_secure { "s" } else { "" }, self.authority, self.prefix)
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let uri: Uri = text.trim().parse().map_err(|_| AddressError::Form)?;
        let (is_secure, usual_port) = match uri.scheme_str() {
            Some("http" | "ws") => (false, 80),
            Some("https" | "wss") => (true, 443),
            _ => return Err(AddressError::Form),
        };
        let authority = uri.authority().filter(|it| !it.host().is_empty()).ok_or(AddressError::Form)?;
        if authority.as_str().contains('@') || uri.query().is_some() {
            return Err(AddressError::Extras);
        }
        let has_port = authority.as_str() != authority.host();
        let path = uri.path().trim_end_matches('/');
        Ok(Self {
            is_secure,
            authority: authority.to_string(),
            host: authority.host().trim_matches(['[', ']']).to_owned(),
            port: if has_port { authority.port_u16().ok_or(AddressError::Port)? } else { usual_port },
            prefix: path.strip_suffix(SOCKET_PATH).unwrap_or(path).to_owned(),
        })
    }
}

/// Why some text is not a server's address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// It lacks a known scheme or a host.
    #[error("an address looks like http://host:8080, and may also begin with https, ws or wss")]
    Form,
    /// What follows the host is no port.
    #[error("a port is a number up to 65535")]
    Port,
    /// It holds a login or a query.
    #[error("an address holds no login or query; a password is given separately")]
    Extras,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scheme_names_the_same_server() {
        for (text, url, host, port) in [
            ("http://club:8080", "http://club:8080", "club", 8080),
            ("ws://club:8080/ws", "http://club:8080", "club", 8080),
            ("https://club/carom/", "https://club/carom", "club", 443),
            ("wss://club/carom/ws", "https://club/carom", "club", 443),
            ("http://[::1]", "http://[::1]", "::1", 80),
        ] {
            let address: Address = text.parse().unwrap();
            assert_eq!((&*address.url("http"), &*address.host, address.port), (url, host, port));
        }
    }

    #[test]
    fn a_bad_address_is_refused_by_cause() {
        for (text, error) in [
            ("", AddressError::Form),
            ("club:8080", AddressError::Form),
            ("ftp://club", AddressError::Form),
            ("http://:8080", AddressError::Form),
            ("http://club:80800", AddressError::Port),
            ("http://me:secret@club", AddressError::Extras),
            ("http://club/?room=1", AddressError::Extras),
        ] {
            assert_eq!(text.parse::<Address>(), Err(error), "{text}");
        }
    }
}
