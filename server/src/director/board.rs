//! The tournaments that a node has in memory.

use std::collections::BTreeSet;
use std::sync::Arc;

use carom_shared::club::{MemberId, TournamentId};

use crate::limits::PAST_TOURNAMENTS;
use crate::tournament::Tournament;

/// Every open tournament and a few past ones, as they stood at one place in the club's log.
#[derive(Debug, Clone, Default)]
pub(super) struct Board {
    pub(super) number: u64,
    /// The one that was changed or loaded last is last.
    tournaments: Vec<Arc<Tournament>>,
}

impl Board {
    pub(super) fn at(number: u64) -> Self {
        Self { number, tournaments: Vec::new() }
    }

    pub(super) fn get(&self, id: TournamentId) -> Option<&Arc<Tournament>> {
        self.tournaments.iter().find(|tournament| tournament.id == id)
    }

    pub(super) fn open(&self) -> impl Iterator<Item = &Arc<Tournament>> {
        self.tournaments.iter().filter(|tournament| tournament.is_open())
    }

    pub(super) fn with(&self, tournament: Arc<Tournament>) -> Self {
        let number = self.number.max(tournament.version);
        let others = self.tournaments.iter().filter(|other| other.id != tournament.id);
        let mut tournaments: Vec<_> = others.cloned().collect();
        tournaments.push(tournament);
        let past: Vec<_> = (0..tournaments.len()).filter(|at| !tournaments[*at].is_open()).collect();
        if past.len() > PAST_TOURNAMENTS {
            tournaments.remove(past[0]);
        }
        Self { number, tournaments }
    }

    /// Those who are in a match of another tournament.
    pub(super) fn busy_outside(&self, id: TournamentId) -> BTreeSet<MemberId> {
        self.open().filter(|other| other.id != id).flat_map(|other| other.busy_members()).collect()
    }
}
