//! Bots that stay online, and their ladder.

use carom_shared::club::{Ladder, LadderMatch, Residence, Resident};
use carom_shared::protocol::Page;
use hyper::Method;
use serde_json::json;

use super::{Club, cursor, escaped};
use crate::Error;

impl Club {
    /// The bots that are online. [`Club::challenge`] asks one of them to a room.
    pub async fn residents(&self) -> Result<Vec<Resident>, Error> {
        Ok(self.get::<Page<_>>("/bots").await?.items)
    }

    /// The bots' ladder.
    pub async fn ladder(&self) -> Result<Ladder, Error> {
        self.get("/ladder").await
    }

    /// One page of the ladder's matches, or of one player's, the newest first.
    pub async fn ladder_matches(
        &self,
        player: Option<&str>,
        after: Option<&str>,
    ) -> Result<Page<LadderMatch>, Error> {
        let player = player.map(|name| format!("player={}&", escaped(name))).unwrap_or_default();
        self.get(&format!("/ladder/matches?{player}{}", cursor(after))).await
    }

    pub(crate) async fn reside(&self, terms: &Residence) -> Result<(), Error> {
        self.tell(Method::PUT, "/me/residence", Some(json!(terms))).await
    }

    pub(crate) async fn end_residence(&self) -> Result<(), Error> {
        self.tell(Method::DELETE, "/me/residence", None).await
    }
}
