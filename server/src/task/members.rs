//! What a room does differently for members: their seats, their handicaps and their results.

use std::any::Any;

use carom_shared::carom::{Match, Rules, Setup};
use carom_shared::club::MemberId;
use carom_shared::game::Game;
use carom_shared::protocol::{Code, Guest, Refusal};
use carom_shared::room::{Change, PlayerId, PlayerKind, RoomEvent};
use serde_json::json;

use super::room_task::RoomTask;
use crate::club::{BookedResult, Conditions, MembersResult};
use crate::member::Member;
use crate::room::{Changes, Order, is_gathering, typed};
use crate::store::{MatchResult, StoreError};

impl<G: Game> RoomTask<G> {
    /// A member needs no token to return to their seat. A search is still known only by its token.
    pub(super) fn seat_of(&self, member: Option<&Member>) -> Option<PlayerId> {
        let (state, id) = (self.room.state(), member?.id);
        state
            .players
            .iter()
            .find(|player| player.member == Some(id) && !is_gathering(state))
            .map(|player| player.id)
    }

    /// A token alone does not hold a member's seat, or ending their key would not end their play.
    pub(super) fn check_is_theirs(seated: Option<MemberId>, member: Option<&Member>) -> Result<(), Refusal> {
        if seated.is_some() && seated != member.map(|member| member.id) {
            return Err(Refusal::new(
                Code::MEMBERS_ONLY,
                "that seat is a member's; sign in as that member to take it",
            ));
        }
        Ok(())
    }

    /// A program that took over a person's seat would go unmarked.
    pub(super) fn check_plays_alike(
        &self,
        held: Option<PlayerId>,
        guest: Option<&Guest>,
    ) -> Result<(), Refusal> {
        let seated = held.and_then(|id| self.room.state().player(id));
        if seated.zip(guest).is_some_and(|(seated, guest)| guest.bot != (seated.kind == PlayerKind::Bot)) {
            return Err(Refusal::new(
                Code::SEAT_TAKEN,
                "you have a seat here already, and a person and a program cannot share one",
            ));
        }
        Ok(())
    }

    /// For a member who was muted while this room could not be told.
    pub(super) async fn keep_muted(
        &mut self,
        player: PlayerId,
        member: Option<&Member>,
    ) -> Result<(), Refusal> {
        if member.is_some_and(|member| member.is_muted)
            && self.room.state().player(player).is_some_and(|player| !player.muted)
        {
            return self.obey(Order::Mute(player, true)).await;
        }
        Ok(())
    }

    /// A quick match of billiards between members is played to their handicaps. Each player keeps the target that
    /// they asked for, in case they go on to meet a guest.
    pub(super) async fn give_handicaps(&self, changes: &mut Changes<G>, at_ms: u64) -> Result<(), Refusal> {
        let [Change::Room(RoomEvent::Started { lineup, game })] = &mut changes[..] else { return Ok(()) };
        let members: Option<Vec<_>> = lineup.entrants.iter().map(|entrant| entrant.member).collect();
        let is_handicapped = G::KIND == Match::KIND && self.room.state().charter.policy().is_matchmade;
        let Some(members) = members.filter(|_| is_handicapped) else { return Ok(()) };
        let rules: Rules = typed(Some(&json!(lineup.rules)))?.unwrap_or_default();
        let handicaps = self.services.club.handicaps(&members, Conditions::of(&rules)).await?;
        for (entrant, handicap) in lineup.entrants.iter_mut().zip(handicaps) {
            entrant.setup =
                typed(Some(&json!(Setup::new(handicap.target))))?.unwrap_or_else(|| entrant.setup.clone());
        }
        **game = G::start(lineup, at_ms);
        Ok(())
    }

    /// Reads the match's events once, as it ends, so that no shot pays for the club's figures.
    pub(super) async fn add_members_result(&self, result: &mut MatchResult) -> Result<(), StoreError> {
        if result.summary.players.iter().all(|seat| seat.member.is_none()) {
            return Ok(());
        }
        let events = if MembersResult::needs_events(&result.summary) {
            self.services.store.events_after(self.room.state().charter.code, result.first_seq - 1).await?
        } else {
            Vec::new()
        };
        let (summary, public) = (result.summary.clone(), result.public);
        let counting = self.services.loading_threads.run(move || MembersResult::of(summary, public, &events));
        match counting.await {
            Ok(counted) => result.of_members = Some(counted.booked_as(self.booked_result()).stored()),
            // Trying again would not help, and the match must end.
            Err(error) => tracing::error!(%error, "this match counts for no member"),
        }
        Ok(())
    }

    fn booked_result(&self) -> Option<BookedResult> {
        BookedResult::of((self.room.state() as &dyn Any).downcast_ref()?)
    }

    /// A node of the first release may take any room over, and cannot play later rules.
    pub(super) fn check_every_node_can_play(&self, changes: &Changes<G>) -> Result<(), Refusal> {
        let is_later = |change: &Change<G>| match change {
            Change::Room(RoomEvent::Created { rules, .. } | RoomEvent::Rules { rules }) => {
                !G::needs(rules).features.is_empty()
            }
            Change::Room(RoomEvent::Rated { rated }) => *rated,
            _ => false,
        };
        if changes.iter().any(is_later) {
            self.services.club.check_no_earlier_node("these rules")
        } else {
            Ok(())
        }
    }
}
