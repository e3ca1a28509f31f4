//! What only an organiser may do.

use carom_shared::carom::Discipline;
use carom_shared::club::{Act, Link};
use carom_shared::protocol::{Page, RoomSummary};
use carom_shared::room::{PlayerId, RoomCode};
use hyper::Method;
use serde_json::json;

use super::{Club, cursor, escaped};
use crate::Error;

/// What an organiser can give a member, and take away again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// The member is an organiser too.
    Organiser,
    /// The member cannot chat or challenge.
    Mute,
    /// The member cannot sign in.
    Ban,
}

/// These need an organiser's key.
impl Club {
    /// Makes a link with which one person can sign up.
    pub async fn invite(&self) -> Result<Link, Error> {
        self.link("/club/invitations").await
    }

    /// Makes a link that sets a member's password.
    pub async fn password_link(&self, name: &str) -> Result<Link, Error> {
        self.link(&format!("/club/members/{}/password-link", escaped(name))).await
    }

    /// Gives a member a mark, or takes it away.
    pub async fn mark(&self, name: &str, mark: Mark, is_set: bool) -> Result<(), Error> {
        let mark = match mark {
            Mark::Organiser => "organiser",
            Mark::Mute => "mute",
            Mark::Ban => "ban",
        };
        self.tell(setting(is_set), &format!("/club/members/{}/{mark}", escaped(name)), None).await
    }

    /// Sets a member's handicap, or with `None` lets their play decide it again.
    pub async fn fix_handicap(&self, name: &str, game: Discipline, target: Option<u32>) -> Result<(), Error> {
        let path = format!("/club/members/{}/handicaps/{game}", escaped(name));
        self.tell(setting(target.is_some()), &path, target.map(|target| json!({ "target": target }))).await
    }

    /// One page of all the rooms, the private ones too.
    pub async fn rooms(&self, after: Option<&str>) -> Result<Page<RoomSummary>, Error> {
        self.get(&format!("/club/rooms?{}", cursor(after))).await
    }

    /// Closes a room, with any match in it.
    pub async fn close_room(&self, room: RoomCode) -> Result<(), Error> {
        self.tell(Method::DELETE, &format!("/club/rooms/{room}"), None).await
    }

    /// Takes a player, who may be a guest, out of a room.
    pub async fn remove_player(&self, room: RoomCode, player: PlayerId) -> Result<(), Error> {
        self.tell(Method::DELETE, &format!("/club/rooms/{room}/players/{player}"), None).await
    }

    /// One page of what organisers have done, the newest first.
    pub async fn acts(&self, after: Option<&str>) -> Result<Page<Act>, Error> {
        self.get(&format!("/club/acts?{}", cursor(after))).await
    }

    async fn link(&self, path: &str) -> Result<Link, Error> {
        let mut made: Link = self.ask(Method::POST, path, None).await?;
        made.link.iter_mut().for_each(|link| self.complete(link));
        Ok(made)
    }
}

fn setting(is_set: bool) -> Method {
    if is_set { Method::PUT } else { Method::DELETE }
}
