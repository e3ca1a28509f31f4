//! What a tournament is made of.

use std::collections::{BTreeMap, BTreeSet};

use carom_shared::carom::Rules;
use carom_shared::club::{MemberId, Note, TournamentFormat, TournamentId, TournamentPhase, TournamentTerms};
use carom_shared::room::RoomCode;

use super::event::{Player, SettledBy, Settlement};
use crate::club::folded;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Tournament {
    pub(crate) id: TournamentId,
    /// The number, in the club's log, of its latest events.
    pub(crate) version: u64,
    pub(crate) terms: TournamentTerms,
    pub(crate) rules: Rules,
    pub(super) made_unix_s: u64,
    pub(super) has_started: bool,
    pub(super) is_paused: bool,
    pub(super) is_cancelled: bool,
    /// From the start on they are in the order of their seeds, and late entrants follow.
    pub(super) entrants: Vec<Entrant>,
    pub(super) group_count: usize,
    /// How many go on from each group.
    pub(super) advance: usize,
    pub(super) pairings: Vec<Pairing>,
    /// The knock-out's pairings. Each comes after those that feed it.
    pub(super) bracket: Vec<usize>,
    pub(super) last_call: u64,
    /// The pairings that are called, by the numbers of their calls.
    pub(super) calls: BTreeMap<u64, usize>,
    /// Calls that were withdrawn and may still have a room, with their entrants.
    pub(super) stale_calls: BTreeMap<u64, [usize; 2]>,
    /// Every call that was withdrawn, whether or not its room has been closed.
    pub(super) withdrawn_calls: BTreeSet<u64>,
    pub(super) notes: Vec<Note>,
    pub(super) act_count: u32,
    pub(super) own_entries: BTreeMap<MemberId, u32>,
    /// The version at which a match last ceased to be one.
    pub(super) reshaped: u64,
    /// The pairings whose results or calls the latest events have undone as a consequence.
    pub(super) undone: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Entrant {
    pub(super) players: Vec<Player>,
    pub(super) lot: u32,
    /// A round robin is one group.
    pub(super) group: usize,
    pub(super) is_withdrawn: bool,
    /// One who withdraws before their group has ended does not go on from it.
    pub(super) left_group: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Pairing {
    pub(super) part: Part,
    pub(super) round: u32,
    pub(super) sources: [Source; 2],
    /// What its sources give as things stand.
    pub(super) slots: [Slot; 2],
    pub(super) progress: Progress,
    /// The version at which it last changed.
    pub(super) changed: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Group(usize),
    KnockOut,
    ThirdPlace,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Entrant(usize),
    Bye,
    Place { group: usize, place: usize },
    Winner(usize),
    Loser(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Unknown,
    Nobody,
    Entrant(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Waiting,
    Called { call: u64, room: Option<RoomCode> },
    AtTable,
    Over(Settlement),
}

impl Tournament {
    /// As it is before its first event.
    pub(crate) fn new(id: TournamentId) -> Self {
        Self {
            id,
            version: 0,
            terms: TournamentTerms::default(),
            rules: Rules::default(),
            made_unix_s: 0,
            has_started: false,
            is_paused: false,
            is_cancelled: false,
            entrants: Vec::new(),
            group_count: 0,
            advance: 0,
            pairings: Vec::new(),
            bracket: Vec::new(),
            last_call: 0,
            calls: BTreeMap::new(),
            stale_calls: BTreeMap::new(),
            withdrawn_calls: BTreeSet::new(),
            notes: Vec::new(),
            act_count: 0,
            own_entries: BTreeMap::new(),
            reshaped: 0,
            undone: Vec::new(),
        }
    }

    pub(crate) fn phase(&self) -> TournamentPhase {
        if self.is_cancelled || self.has_started && self.pairings.iter().rev().all(Pairing::is_done) {
            TournamentPhase::Finished
        } else if self.has_started {
            TournamentPhase::Playing
        } else {
            TournamentPhase::Entering
        }
    }

    /// Whether the server may still have something to do for it.
    pub(crate) fn is_open(&self) -> bool {
        self.phase() != TournamentPhase::Finished || !self.stale_calls.is_empty()
    }

    pub(super) fn has_groups(&self) -> bool {
        self.terms.format == TournamentFormat::Groups
    }

    pub(super) fn has_group_ended(&self, group: usize) -> bool {
        self.pairings.iter().rev().all(|pairing| pairing.part != Part::Group(group) || pairing.is_done())
    }

    pub(super) fn entrant_with(&self, member: MemberId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.players.iter().any(|player| player.member == member))
    }

    /// By a player's name, or else by a pair's.
    pub(super) fn entrant_named(&self, name: &str) -> Option<usize> {
        let name = folded(name);
        let plays =
            |entrant: &Entrant| entrant.players.iter().any(|player| folded(player.name.as_str()) == name);
        let by_player = self.entrants.iter().position(plays);
        by_player.or_else(|| self.entrants.iter().position(|entrant| folded(&entrant.name()) == name))
    }

    /// Who gets a walkover that neither has earned: in a knock-out the higher seed, and elsewhere nobody. After
    /// groups, the place in the group comes before the seed.
    pub(super) fn favoured_side(&self, pairing: &Pairing) -> Option<u8> {
        let seed = |entrant: usize| {
            let first_round = self.bracket.iter().map(|index| &self.pairings[*index]);
            let place =
                first_round.flat_map(|first| first.sources.into_iter().zip(first.slots)).find_map(|way| {
                    match way {
                        (Source::Place { place, .. }, slot) if slot == Slot::Entrant(entrant) => Some(place),
                        _ => None,
                    }
                });
            (place, entrant)
        };
        let [first, second] = pairing.entrants().filter(|_| pairing.is_knock_out())?;
        Some(u8::from(seed(second) < seed(first)))
    }
}

impl Entrant {
    pub(super) fn name(&self) -> String {
        self.players.iter().map(|player| player.name.as_str()).collect::<Vec<_>>().join(" + ")
    }

    pub(super) fn target(&self) -> u32 {
        self.players.iter().map(|player| player.target).sum()
    }
}

impl Pairing {
    pub(super) fn new(part: Part, round: u32, sources: [Source; 2], version: u64) -> Self {
        let slots = sources.map(|source| match source {
            Source::Entrant(entrant) => Slot::Entrant(entrant),
            Source::Bye => Slot::Nobody,
            _ => Slot::Unknown,
        });
        Self { part, round, sources, slots, progress: Progress::Waiting, changed: version }
    }

    /// None for a bye, and until both are known.
    pub(super) fn entrants(&self) -> Option<[usize; 2]> {
        if let [Slot::Entrant(first), Slot::Entrant(second)] = self.slots {
            Some([first, second])
        } else {
            None
        }
    }

    pub(super) fn has(&self, entrant: usize) -> bool {
        self.slots.contains(&Slot::Entrant(entrant))
    }

    pub(super) fn result(&self) -> Option<&Settlement> {
        if let Progress::Over(result) = &self.progress { Some(result) } else { None }
    }

    /// A withdrawal's walkover is none, since it is given again whenever it is due.
    pub(super) fn has_own_result(&self) -> bool {
        self.result().is_some_and(|result| result.by != SettledBy::Withdrawal)
    }

    /// Whether it is called, in play or on a real table.
    pub(super) fn is_on(&self) -> bool {
        matches!(self.progress, Progress::Called { .. } | Progress::AtTable)
    }

    pub(super) fn is_knock_out(&self) -> bool {
        !matches!(self.part, Part::Group(_))
    }

    pub(super) fn is_bye(&self) -> bool {
        self.slots.contains(&Slot::Nobody)
    }

    pub(super) fn is_done(&self) -> bool {
        self.is_bye() || self.result().is_some()
    }

    /// The winner and the loser of a knock-out's pairing.
    pub(super) fn outcome(&self) -> [Slot; 2] {
        match (self.slots, self.result().and_then(|result| result.winner)) {
            ([Slot::Nobody, other] | [other, Slot::Nobody], _) => [other, Slot::Nobody],
            (slots, Some(0)) => slots,
            ([first, second], Some(_)) => [second, first],
            (_, None) => [Slot::Unknown; 2],
        }
    }
}
