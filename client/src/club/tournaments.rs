//! Tournaments: watching one, entering it, and running it.

use std::time::Duration;

use carom_shared::club::{
    Account, Acted, Tournament, TournamentAct, TournamentId, TournamentSummary, TournamentTerms,
};
use carom_shared::protocol::{Encoding, Page};
use carom_shared::room::RoomCode;
use hyper::Method;
use serde_json::json;
use tokio::time::{Instant, sleep_until};

use super::{Club, cursor, escaped};
use crate::server::Body;
use crate::{Error, random};

const LONGEST_CALL_WAIT: Duration = Duration::from_secs(25);
const SHORTEST_CALL_WAIT: Duration = Duration::from_millis(500);

impl Club {
    /// One page of the tournaments: those that are unfinished, and then the newest.
    pub async fn tournaments(&self, after: Option<&str>) -> Result<Page<TournamentSummary>, Error> {
        let mut page: Page<TournamentSummary> = self.get(&format!("/tournaments?{}", cursor(after))).await?;
        page.items.iter_mut().for_each(|summary| self.complete(&mut summary.link));
        Ok(page)
    }

    /// A whole tournament.
    pub async fn tournament(&self, id: TournamentId) -> Result<Tournament, Error> {
        let mut tournament: Tournament = self.get(&format!("/tournaments/{id}")).await?;
        self.complete(&mut tournament.summary.link);
        Ok(tournament)
    }

    pub(crate) async fn tournament_since(&self, id: TournamentId, version: u64) -> Result<Tournament, Error> {
        self.get(&format!("/tournaments/{id}?since={version}")).await
    }

    /// A tournament's matches, as CSV.
    pub async fn matches_csv(&self, id: TournamentId) -> Result<Vec<u8>, Error> {
        self.send(Method::GET, &format!("/tournaments/{id}/matches.csv"), None).await
    }

    /// A tournament's table, as CSV.
    pub async fn standings_csv(&self, id: TournamentId) -> Result<Vec<u8>, Error> {
        self.send(Method::GET, &format!("/tournaments/{id}/standings.csv"), None).await
    }

    /// Enters the member, with a partner if the tournament is for pairs. It does no harm to enter twice.
    pub async fn enter_tournament(&self, id: TournamentId, partner: Option<&str>) -> Result<(), Error> {
        self.tell(Method::PUT, &format!("/tournaments/{id}/entry"), Some(json!({ "partner": partner }))).await
    }

    /// Withdraws the member, and their pair.
    pub async fn leave_tournament(&self, id: TournamentId) -> Result<(), Error> {
        self.tell(Method::DELETE, &format!("/tournaments/{id}/entry"), None).await
    }

    /// Gives the member's account as soon as a tournament calls them to a room that is not `known`, or else after
    /// `wait`, which is cut to 25 s. It is meant to be called in a loop.
    pub async fn await_call(&self, known: &[RoomCode], wait: Duration) -> Result<Account, Error> {
        let (began, wait_ms) = (Instant::now(), wait.min(LONGEST_CALL_WAIT).as_millis());
        let account: Account = self.get(&format!("/me?wait_ms={wait_ms}&known={}", listed(known))).await?;
        // A server that is stopping, or knows no tournaments, answers at once.
        if account.calls.iter().all(|call| known.contains(&call.room)) {
            sleep_until(began + wait.min(SHORTEST_CALL_WAIT)).await;
        }
        Ok(account)
    }
}

/// These need an organiser's key. An act that would undo other matches is not done unless `undoing` has their
/// numbers, and its answer lists them.
impl Club {
    /// Makes a tournament that nobody has entered yet.
    pub async fn create_tournament(&self, terms: &TournamentTerms) -> Result<TournamentSummary, Error> {
        // With an id, a request that a proxy repeats makes no second one.
        let path = format!("/tournaments?id={}", TournamentId::from_bits(random::bits().into()));
        let mut made: TournamentSummary = self.ask(Method::POST, &path, Some(json!(terms))).await?;
        self.complete(&mut made.link);
        Ok(made)
    }

    /// Starts a tournament, enters a result, or does any other of an organiser's acts.
    pub async fn direct_tournament(
        &self,
        id: TournamentId,
        act: &TournamentAct,
        undoing: &[u32],
    ) -> Result<Acted, Error> {
        let path = format!("/tournaments/{id}/acts?undoing={}", listed(undoing));
        self.ask(Method::POST, &path, Some(json!(act))).await
    }

    /// Enters everyone in a list as a spreadsheet saved it, or nobody. A list that is not in Unicode needs its
    /// `charset`, such as `cp949`.
    pub async fn enter_list(
        &self,
        id: TournamentId,
        list: &[u8],
        charset: Option<&str>,
        undoing: &[u32],
    ) -> Result<Acted, Error> {
        let charset = charset.map(|charset| format!("&charset={}", escaped(charset))).unwrap_or_default();
        let path = format!("/tournaments/{id}/list?undoing={}{charset}", listed(undoing));
        Ok(Encoding::Json.decode(&self.send_body(Method::POST, &path, Some(Body::file(list))).await?)?)
    }
}

fn listed(items: &[impl ToString]) -> String {
    Vec::from_iter(items.iter().map(ToString::to_string)).join(",")
}
