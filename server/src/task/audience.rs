//! The clients that are connected to a room.

use bytes::Bytes;
use carom_shared::protocol::{Code, Encoding, Refusal};
use carom_shared::room::PlayerId;
use serde::Serialize;

use super::restarting;
use crate::limits::{self, Tally};
use crate::link::Link;

#[derive(Debug, Default)]
pub(super) struct Audience(Vec<Listener>);

#[derive(Debug)]
pub(super) struct Listener {
    link: Link,
    /// None for a spectator.
    pub(super) player: Option<PlayerId>,
    pub(super) refusals: Tally,
}

impl Audience {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn check_room_to_watch(&self) -> Result<(), Refusal> {
        if self.0.iter().filter(|listener| listener.player.is_none()).count() < limits::SPECTATORS {
            return Ok(());
        }
        Err(Refusal::new(
            Code::TOO_MANY_SPECTATORS,
            format!("this room already has {} spectators", limits::SPECTATORS),
        ))
    }

    /// A player's new socket displaces the old.
    pub(super) fn add(&mut self, link: Link, player: Option<PlayerId>) {
        if let Some(player) = player {
            self.close_player(
                player,
                Refusal::new(Code::REPLACED, "your seat has moved to another connection"),
            );
        }
        self.0.push(Listener { link, player, refusals: Tally::default() });
    }

    /// None once the link is displaced or closed, so that nothing more is taken from it.
    pub(super) fn find(&mut self, link: &Link) -> Option<&mut Listener> {
        self.0.iter_mut().find(|listener| listener.link == *link).filter(|_| !link.is_closed())
    }

    /// Gives the player whose socket this was.
    pub(super) fn remove(&mut self, link: &Link) -> Option<PlayerId> {
        let index = self.0.iter().position(|listener| listener.link == *link)?;
        self.0.swap_remove(index).player
    }

    pub(super) fn close_player(&mut self, player: PlayerId, reason: Refusal) {
        if let Some(index) = self.0.iter().position(|listener| listener.player == Some(player)) {
            self.0.swap_remove(index).link.close(reason);
        }
    }

    pub(super) fn close_all(&mut self, reason: &Refusal) {
        self.0.drain(..).for_each(|listener| listener.link.close(reason.clone()));
    }

    pub(super) fn announce(&self, mut frames: Frames<'_, impl Serialize>) {
        self.0.iter().for_each(|listener| listener.link.send(frames.get(listener.link.encoding())));
    }

    /// For chat and live aim, which a slow reader does without.
    pub(super) fn offer(&self, message: &impl Serialize, except: Option<&Link>) {
        let mut frames = Frames::new(message, None);
        let others = self.0.iter().map(|listener| &listener.link).filter(|link| Some(*link) != except);
        others.for_each(|link| link.offer(frames.get(link.encoding())));
    }
}

/// Even a room that panics tells its clients to come back.
impl Drop for Audience {
    fn drop(&mut self) {
        self.close_all(&restarting());
    }
}

/// One message, encoded at most once in each encoding.
pub(super) struct Frames<'a, T> {
    message: &'a T,
    message_pack: Option<Bytes>,
    json: Option<Bytes>,
}

impl<'a, T: Serialize> Frames<'a, T> {
    pub(super) fn new(message: &'a T, message_pack: Option<Bytes>) -> Self {
        Self { message, message_pack, json: None }
    }

    fn get(&mut self, encoding: Encoding) -> Bytes {
        let frame = if encoding == Encoding::Json { &mut self.json } else { &mut self.message_pack };
        frame.get_or_insert_with(|| encoding.encode(self.message).into()).clone()
    }
}

pub(super) fn tell(link: &Link, message: &impl Serialize) {
    link.send(link.encoding().encode(message).into());
}
