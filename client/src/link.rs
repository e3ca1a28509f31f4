//! Rooms, records and invitations, as people pass them on.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use carom_shared::carom::Rules;
use carom_shared::club::{Key, TournamentId};
use carom_shared::room::{IdError, RecordId, RoomCode, Token};
use serde_json::json;

use crate::{AddressError, Server};

/// Parsed from a room's code, or from its link: `http://host:8080/r/7GQ2M4XD`. Words and punctuation
/// around a link are ignored, and so is its query.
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
        let Parts { server, id, fragment } = Parts::of(text, &["/r/"]).ok_or(LinkError::NoRoom)?;
        let token = fragment.strip_prefix("seat=").map(|token| first_word(token).parse()).transpose()?;
        Ok(Self { code: id.parse()?, server: server.map(str::parse).transpose()?, token })
    }
}

/// Parsed from a record's id, or from its replay link: `http://host:8080/m/ID`. It is as forgiving as
/// [`RoomLink`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RecordLink {
    /// Which match.
    pub id: RecordId,
    /// None for a bare id.
    pub server: Option<Server>,
}

impl FromStr for RecordLink {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        let Parts { server, id, .. } =
            Parts::of(text, &["/api/matches/", "/m/"]).ok_or(LinkError::NoRecord)?;
        Ok(Self { id: id.parse()?, server: server.map(str::parse).transpose()? })
    }
}

/// Parsed from a tournament's id, or from its link: `http://host:8080/t/7GQ2M4XD`. It is as forgiving as
/// [`RoomLink`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TournamentLink {
    /// Which tournament.
    pub id: TournamentId,
    /// None for a bare id.
    pub server: Option<Server>,
}

impl FromStr for TournamentLink {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        let Parts { server, id, .. } = Parts::of(text, &["/t/"]).ok_or(LinkError::NoTournament)?;
        let id = id.parse().map_err(|_| LinkError::NoTournament)?;
        Ok(Self { id, server: server.map(str::parse).transpose()? })
    }
}

/// Parsed from a link that works once: an invitation, `http://host:8080/invite#SECRET`, or one for a lost
/// password. It is as forgiving as [`RoomLink`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct AccountLink {
    /// What follows the `#`.
    pub secret: Key,
    /// None for a path or a bare secret.
    pub server: Option<Server>,
}

impl FromStr for AccountLink {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        let parts = Parts::of(text, &["/invite", "/new-password"]).ok_or(LinkError::NoSecret)?;
        let secret = first_word(if parts.fragment.is_empty() { parts.id } else { parts.fragment });
        if secret.is_empty() {
            return Err(LinkError::NoSecret);
        }
        Ok(Self { secret: secret.to_owned().into(), server: parts.server.map(str::parse).transpose()? })
    }
}

/// The link by which a friend joins a search for 2v2 as a partner, in the form that the page gives it:
/// `http://host:8080/pair#game=four-ball&table=medium&target=30&pair=SECRET`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PairLink {
    /// Both friends send it as the `pair` of their `quick` hello.
    pub secret: Token,
    /// Only the game, the table and the cloth are in the link.
    pub rules: Rules,
    /// The target that the first friend asked for.
    pub target: u32,
    /// None for a path.
    pub server: Option<Server>,
}

impl PairLink {
    /// Displaying it gives the link.
    pub fn new(server: Option<Server>, secret: Token, rules: Rules, target: u32) -> Self {
        Self { secret, rules, target, server }
    }

    fn in_fragment(fragment: &str) -> Option<Self> {
        let fields = fragment.split('&').filter_map(|field| field.split_once('='));
        let fields: HashMap<_, _> = fields.map(|(name, value)| (name, first_word(value))).collect();
        let cloth = fields.get("cloth").unwrap_or(&"hall");
        let rules = json!({ "game": fields.get("game")?, "table": fields.get("table")?, "cloth": cloth });
        let (secret, target) = (fields.get("pair")?.parse().ok()?, fields.get("target")?.parse().ok()?);
        Some(Self::new(None, secret, serde_json::from_value(rules).ok()?, target))
    }
}

impl FromStr for PairLink {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        let Parts { server, fragment, .. } = Parts::of(text, &["/pair"]).ok_or(LinkError::NoPair)?;
        let link = Self::in_fragment(fragment).ok_or(LinkError::NoPair)?;
        Ok(Self { server: server.map(str::parse).transpose()?, ..link })
    }
}

impl fmt::Display for PairLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.server.iter().try_for_each(|server| write!(f, "{server}"))?;
        write!(f, "/pair#game={}", self.rules.game)?;
        for (name, value) in [("table", json!(self.rules.table)), ("cloth", json!(self.rules.cloth))] {
            write!(f, "&{name}={}", value.as_str().unwrap_or_default())?;
        }
        write!(f, "&target={}&pair={}", self.target, String::from(self.secret))
    }
}

struct Parts<'a> {
    server: Option<&'a str>,
    id: &'a str,
    fragment: &'a str,
}

