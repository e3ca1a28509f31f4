//! A room, as people pass it on.

use std::str::FromStr;

use carom_shared::room::{IdError, RoomCode, Token};

use crate::{AddressError, Server};

/// Parsed from a room's code, or from its link: `http://host:8080/r/7GQ2M4XD`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RoomLink {
    /// Which room.
    pub code: RoomCode,
    /// None for a bare code.
    pub server: Option<Server>,
    /// The seat of a personal link, which ends in `#seat=TOKEN`.
    pub token: Option<Token>,
}

impl FromStr for RoomLink {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        let (place, fragment) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let token = fragment.strip_prefix("seat=").map(str::parse).transpose()?;
        // Messengers add queries of their own to the links that they carry.
        let place = place.split_once('?').map_or(place, |(place, _)| place).trim_end_matches('/');
        let (server, code) = match place.rsplit_once("/r/") {
            Some((server, code)) => (Some(server.parse()?), code),
            None if place.contains('/') => return Err(LinkError::NoRoom),
            None => (None, place),
        };
        Ok(Self { code: code.parse()?, server, token })
    }
}

/// Why some text names no room.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// It is a link to something else.
    #[error("a room's link looks like http://host:8080/r/7GQ2M4XD")]
    NoRoom,
    /// The part before `/r/` is no address.
    #[error(transparent)]
    Address(#[from] AddressError),
    /// The code or the token is malformed.
    #[error(transparent)]
    Id(#[from] IdError),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_gives_its_parts() {
        let token = "5f0c6d3a9be14427a1d08c7e2b6f9134";
        for (text, server, seat) in [
            (" 7gq2-m4xd ".to_owned(), None, None),
            ("http://club:8080/r/7GQ2M4XD/?from=chat".to_owned(), Some("http://club:8080"), None),
            (format!("https://club/r/x/r/7GQ2M4XD#seat={token}"), Some("https://club/r/x"), Some(token)),
        ] {
            let link: RoomLink = text.parse().unwrap();
            assert_eq!(link.code.as_str(), "7GQ2M4XD");
            assert_eq!(link.server.map(|server| server.to_string()).as_deref(), server);
            assert!(link.token == seat.map(|token| token.parse().unwrap()));
        }
        for text in ["", "http://club", "club/r/7GQ2M4XD", "http://club/r/7G", "7GQ2M4XD#seat=1"] {
            assert!(text.parse::<RoomLink>().is_err(), "{text}");
        }
    }
}
