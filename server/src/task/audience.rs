//! The clients that are connected to a room.

use bytes::Bytes;
use carom_shared::game::Game;
use carom_shared::protocol::{Code, Encoding, Hello, Refusal, ServerMessage};
use carom_shared::room::PlayerId;
use serde::Serialize;

use crate::addresses::Address;
use crate::limits::{self, Tally};
use crate::mailbox::{Visitor, restarting};
use crate::outbox::Outbox;
use crate::room::{check_features, replaced};

#[derive(Debug, Default)]
pub(super) struct Audience {
    listeners: Vec<Listener>,
    recount: Recount,
    /// Whose bypass is open.
    signaller: Option<Outbox>,
}

/// Whether the listeners have yet to be told of a change in the number of spectators.
#[derive(Debug, Default, Clone, Copy)]
enum Recount {
    #[default]
    Done,
    Wanted,
    Due {
        at_ms: u64,
    },
}

#[derive(Debug)]
pub(super) struct Listener {
    outbox: Outbox,
    /// None for a spectator.
    pub(super) player: Option<PlayerId>,
    address: Option<Address>,
    pub(super) refusals: Tally,
    /// The number of spectators that it last heard, if its hello asked for that.
    told_count: Option<u32>,
    /// What its hello listed.
    features: Box<[String]>,
    /// In a quick room, what it takes to move the player: how they came, and their device's number.
    searcher: Option<Box<(Visitor, u64)>>,
}

impl Audience {
    pub(super) fn is_empty(&self) -> bool {
        self.listeners.is_empty()
    }

    fn spectator_count(&self) -> u32 {
        self.listeners.iter().filter(|listener| listener.player.is_none()).count() as u32
    }

    /// For the welcome of someone who is about to be added.
    pub(super) fn first_count(&self, hello: &Hello, player: Option<PlayerId>) -> Option<u32> {
        hello.spectator_count.then(|| self.spectator_count() + u32::from(player.is_none()))
    }

    /// Tells the number of spectators if that is due, or else says when it will be. However many come and go, a
    /// listener gets one message for them all.
    pub(super) fn recount<G: Game>(&mut self, now_ms: u64) -> Option<u64> {
        let at_ms = match self.recount {
            Recount::Done => return None,
            Recount::Wanted => now_ms + limits::RECOUNT_MS,
            Recount::Due { at_ms } => at_ms,
        };
        if now_ms < at_ms {
            self.recount = Recount::Due { at_ms };
            return Some(at_ms);
        }
        self.recount = Recount::Done;
        let count = self.spectator_count();
        let message = ServerMessage::<G>::Spectators { count };
        let mut frames = Frames::new(&message, None);
        for Listener { outbox, told_count, .. } in &mut self.listeners {
            if told_count.is_some_and(|told| told != count) {
                *told_count = Some(count);
                // Not merely offered: a count that was missed would stay wrong until the next change.
                outbox.send(frames.get(outbox.encoding()));
            }
        }
        None
    }

    fn want_recount(&mut self) {
        if let Recount::Done = self.recount {
            self.recount = Recount::Wanted;
        }
    }

    pub(super) fn check_room_to_watch(&self) -> Result<(), Refusal> {
        if (self.spectator_count() as usize) < limits::SPECTATORS {
            return Ok(());
        }
        Err(Refusal::new(
            Code::TOO_MANY_SPECTATORS,
            format!("this room already has {} spectators", limits::SPECTATORS),
        ))
    }

    /// A player's new socket displaces the old. `searcher_device` is given for one who may be moved.
    pub(super) fn add(&mut self, visitor: Visitor, player: Option<PlayerId>, searcher_device: Option<u64>) {
        player.into_iter().for_each(|player| self.close_player(player, replaced()));
        if player.is_none() {
            self.want_recount();
        }
        let told_count = self.first_count(&visitor.hello, player);
        self.listeners.push(Listener {
            told_count,
            outbox: visitor.outbox.clone(),
            player,
            address: visitor.address,
            refusals: Tally::default(),
            features: visitor.hello.features.as_slice().into(),
            searcher: searcher_device.map(|device| Box::new((visitor, device))),
        });
    }