impl<'a> Parts<'a> {
    /// The id follows one of `routes`, or stands alone. None for a link to something else.
    fn of(text: &'a str, routes: &[&str]) -> Option<Self> {
        let text = link_in(text).unwrap_or(text.trim());
        let (place, fragment) = text.split_once('#').unwrap_or((text, ""));
        // Messengers add queries of their own to the links that they carry.
        let place = place.split_once('?').map_or(place, |(place, _)| place);
        let routed = routes.iter().filter_map(|route| place.rsplit_once(route));
        if let Some((server, rest)) = routed.max_by_key(|(server, _)| server.len()) {
            return Some(Self {
                server: Some(server).filter(|it| it.contains(char::is_alphanumeric)),
                id: first_word(rest),
                fragment,
            });
        }
        let id = place.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        (!id.contains('/')).then_some(Self { server: None, id, fragment })
    }
}

/// The first link in a message, with any punctuation that follows it.
fn link_in(text: &str) -> Option<&str> {
    let lower = text.to_ascii_lowercase();
    let start =
        ["http://", "https://", "ws://", "wss://"].iter().filter_map(|scheme| lower.find(scheme)).min()?;
    // Markdown may give the link twice: as its label, and then as its target.
    text[start..].split(char::is_whitespace).next()?.split("](").next()
}

fn first_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(text.len());
    text[..end].trim_end_matches('-')
}

/// Why some text names no room or record.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// It is a link to something else.
    #[error("a room's link looks like http://host:8080/r/7GQ2M4XD")]
    NoRoom,
    /// The part before `/r/` or `/m/` is no address.
    #[error(transparent)]
    Address(#[from] AddressError),
    /// The code, the id or the token is malformed.
    #[error(transparent)]
    Id(#[from] IdError),
    /// It is a link to something other than a record.
    #[error("a match's replay link looks like http://host:8080/m/ and 32 hex digits")]
    NoRecord,
    /// It is no invitation or password link, or has lost its end.
    #[error("that link should look like http://host:8080/invite#SECRET or /new-password#SECRET")]
    NoSecret,
    /// It is no partner's link, or has lost a part.
    #[error(
        "that is not a whole partner's link, which looks like http://host:8080/pair#game=...&pair=SECRET"
    )]
    NoPair,
    /// It is neither a tournament's id nor its link.
    #[error("a tournament's id looks like 7GQ2M4XD, and its link like http://host:8080/t/7GQ2M4XD")]
    NoTournament,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_found_however_it_was_pasted() {
        let (record, token) = ("5f0c1d2e3a4b5c6d7e8f9a0b1c2d3e4f", "5f0c6d3a9be14427a1d08c7e2b6f9134");
        let wrappings = [
            "@/",
            "@.",
            "@)",
            "(@).",
            "<@>",
            "\"@\",",
            "“@”",
            "`@`",
            "*@*",
            "@!?",
            "@。",
            "@로 와",
            "\u{200b}@\u{200b}",
            "@\r\n",
            "@?utm_source=chat&next=/r/AAAAAAAA",
            "@/?fbclid=x#top",
        ];
        for wrapping in wrappings.into_iter().chain(["Join me:@ (2v2?)", "[@](@)", "[here](@)", "@%29"]) {
            let pasted = |link: &str| wrapping.replace('@', link);
            let room: RoomLink = pasted("https://[::1]:8/club/r/7GQ2M4XD").parse().expect(wrapping);
            assert_eq!(format!("{} {}", room.server.unwrap(), room.code), "https://[::1]:8/club 7GQ2M4XD");
            for route in ["m", "api/matches"] {
                let link: RecordLink =
                    pasted(&format!("http://club/m/{route}/{record}")).parse().expect(wrapping);
                assert_eq!(
                    format!("{} {}", link.server.unwrap(), link.id),
                    format!("http://club/m {record}")
                );
            }
            for page in ["", "/tv"] {
                let link: TournamentLink =
                    pasted(&format!("http://club/t/7GQ2M4XD{page}")).parse().expect(wrapping);
                assert_eq!(format!("{} {}", link.server.unwrap(), link.id), "http://club 7GQ2M4XD");
            }
            for page in ["invite", "new-password"] {
                let link: AccountLink =
                    pasted(&format!("http://invite/{page}#{token}")).parse().expect(wrapping);
                assert_eq!(
                    (link.server.unwrap().to_string(), link.secret.secret()),
                    ("http://invite".into(), token)
                );
            }
            let whole =
                format!("http://club/pair#game=three-cushion&table=match&cloth=match&target=5&pair={token}");
            assert_eq!(pasted(&whole).parse::<PairLink>().expect(wrapping).to_string(), whole);
            let personal: RoomLink =
                pasted(&format!("http://club/r/7GQ2M4XD?a#seat={token}")).parse().unwrap();
            assert!(personal.token == token.parse().ok(), "{wrapping}");
        }
        for (wrapping, code) in wrappings.iter().flat_map(|it| [(it, "7GQ2M4XD"), (it, "/r/7GQ2M4XD")]) {
            let room: RoomLink = wrapping.replace('@', code).parse().expect(wrapping);
            assert!(room.code.as_str() == "7GQ2M4XD" && room.server.is_none(), "{wrapping}");
        }
        assert!(matches!("http://club/r/7GQ2M4XD".parse::<RecordLink>(), Err(LinkError::NoRecord)));
        assert!(matches!("http://club/invite".parse::<AccountLink>(), Err(LinkError::NoSecret)));
        assert!("http://club/r/7GQ2M4XDX".parse::<RoomLink>().is_err());
    }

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
