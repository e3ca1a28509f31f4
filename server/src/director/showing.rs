//! What spectators and players are told of tournaments. Those who ask again and again are answered from memory.

use std::time::Duration;

use carom_shared::club::{Call, MemberId, PairingStatus, Tournament, TournamentId, TournamentSummary};
use carom_shared::protocol::{Page, Refusal};
use carom_shared::room::RoomCode;

use super::board::Board;
use super::{Director, log};
use crate::clock::now_unix_s;
use crate::site::link_to;

impl Director {
    pub(crate) async fn list(&self, after: Option<&str>) -> Result<Page<TournamentSummary>, Refusal> {
        let page = log::list(&self.services.club, after).await?;
        Ok(Page::new(page.items.into_iter().map(|summary| self.with_link(summary)).collect(), page.next))
    }

    /// With `since` it may be a second behind what another node has done, but never behind that version.
    pub(crate) async fn show(&self, id: TournamentId, since: Option<u64>) -> Result<Tournament, Refusal> {
        let known = self.known().and_then(|board| board.get(id).cloned());
        let tournament = match known.filter(|known| since.is_some_and(|since| since <= known.version)) {
            Some(known) => known,
            None => self.current(id).await?,
        };
        let mut view = tournament.view(since);
        view.summary = self.with_link(view.summary);
        for pairing in &mut view.matches {
            let Some(room) = pairing.room else { continue };
            let left = self.time_to_come(room, tournament.no_show_time());
            pairing.no_show_unix_s = left.map(|left| now_unix_s() + left.as_secs());
            if let Some(sight) = self.lookout.sight(room) {
                (pairing.come, pairing.sides) = (sight.come, sight.sides);
                pairing.status =
                    if sight.sides.is_some() { PairingStatus::Playing } else { PairingStatus::Called };
            }
        }
        Ok(view)
    }

    pub(crate) fn calls_to(&self, member: MemberId) -> Vec<Call> {
        self.known().map(|board| self.calls_on(&board, member)).unwrap_or_default()
    }

    /// Returns when the member is called to a room that is not among those.
    pub(crate) async fn await_call(&self, member: MemberId, known: &[RoomCode]) {
        let mut boards = self.board.subscribe();
        while self.calls_to(member).iter().all(|call| known.contains(&call.room))
            && boards.changed().await.is_ok()
        {}
    }

    fn calls_on(&self, board: &Board, member: MemberId) -> Vec<Call> {
        let calls = board.open().filter_map(|tournament| {
            let (room, opponent) = tournament.call_to(member)?;
            let mut call = Call::new(room);
            (call.tournament, call.name) = (Some(tournament.id), Some(tournament.terms.name.clone()));
            call.opponent = Some(opponent);
            call.no_show_in_s =
                self.time_to_come(room, tournament.no_show_time()).map(|left| left.as_secs() as u32);
            Some(call)
        });
        calls.collect()
    }

    /// None once the match is in play, or if nobody can be late.
    fn time_to_come(&self, room: RoomCode, no_show: Option<Duration>) -> Option<Duration> {
        match self.lookout.sight(room) {
            Some(sight) => {
                no_show.filter(|_| sight.sides.is_none()).map(|all| all.saturating_sub(sight.waited))
            }
            None => no_show,
        }
    }

    pub(super) fn with_link(&self, mut summary: TournamentSummary) -> TournamentSummary {
        summary.link = link_to(self.services.public_url.as_ref(), &summary.link);
        summary
    }
}
