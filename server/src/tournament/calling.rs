//! What a tournament does with nobody asking: calling matches, and taking what comes of the calls.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use carom_shared::club::MemberId;
use carom_shared::room::{Booking, RoomCode};

use super::event::{Event, SettledBy, Settlement};
use super::state::{Pairing, Progress, Tournament};
use crate::booking::{Bill, Finding, Sitter};
use crate::club::BookedResult;

/// A match that is called and has no result.
#[derive(Debug, Clone, Copy)]
pub(crate) struct OpenCall {
    pub(crate) call: u64,
    /// None until it has been made.
    pub(crate) room: Option<RoomCode>,
    entrants: [usize; 2],
}

impl Tournament {
    /// Calls every match whose players are free. Those who have the most still to play go first, so that a late
    /// entrant catches up and does not hold everyone back at the end.
    pub(crate) fn due_calls(&self, mut busy: BTreeSet<MemberId>) -> Vec<Event> {
        if self.is_paused || self.is_cancelled {
            return Vec::new();
        }
        let is_waiting = |(_, pairing): &(usize, &Pairing)| pairing.progress == Progress::Waiting;
        let waiting = self.pairings.iter().enumerate().filter(is_waiting);
        let mut waiting: Vec<_> =
            waiting.filter_map(|(index, it)| Some((index, it.round, it.entrants()?))).collect();
        let mut to_play = vec![0_u32; self.entrants.len()];
        waiting.iter().flat_map(|(.., entrants)| entrants).for_each(|entrant| to_play[*entrant] += 1);
        waiting.sort_by_key(|&(index, round, [a, b])| (Reverse(to_play[a] + to_play[b]), round, index));
        busy.extend(self.busy_members());
        let mut calls = Vec::new();
        for (pairing, _, entrants) in waiting {
            if self.members_in(entrants).all(|member| !busy.contains(&member)) {
                busy.extend(self.members_in(entrants));
                calls.push(Event::Called { pairing });
            }
        }
        calls
    }

    /// Those who are in one of its matches, or have a room that is still to be closed.
    pub(crate) fn busy_members(&self) -> impl Iterator<Item = MemberId> {
        let on = self.pairings.iter().filter(|pairing| pairing.is_on()).filter_map(Pairing::entrants);
        on.chain(self.stale_calls.values().copied()).flat_map(|entrants| self.members_in(entrants))
    }

    fn members_in(&self, entrants: [usize; 2]) -> impl Iterator<Item = MemberId> {
        entrants.into_iter().flat_map(|entrant| &self.entrants[entrant].players).map(|player| player.member)
    }

    pub(crate) fn open_calls(&self) -> impl Iterator<Item = OpenCall> {
        self.calls.values().map(|index| &self.pairings[*index]).filter_map(|pairing| {
            let Progress::Called { call, room } = pairing.progress else { return None };
            Some(OpenCall { call, room, entrants: pairing.entrants()? })
        })
    }

    /// The room to which a member is called, and their opponent's name.
    pub(crate) fn call_to(&self, member: MemberId) -> Option<(RoomCode, String)> {
        let entrant = self.entrant_with(member)?;
        let OpenCall { room, entrants, .. } =
            self.open_calls().find(|open| open.entrants.contains(&entrant))?;
        Some((room?, self.entrants[entrants[usize::from(entrants[0] == entrant)]].name()))
    }

    /// The calls whose rooms are to be closed.
    pub(crate) fn stale_calls(&self) -> impl Iterator<Item = u64> {
        self.stale_calls.keys().copied()
    }

    pub(crate) fn was_withdrawn(&self, call: u64) -> bool {
        self.withdrawn_calls.contains(&call)
    }

    pub(crate) fn booking(&self, call: u64) -> Booking {
        Booking::new(Some(self.id), call, self.terms.bots)
    }

    pub(crate) fn bill(&self, open: OpenCall) -> Bill {
        let is_knock_out =
            self.calls.get(&open.call).is_some_and(|index| self.pairings[*index].is_knock_out());
        let mut rules = self.rules;
        rules.shoot_out |= is_knock_out && (rules.equalising_inning || rules.inning_limit.is_some());
        let players = open.entrants.into_iter().flat_map(|entrant| &self.entrants[entrant].players);
        let seats = players.map(|player| {
            let (id, name, is_bot_account) = (player.member, player.name.clone(), player.is_bot_account);
            (Sitter::Member { id, name, is_bot_account }, player.target)
        });
        Bill { booking: self.booking(open.call), rules, rated: self.terms.rated, seats: seats.collect() }
    }

    /// How long players have to come. Nobody is late during a pause.
    pub(crate) fn no_show_time(&self) -> Option<Duration> {
        (!self.is_paused).then(|| Duration::from_secs(self.terms.no_show_s.into()))
    }

    /// None if the call has been withdrawn, so that its match counts for nothing here.
    pub(crate) fn on_result(&self, played: &BookedResult) -> Option<Event> {
        let pairing = *self.calls.get(&played.booking.call)?;
        let result = Settlement {
            by: SettledBy::Play,
            winner: played.winner.or_else(|| self.favoured_side(&self.pairings[pairing])),
            is_walkover: false,
            sides: Some(played.sides),
            record: Some(played.record),
        };
        Some(Event::Settled { pairing, result })
    }

    pub(crate) fn on_finding(&self, call: u64, finding: Finding) -> Option<Event> {
        let pairing = *self.calls.get(&call)?;
        match finding {
            Finding::Missing => Some(Event::Voided { pairing }),
            Finding::NoShow(_) if self.is_paused => None,
            Finding::NoShow(came) => {
                let winner = came.or_else(|| self.favoured_side(&self.pairings[pairing]));
                Some(Event::Settled { pairing, result: Settlement::walkover(SettledBy::NoShow, winner) })
            }
        }
    }
}
