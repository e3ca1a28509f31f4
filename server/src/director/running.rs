//! What the director does with nobody asking.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use carom_shared::club::{TournamentId, TournamentPhase};
use carom_shared::protocol::Refusal;
use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::{Decision, Director};
use crate::booking::Finding;
use crate::club::BookedResult;
use crate::tournament::{Event, Tournament};

/// How soon a node hears of what another has done, and tries again what has failed.
const ROUND_PERIOD: Duration = Duration::from_secs(1);

impl Director {
    /// Runs for ever. The store's probe reports what makes a round fail.
    pub(crate) async fn run(&self) {
        let calling = async {
            loop {
                self.advance().await.ok();
                timeout(ROUND_PERIOD, self.services.tournament_work.notified()).await.ok();
            }
        };
        // A room whose node has died takes seconds to answer, which must hold up no other match's call.
        let closing = async {
            let mut boards = self.board.subscribe();
            loop {
                self.close_stale_rooms().await;
                timeout(ROUND_PERIOD, boards.changed()).await.ok();
            }
        };
        let watching = async {
            loop {
                sleep(ROUND_PERIOD).await;
                self.look_at_rooms().await;
            }
        };
        tokio::join!(calling, closing, watching);
    }

    /// Takes results, calls the matches that they free, and makes the rooms.
    async fn advance(&self) -> Result<(), Refusal> {
        let board = self.catch_up().await?;
        let playing = board.open().filter(|tournament| tournament.phase() == TournamentPhase::Playing);
        let mut ids: BTreeSet<_> = playing.map(|tournament| tournament.id).collect();
        if ids.is_empty() {
            return Ok(());
        }
        let results = self.services.club.booked_results().await?;
        ids.extend(results.iter().filter_map(|result| result.booking.tournament));
        for id in ids {
            let tournament = self.settle_and_call(id, &results, None).await?;
            self.open_rooms(&tournament).await?;
        }
        Ok(())
    }

    async fn settle_and_call(
        &self,
        id: TournamentId,
        results: &[BookedResult],
        finding: Option<(u64, Finding)>,
    ) -> Result<Arc<Tournament>, Refusal> {
        let own: Vec<_> = results.iter().filter(|result| result.booking.tournament == Some(id)).collect();
        let mut has_freed = false;
        let committing = self.commit(id, |board, tournament| {
            // A result beats whatever was found in its room before it.
            let finding = finding.filter(|(call, _)| own.iter().all(|result| result.booking.call != *call));
            let mut events: Vec<_> = own.iter().filter_map(|result| tournament.on_result(result)).collect();
            events.extend(finding.and_then(|(call, finding)| tournament.on_finding(call, finding)));
            has_freed = !events.is_empty();
            let settled = has_freed.then(|| tournament.after(&events));
            events.extend(settled.as_ref().unwrap_or(tournament).due_calls(board.busy_outside(id)));
            Ok(Decision {
                events,
                also: own.iter().map(|result| BookedResult::take(result.booking)).collect(),
            })
        });
        let tournament = committing.await?;
        // Another tournament may be waiting for the same players.
        if has_freed {
            self.services.tournament_work.notify_one();
        }
        Ok(tournament)
    }

    async fn open_rooms(&self, tournament: &Tournament) -> Result<(), Refusal> {
        let opening = tournament.open_calls().filter(|open| open.room.is_none()).map(|open| async move {
            let made = self.bookings.open(&tournament.bill(open)).await;
            made.inspect_err(
                |refusal| tracing::warn!(tournament = %tournament.id, %refusal, "a match waits for its room"),
            )
            .ok()
            .map(|room| (open.call, room))
        });
        let opened: Vec<_> = join_all(opening).await.into_iter().flatten().collect();
        if opened.is_empty() {
            return Ok(());
        }
        let committing = self.commit(tournament.id, |_, now| {
            let is_awaited =
                |call: u64| now.open_calls().any(|open| open.call == call && open.room.is_none());
            let awaited = opened.iter().filter(|(call, _)| is_awaited(*call));
            Ok(Vec::from_iter(awaited.map(|&(call, room)| Event::Opened { call, room })).into())
        });
        let now = committing.await?;
        // A call may have been withdrawn, and even cleared, while its room was being made.
        for (call, _) in opened.into_iter().filter(|(call, _)| now.was_withdrawn(*call)) {
            self.bookings.close(now.booking(call)).await?;
        }
        Ok(())
    }

    async fn close_stale_rooms(&self) {
        let Some(board) = self.known() else { return };
        for tournament in board.open() {
            let closing = tournament.stale_calls().map(|call| async move {
                self.bookings.close(tournament.booking(call)).await.ok().map(|()| call)
            });
            let closed: Vec<_> = join_all(closing).await.into_iter().flatten().collect();
            if closed.is_empty() {
                continue;
            }
            let clearing = self.commit(tournament.id, |_, now| {
                let cleared = now.stale_calls().filter(|call| closed.contains(call));
                Ok(Vec::from_iter(cleared.map(|call| Event::Cleared { call })).into())
            });
            if clearing.await.is_ok() {
                self.services.tournament_work.notify_one();
            }
        }
    }

    /// One room at a time, so that the store's other readers get their turns.
    async fn look_at_rooms(&self) {
        let Some(board) = self.known() else { return };
        let calls = board
            .open()
            .flat_map(|it| it.open_calls().filter_map(move |open| Some((it, open.call, open.room?))));
        let calls: Vec<_> = calls.collect();
        self.lookout.watch_only(|room| calls.iter().any(|(.., wanted)| *wanted == room));
        for (tournament, call, room) in calls {
            let Some(finding) = self.lookout.look(room, tournament.no_show_time()).await else { continue };
            let settling = async {
                let results = self.services.club.booked_results().await?;
                self.settle_and_call(tournament.id, &results, Some((call, finding))).await
            };
            // What keeps a walkover from being stored may be keeping a player out.
            if settling.await.is_err() {
                self.services.meters.note_mishap();
            }
        }
    }
}
