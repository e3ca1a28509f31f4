//! What all the rooms of a server share.

use std::sync::Arc;

use carom_shared::room::RoomCode;
use dashmap::DashMap;
use tokio::sync::{Notify, mpsc};

use crate::addresses::Addresses;
use crate::club::Club;
use crate::mailbox::Moving;
use crate::meters::Meters;
use crate::pool::Pool;
use crate::pulse::Pulse;
use crate::sheets::HouseRules;
use crate::site::link_to;
use crate::store::{Directory, RoomStore};
use crate::threads::Threads;

#[derive(Debug)]
pub(crate) struct Services {
    pub(crate) store: Arc<dyn RoomStore>,
    pub(crate) directory: Arc<dyn Directory>,
    pub(crate) addresses: Arc<Addresses>,
    pub(crate) club: Arc<Club>,
    pub(crate) pool: Arc<Pool>,
    /// To the matchmaker. Each socket is in it at most once.
    pub(crate) moving: mpsc::UnboundedSender<Moving>,
    /// Wakes the director of tournaments, so that a result frees its players at once.
    pub(crate) tournament_work: Notify,
    pub(crate) pulse: Pulse,
    pub(crate) ai_threads: Threads,
    /// For all the work of a heavy game, including the loading of its rooms.
    pub(crate) heavy_threads: DashMap<String, Arc<Threads>>,
    /// For loading the rooms of the other games, which plays their last events again.
    pub(crate) loading_threads: Threads,
    pub(crate) meters: Meters,
    pub(crate) house_rules: Vec<HouseRules>,
    pub(crate) public_url: Option<url::Url>,
    pub(crate) random_bits: fn() -> u128,
}

impl Services {
    /// Each heavy game has a queue of its own.
    pub(crate) fn heavy_threads(&self, kind: &str) -> Arc<Threads> {
        let known = self.heavy_threads.get(kind).map(|threads| threads.clone());
        known.unwrap_or_else(|| {
            self.heavy_threads.entry(kind.to_owned()).or_insert_with(|| Threads::new().into()).clone()
        })
    }

    /// The link that invites others to a room, if the server knows its own public address.
    pub(super) fn invitation(&self, code: RoomCode) -> Option<String> {
        self.public_url.as_ref().map(|url| link_to(Some(url), &format!("/r/{code}")))
    }
}
