//! Changing a tournament by its events, and working out what follows from them.

use carom_shared::carom::Rules;
use serde::Deserialize;

use super::draw::Opening;
use super::event::{Event, SettledBy, Settlement};
use super::state::{Entrant, Progress, Slot, Source, Tournament};
use crate::limits::NOTES_SHOWN;

impl Tournament {
    /// `version` is the number of these events in the club's log.
    pub(crate) fn apply(&mut self, version: u64, events: &[Event]) {
        (self.version, self.undone) = (version, Vec::new());
        for event in events {
            if self.apply_event(event).is_none() {
                tracing::error!(tournament = %self.id, version, "an event names what its tournament does not have");
            }
        }
    }

    /// The tournament as it would be after these events.
    pub(crate) fn after(&self, events: &[Event]) -> Self {
        let mut after = self.clone();
        after.apply(self.version, events);
        after
    }

    fn apply_event(&mut self, event: &Event) -> Option<()> {
        match *event {
            Event::Made { ref terms, at_unix_s } => {
                (self.rules, self.made_unix_s) = (Rules::deserialize(&terms.rules).ok()?, at_unix_s);
                self.terms = (**terms).clone();
            }
            Event::Entered { ref players, lot, by } => {
                by.into_iter().for_each(|member| *self.own_entries.entry(member).or_default() += 1);
                self.act_count += u32::from(by.is_none());
                self.enter(Entrant {
                    players: players.clone(),
                    lot,
                    group: 0,
                    is_withdrawn: false,
                    left_group: false,
                })?;
            }
            Event::Withdrew { entrant } if self.has_started => {
                let left_group = !self.has_group_ended(self.entrants.get(entrant)?.group);
                (self.entrants[entrant].is_withdrawn, self.entrants[entrant].left_group) = (true, left_group);
                self.settle_all();
            }
            Event::Withdrew { entrant } => {
                drop((entrant < self.entrants.len()).then(|| self.entrants.remove(entrant))?)
            }
            Event::Returned { entrant } => {
                let returning = self.entrants.get_mut(entrant)?;
                (returning.is_withdrawn, returning.left_group) = (false, false);
                for index in 0..self.pairings.len() {
                    let pairing = &self.pairings[index];
                    if pairing.has(entrant) && pairing.result().is_some() && !pairing.has_own_result() {
                        self.set(index, Progress::Waiting);
                    }
                }
                self.settle_all();
            }
            Event::Started { ref seeds } => {
                let seeded = seeds.iter().map(|(entrant, players)| {
                    Some(Entrant { players: players.clone(), ..self.entrants.get(*entrant)?.clone() })
                });
                self.entrants = seeded.collect::<Option<Vec<_>>>().filter(|entrants| entrants.len() > 1)?;
                self.has_started = true;
                self.draw();
                self.settle_bracket();
            }
            Event::Paused { paused } => self.is_paused = paused,
            Event::Cancelled => {
                (self.is_cancelled, self.is_paused) = (true, false);
                for index in 0..self.pairings.len() {
                    if self.pairings[index].result().is_none() {
                        self.set(index, Progress::Waiting);
                    }
                }
            }
            Event::Called { pairing } => {
                self.last_call += 1;
                self.set_match(pairing, Progress::Called { call: self.last_call, room: None })?;
                self.calls.insert(self.last_call, pairing);
            }
            Event::Opened { call, room } => {
                self.pairings[*self.calls.get(&call)?].progress = Progress::Called { call, room: Some(room) };
            }
            Event::SentToTable { pairing } => self.set_match(pairing, Progress::AtTable)?,
            Event::Settled { pairing, result } => {
                self.set_match(pairing, Progress::Over(result))?;
                self.settle_bracket();
            }
            Event::Voided { pairing } => {
                self.set_match(pairing, Progress::Waiting)?;
                self.walk_over_the_withdrawn(pairing);
                self.settle_bracket();
            }
            Event::Cleared { call } => drop(self.stale_calls.remove(&call)),
            Event::Noted { ref note } => {
                self.act_count += 1;
                self.notes.push(note.clone());
                self.notes.drain(..self.notes.len().saturating_sub(NOTES_SHOWN));
            }
        }
        Some(())
    }