    /// Removes the player's socket, and leaves it open.
    pub(super) fn take_searcher(&mut self, player: PlayerId) -> Option<(Visitor, u64)> {
        let is_theirs = |listener: &Listener| listener.player == Some(player) && listener.searcher.is_some();
        let index = self.listeners.iter().position(is_theirs)?;
        self.listeners.swap_remove(index).searcher.map(|searcher| *searcher)
    }

    pub(super) fn address_of(&self, player: PlayerId) -> Option<Address> {
        self.listeners.iter().find(|listener| listener.player == Some(player))?.address
    }

    pub(super) fn tell_player(&self, player: PlayerId, message: &impl Serialize) {
        let theirs = self.listeners.iter().filter(|listener| listener.player == Some(player));
        theirs.for_each(|listener| tell(&listener.outbox, message));
    }

    /// None once the outbox is displaced or closed, so that nothing more is taken from it.
    pub(super) fn find(&mut self, outbox: &Outbox) -> Option<&mut Listener> {
        self.listeners.iter_mut().find(|listener| listener.outbox == *outbox).filter(|_| !outbox.is_closed())
    }

    /// Gives the player whose socket this was.
    pub(super) fn remove(&mut self, outbox: &Outbox) -> Option<PlayerId> {
        let index = self.listeners.iter().position(|listener| listener.outbox == *outbox)?;
        let player = self.listeners.swap_remove(index).player;
        if player.is_none() {
            self.want_recount();
        }
        player
    }

    pub(super) fn close_player(&mut self, player: PlayerId, reason: Refusal) {
        if let Some(index) = self.listeners.iter().position(|listener| listener.player == Some(player)) {
            self.listeners.swap_remove(index).outbox.close(reason);
        }
    }

    /// A seated client keeps the rules from changing beyond it, but a spectator does not.
    pub(super) fn close_those_lacking(&mut self, features: &[&str]) {
        self.listeners.retain(|listener| {
            let checked = check_features(features, &listener.features);
            checked.map_err(|reason| listener.outbox.close(reason)).is_ok()
        });
        self.want_recount();
    }

    pub(super) fn close_all(&mut self, reason: &Refusal) {
        self.close_bypass();
        self.listeners.drain(..).for_each(|listener| listener.outbox.close(reason.clone()));
    }

    pub(super) fn announce(&mut self, mut frames: Frames<'_, impl Serialize>) {
        self.close_bypass();
        self.listeners
            .iter()
            .for_each(|listener| listener.outbox.send(frames.get(listener.outbox.encoding())));
    }

    /// For chat, which a slow reader does without.
    pub(super) fn offer(&self, message: &impl Serialize) {
        let mut frames = Frames::new(message, None);
        self.listeners
            .iter()
            .for_each(|listener| listener.outbox.offer(frames.get(listener.outbox.encoding())));
    }

    pub(super) fn others(&self, except: &Outbox) -> Vec<Outbox> {
        self.listeners.iter().map(|listener| &listener.outbox).filter(|it| *it != except).cloned().collect()
    }

    /// `pass` goes by how things stand now, so it is dropped at the room's next input or event.
    pub(super) fn open_bypass(&mut self, sender: &Outbox, pass: impl Fn(&[u8]) -> bool + Send + 'static) {
        self.close_bypass();
        self.signaller.insert(sender.clone()).bypass().open(Box::new(pass));
    }

    pub(super) fn close_bypass(&mut self) {
        self.signaller.take().into_iter().for_each(|sender| sender.bypass().close());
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

    pub(super) fn get(&mut self, encoding: Encoding) -> &Bytes {
        let frame = if encoding == Encoding::Json { &mut self.json } else { &mut self.message_pack };
        frame.get_or_insert_with(|| encoding.encode(self.message).into())
    }
}

pub(super) fn tell(outbox: &Outbox, message: &impl Serialize) {
    outbox.send(Bytes::from(outbox.encoding().encode(message)));
}
