//! A tournament as everyone sees it.

use carom_shared::club::{
    self, BracketPlace, Group, PairingStatus, Standing, TournamentPhase, TournamentSummary,
};

use super::event::SettledBy;
use super::ranking::Line;
use super::state::{Part, Progress, Slot, Source, Tournament};

impl Tournament {
    pub(crate) fn summary(&self) -> TournamentSummary {
        let mut summary = TournamentSummary::new(self.id, self.terms.clone(), self.made_unix_s);
        (summary.phase, summary.cancelled) = (self.phase(), self.is_cancelled);
        summary.paused = self.is_paused && summary.phase == TournamentPhase::Playing;
        summary.entrants = self.entrants.len() as u32;
        if summary.phase == TournamentPhase::Finished && !self.is_cancelled {
            summary.winner = self.table().first().map(|line| self.entrants[line.entrant].name());
        }
        summary
    }

    /// With `since`, it leaves out what has not changed since that version.
    pub(crate) fn view(&self, since: Option<u64>) -> club::Tournament {
        let since = since.filter(|since| (self.reshaped..=self.version).contains(since));
        let mut view = club::Tournament::new(self.summary(), self.version);
        let is_news = |index: &usize| {
            let pairing = &self.pairings[*index];
            since.is_none_or(|since| pairing.changed > since)
                || matches!(pairing.progress, Progress::Called { .. })
        };
        view.partial = since.is_some();
        view.matches =
            (0..self.pairings.len()).filter(is_news).filter_map(|index| self.pairing_view(index)).collect();
        if since != Some(self.version) {
            view.standings = self.standings(&self.table(), &[]);
            let group = |group: usize| {
                let standings = self.standings(&self.group_table(group), &self.going_on(group));
                filled!(Group { name: group_name(group), standings })
            };
            view.groups = (0..self.group_count).filter(|_| self.has_groups()).map(group).collect();
            view.bracket = self.bracket.iter().map(|index| self.place_view(*index)).collect();
            view.notes = self.notes.clone();
        }
        view
    }

    fn standings(&self, table: &[Line], going_on: &[usize]) -> Vec<Standing> {
        let standing = |(line, rank): (&Line, u32)| {
            let entrant = &self.entrants[line.entrant];
            let average = f64::from(line.scoring_shots) / f64::from(line.innings.max(1));
            let has_handicaps = self.has_started && self.terms.target.is_none();
            filled!(Standing {
                rank,
                entrant: entrant.name(),
                members: entrant.players.iter().map(|player| player.name.to_string()).collect(),
                bots: entrant
                    .players
                    .iter()
                    .filter(|it| it.is_bot_account)
                    .map(|it| it.name.to_string())
                    .collect(),
                seed: self.has_started.then_some(line.entrant as u32 + 1),
                target: self.has_started.then(|| entrant.target()),
                withdrawn: entrant.is_withdrawn,
                played: line.won + line.drawn + line.lost,
                won: line.won,
                drawn: line.drawn,
                lost: line.lost,
                points: line.points(),
                average,
                share: has_handicaps.then(|| average / f64::from(line.handicap_scores)),
                high_run: line.high_run,
                above_by: line.above_by,
                advances: going_on.contains(&line.entrant),
            })
        };
        table.iter().zip(1..).map(standing).collect()
    }

    /// None unless it is a match. The tournament does not know what goes on in a room, so a match is only called.
    pub(super) fn pairing_view(&self, index: usize) -> Option<club::Pairing> {
        let pairing = &self.pairings[index];
        let entrants = pairing.entrants()?.map(|entrant| self.entrants[entrant].name());
        let last_round = self.bracket.last().map_or(0, |last| self.pairings[*last].round);
        let (status, room) = match pairing.progress {
            Progress::Waiting => (PairingStatus::Waiting, None),
            Progress::Called { room, .. } => (PairingStatus::Called, room),
            Progress::AtTable => (PairingStatus::AtTable, None),
            Progress::Over(_) => (PairingStatus::Over, None),
        };
        let result = pairing.result();
        Some(filled!(club::Pairing {
            number: index as u32 + 1,
            round: pairing.round,
            group: match pairing.part {
                Part::Group(group) if self.has_groups() => Some(group_name(group)),
                _ => None,
            },
            round_of: pairing.is_knock_out().then(|| 2 << (last_round - pairing.round)),
            third_place: pairing.part == Part::ThirdPlace,
            status,
            room,
            sides: result.and_then(|result| result.sides),
            winner: result.and_then(|result| entrants.get(usize::from(result.winner?)).cloned()),
            walkover: result.is_some_and(|result| result.is_walkover),
            entered: result.is_some_and(|result| result.by == SettledBy::Organiser),
            record: result.and_then(|result| result.record),
            entrants,
        }))
    }

    fn place_view(&self, index: usize) -> BracketPlace {
        let pairing = &self.pairings[index];
        filled!(BracketPlace {
            number: index as u32 + 1,
            round: pairing.round,
            third_place: pairing.part == Part::ThirdPlace,
            entrants: pairing.slots.map(|slot| match slot {
                Slot::Entrant(entrant) => Some(self.entrants[entrant].name()),
                _ => None,
            }),
            from: pairing.sources.map(|source| match source {
                Source::Place { group, place } => Some(format!("{}{}", group_name(group), place + 1)),
                _ => None,
            }),
            bye: pairing.is_bye(),
        })
    }
}

/// As a spreadsheet names its columns.
fn group_name(group: usize) -> String {
    let letters = (group / 26).checked_sub(1).into_iter().chain([group % 26]);
    letters.map(|letter| char::from(b'A' + letter as u8)).collect()
}
