//! Giving out a room's seats.

use carom_shared::game::Game;
use carom_shared::protocol::{Code, Guest, Refusal};
use carom_shared::room::{AiSeat, Change, Phase, Player, PlayerId, PlayerKind, RoomEvent, Seat};

use super::queue::{Carried, searcher_id};
use super::{Changes, Room, typed};
use crate::member::Member;
use crate::secret::SecretHash;

impl<G: Game> Room<G> {
    /// The id that the holder of this token would get by sitting down.
    pub(crate) fn id_for(&self, token: SecretHash, carried: Option<Carried>) -> PlayerId {
        if !self.state.charter.policy().is_matchmade {
            return self.state.joined_count;
        }
        // The two differ only for a search that began under the first release, which counted from 0.
        let kept = carried.map(|carried| carried.player).filter(|id| self.state.player(*id).is_none());
        kept.unwrap_or_else(|| searcher_id(token))
    }

    pub(crate) fn join(
        &self,
        id: PlayerId,
        guest: &Guest,
        member: Option<&Member>,
        pair: Option<u32>,
        carried: Option<Carried>,
    ) -> Result<Changes<G>, Refusal> {
        let is_matchmade = self.state.charter.policy().is_matchmade;
        let kind = if guest.bot { PlayerKind::Bot } else { PlayerKind::Person };
        if is_matchmade && self.state.players.iter().any(|player| player.kind != kind) {
            return Err(Refusal::new(Code::NOT_ALLOWED, "people and bots do not share a quick match"));
        }
        if self.state.player(id).is_some() {
            return Err(Refusal::new(
                Code::TOKEN_IN_USE,
                "that token cannot sit in this room; make a new one",
            ));
        }
        if self.is_booked_up() {
            return Err(no_free_seat());
        }
        if self.state.locked {
            return Err(Refusal::new(Code::ROOM_LOCKED, "the host has locked this room, but you can watch"));
        }
        if member
            .is_some_and(|member| self.state.players.iter().any(|player| player.member == Some(member.id)))
        {
            return Err(Refusal::new(Code::SEAT_TAKEN, "you have a seat in this room already"));
        }
        let (seat, clearing) = match pair {
            Some(pair) => self.seat_in_pair(pair).ok_or_else(no_free_seat)?,
            None => (self.seat_for(guest)?, None),
        };
        let friends_setup = self.players_of(pair).find_map(|friend| G::quick_setup(&friend.setup));
        let asked = friends_setup.or(typed(guest.setup.as_ref())?);
        let mut setup = self.checked_setup(asked.or_else(|| self.common_setup(id, member.is_some())))?;
        if self.state.rated {
            self.check_may_sit_rated(member, kind)?;
            setup = self.state.players.first().map_or(setup, |player| player.setup.clone());
        }
        self.check_common_setup(id, member.is_some(), &setup)?;
        let mut player = Player::new(id, guest.name.clone(), kind, seat, setup);
        player.ready = guest.ready || is_matchmade;
        if let Some(Carried { last_n, muted, .. }) = carried {
            (player.last_n, player.muted) = (last_n, muted);
        }
        (player.member, player.pair) = (member.map(|member| member.id), pair);
        player.muted |= member.is_some_and(|member| member.is_muted);
        // As with a `ready` command, or a finished room could fill with ready players and never start.
        let reopened = (player.ready && self.state.phase == Phase::Finished).then_some(RoomEvent::Reopened);
        Ok(reopened
            .into_iter()
            .chain(clearing)
            .chain([RoomEvent::Joined { player }])
            .map(Change::Room)
            .collect())
    }

    /// The seat must hold nobody but the AI.
    pub(super) fn seat_ai(&self, ai: &AiSeat<G::Setup>) -> Result<Changes<G>, Refusal> {
        if !G::HAS_AI {
            return Err(no_ai());
        }
        self.check_ai_may_play()?;
        let setup = self.checked_setup(ai.setup.clone())?;
        let mut player =
            Player::new(self.state.joined_count, ai.level.ai_name(), PlayerKind::Ai, ai.seat, setup);
        (player.ready, player.ai_level) = (true, Some(ai.level));
        Ok(vec![Change::Room(RoomEvent::Joined { player })])
    }

    pub(super) fn check_free(&self, seat: Seat) -> Result<(), Refusal> {
        let seats = self.state.charter.seating.seats();
        if !seats.contains(&seat) {
            return Err(Refusal::out_of_range(format!("this room's seats are 0 to {}", seats.end - 1)));
        }
        if !self.is_free(seat) {
            return Err(Refusal::new(Code::SEAT_TAKEN, format!("seat {seat} is taken")));
        }
        Ok(())
    }

    fn is_free(&self, seat: Seat) -> bool {
        self.state.player_in(seat).is_none() && !self.is_kept_for_friend(seat)
    }

    /// In a quick match with a guest, everyone plays to one target.
    pub(super) fn check_common_setup(
        &self,
        id: PlayerId,
        is_member: bool,
        setup: &G::Setup,
    ) -> Result<(), Refusal> {
        let differs =
            |other: &Player<G>| other.id != id && G::quick_setup(&other.setup) != G::quick_setup(setup);
        if self.common_setup(id, is_member).is_some() && self.state.players.iter().any(differs) {
            let message = "a quick match is played to one target; search again for another";
            return Err(Refusal::new(Code::NOT_ALLOWED, message));
        }
        Ok(())
    }

    fn common_setup(&self, id: PlayerId, is_member: bool) -> Option<G::Setup> {
        let others = || self.state.players.iter().filter(|player| player.id != id);
        let has_guest = !is_member || others().any(|other| other.member.is_none());
        G::quick_setup(&others().next()?.setup)
            .filter(|_| has_guest && self.state.charter.policy().is_matchmade)
    }

    fn seat_for(&self, guest: &Guest) -> Result<Seat, Refusal> {
        let seating = self.state.charter.seating;
        let is_free = |seat: &Seat| self.is_free(*seat);
        let Some(first_free) = seating.seats().find(is_free).filter(|_| self.state.phase != Phase::Playing)
        else {
            return Err(no_free_seat());
        };
        match (guest.seat, guest.side) {
            (Some(seat), _) => self.check_free(seat).map(|()| seat),
            (None, Some(side)) if side >= seating.side_count() => {
                Err(Refusal::out_of_range(format!("this room's sides are 0 to {}", seating.side_count() - 1)))
            }
            (None, Some(side)) => seating
                .seats_of(side)
                .find(is_free)
                .ok_or_else(|| Refusal::new(Code::SEAT_TAKEN, format!("side {side} is full"))),
            (None, None) => Ok(first_free),
        }
    }

    fn checked_setup(&self, setup: Option<G::Setup>) -> Result<G::Setup, Refusal> {
        let setup = setup.unwrap_or_else(|| G::default_setup(&self.state.rules));
        G::check_setup(&self.state.rules, &setup).map(|()| setup)
    }
}

pub(crate) fn no_free_seat() -> Refusal {
    Refusal::new(Code::ROOM_FULL, "this room has no free seat, but you can watch")
}

pub(super) fn no_ai() -> Refusal {
    Refusal::new(Code::NOT_ALLOWED, "this game has no AI")
}