    fn enter(&mut self, entrant: Entrant) -> Option<()> {
        let (late, opening) =
            (self.entrants.len(), if self.has_started { Some(self.opening()?) } else { None });
        self.entrants.push(entrant);
        match opening {
            None => return Some(()),
            Some(Opening::Group(group)) => self.join_group(late, group),
            Some(Opening::Bye(index)) => self.pairings[index].sources[1] = Source::Entrant(late),
            Some(Opening::NewDraw) => {
                (0..self.pairings.len()).for_each(|index| self.undo(index));
                self.draw();
            }
        }
        self.settle_all();
        Some(())
    }

    fn set_match(&mut self, index: usize, progress: Progress) -> Option<()> {
        self.pairings.get(index)?.entrants().map(|_| self.set(index, progress))
    }

    /// A call that this ends leaves a room to close, unless its own match has ended there.
    fn set(&mut self, index: usize, progress: Progress) {
        let pairing = &mut self.pairings[index];
        if let (Progress::Called { call, .. }, Some(entrants)) = (pairing.progress, pairing.entrants()) {
            self.calls.remove(&call);
            if !matches!(progress, Progress::Over(Settlement { by: SettledBy::Play, .. })) {
                self.stale_calls.insert(call, entrants);
                self.withdrawn_calls.insert(call);
            }
        }
        (pairing.progress, pairing.changed) = (progress, self.version);
    }

    /// For a pairing whose entrants are about to change.
    fn undo(&mut self, index: usize) {
        let pairing = &self.pairings[index];
        if pairing.has_own_result() || pairing.is_on() {
            self.undone.push(index);
        }
        if pairing.entrants().is_some() {
            self.reshaped = self.version;
        }
        self.set(index, Progress::Waiting);
    }

    fn settle_all(&mut self) {
        for index in 0..self.pairings.len() {
            if !self.pairings[index].is_knock_out() {
                self.walk_over_the_withdrawn(index);
            }
        }
        self.settle_bracket();
    }

    /// Fills the bracket from the results as they stand. A match whose entrants change is undone, and so in turn is
    /// all that followed from it.
    fn settle_bracket(&mut self) {
        let groups = (0..self.group_count).filter(|_| self.has_groups());
        let going_on: Vec<_> =
            groups.map(|group| self.has_group_ended(group).then(|| self.going_on(group))).collect();
        for index in self.bracket.clone() {
            let slots = self.pairings[index].sources.map(|source| match source {
                Source::Entrant(entrant) => Slot::Entrant(entrant),
                Source::Bye => Slot::Nobody,
                Source::Place { group, place } => going_on[group].as_ref().map_or(Slot::Unknown, |places| {
                    places.get(place).copied().map_or(Slot::Nobody, Slot::Entrant)
                }),
                Source::Winner(earlier) => self.pairings[earlier].outcome()[0],
                Source::Loser(earlier) => self.pairings[earlier].outcome()[1],
            });
            if slots != self.pairings[index].slots {
                self.undo(index);
                self.pairings[index].slots = slots;
            }
            self.walk_over_the_withdrawn(index);
        }
    }

    fn walk_over_the_withdrawn(&mut self, index: usize) {
        let pairing = &self.pairings[index];
        let Some(entrants) = pairing.entrants().filter(|_| pairing.result().is_none()) else { return };
        let winner = match entrants.map(|entrant| self.entrants[entrant].is_withdrawn) {
            [false, false] => return,
            [true, true] => self.favoured_side(pairing),
            [first_has_gone, _] => Some(u8::from(first_has_gone)),
        };
        self.set(index, Progress::Over(Settlement::walkover(SettledBy::Withdrawal, winner)));
    }
}
