//! Putting entrants in order, with the ground on which each is above the next.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use carom_shared::club::Ground;

use super::event::Settlement;
use super::state::{Pairing, Part, Slot, Tournament};

/// An entrant's totals over some matches.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Line {
    pub(super) entrant: usize,
    pub(super) won: u32,
    pub(super) drawn: u32,
    pub(super) lost: u32,
    pub(super) scoring_shots: u32,
    pub(super) innings: u32,
    pub(super) high_run: u32,
    /// With handicaps, the scoring shots that the entrant's target takes. Otherwise it is 1.
    pub(super) handicap_scores: u32,
    /// None for the last.
    pub(super) above_by: Option<Ground>,
    reach: u32,
    group_place: usize,
}

type Played<'a> = ([usize; 2], &'a Settlement);

impl Line {
    pub(super) fn points(&self) -> u32 {
        2 * self.won + self.drawn
    }

    fn count(&mut self, result: &Settlement, side: u8) {
        *match result.points_of(side) {
            2 => &mut self.won,
            1 => &mut self.drawn,
            _ => &mut self.lost,
        } += 1;
        if let Some(line) = result.sides.map(|sides| sides[usize::from(side)]) {
            self.scoring_shots += line.scoring_shots;
            self.innings += line.innings;
            self.high_run = self.high_run.max(line.high_run);
        }
    }

    /// The first ground on which two differ by their own figures. The better is the lesser.
    fn compare(&self, other: &Self) -> Option<(Ground, Ordering)> {
        // Cross-multiplied, so that equal averages are equal exactly.
        let average = |of: &Self, by: &Self| {
            u64::from(of.scoring_shots) * u64::from(by.innings.max(1)) * u64::from(by.handicap_scores)
        };
        [
            (Ground::KnockOut, other.reach.cmp(&self.reach)),
            (Ground::GroupPlace, self.group_place.cmp(&other.group_place)),
            (Ground::Points, other.points().cmp(&self.points())),
            (Ground::Average, average(other, self).cmp(&average(self, other))),
            (Ground::HighRun, other.high_run.cmp(&self.high_run)),
        ]
        .into_iter()
        .find(|(_, order)| order.is_ne())
    }
}

impl Tournament {
    pub(super) fn group_table(&self, group: usize) -> Vec<Line> {
        let lines = self.members_of(group).into_iter().map(|entrant| self.blank_line(entrant));
        self.ranked(lines, &self.played(|pairing| pairing.part == Part::Group(group)))
    }

    /// Those who go on from a group as it stands, the best first.
    pub(super) fn going_on(&self, group: usize) -> Vec<usize> {
        let table = self.group_table(group).into_iter().map(|line| line.entrant);
        table.filter(|entrant| !self.entrants[*entrant].left_group).take(self.advance).collect()
    }

    /// Everyone, by all their matches.
    pub(super) fn table(&self) -> Vec<Line> {
        let mut lines: Vec<_> = (0..self.entrants.len()).map(|entrant| self.blank_line(entrant)).collect();
        if !self.has_started {
            return lines;
        }
        for group in (0..self.group_count).filter(|_| self.has_groups()) {
            for (place, line) in self.group_table(group).iter().enumerate() {
                lines[line.entrant].group_place = place;
            }
        }
        for pairing in self.bracket.iter().map(|index| &self.pairings[*index]) {
            let [winner, loser] = pairing.outcome();
            for slot in pairing.slots {
                let Slot::Entrant(entrant) = slot else { continue };
                // Within a round, those who are still in come first, and then the winner of third place.
                match pairing.part {
                    Part::ThirdPlace => lines[entrant].reach += u32::from(slot == winner),
                    _ => lines[entrant].reach = 3 * pairing.round + if slot == loser { 0 } else { 2 },
                }
            }
        }
        // Among those who are out in the same round, what they did in all their matches counts.
        lines.iter_mut().filter(|line| line.reach > 0).for_each(|line| line.group_place = 0);
        self.ranked(lines, &self.played(|_| true))
    }

    fn blank_line(&self, entrant: usize) -> Line {
        let scores = self.entrants[entrant].target() / self.rules.game.points_per_score();
        let handicap_scores = if self.terms.target.is_none() { scores.max(1) } else { 1 };
        Line { entrant, handicap_scores, ..Line::default() }
    }

    fn played(&self, counts: impl Fn(&Pairing) -> bool) -> Vec<Played<'_>> {
        let counted = self.pairings.iter().filter(|pairing| counts(pairing));
        counted.filter_map(|pairing| pairing.entrants().zip(pairing.result())).collect()
    }

    fn ranked(&self, lines: impl IntoIterator<Item = Line>, played: &[Played<'_>]) -> Vec<Line> {
        let mut lines: BTreeMap<_, _> = lines.into_iter().map(|line| (line.entrant, line)).collect();
        for (entrants, result) in played {
            for (entrant, side) in entrants.iter().zip(0..) {
                lines.entry(*entrant).and_modify(|line| line.count(result, side));
            }
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        lines.sort_by(|a, b| a.compare(b).map_or(Ordering::Equal, |(_, order)| order));
        for level in lines.chunk_by_mut(|a, b| a.compare(b).is_none()) {
            self.break_tie(level, played);
        }
        for at in 1..lines.len() {
            lines[at - 1].above_by =
                lines[at - 1].compare(&lines[at]).map(|(by, _)| by).or(lines[at - 1].above_by);
        }
        lines
    }

    /// By the points from the matches among those who are level. Any who are still level are taken again on their
    /// own, and when that parts nobody the lot decides.
    fn break_tie(&self, level: &mut [Line], played: &[Played<'_>]) {
        if level.len() < 2 {
            return;
        }
        let mut points: BTreeMap<_, u32> = level.iter().map(|line| (line.entrant, 0)).collect();
        for (entrants, result) in played {
            if entrants.iter().all(|entrant| points.contains_key(entrant)) {
                for (entrant, side) in entrants.iter().zip(0..) {
                    *points.entry(*entrant).or_default() += result.points_of(side);
                }
            }
        }
        level.sort_by_key(|line| {
            (Reverse(points[&line.entrant]), self.entrants[line.entrant].lot, line.entrant)
        });
        let is_parted = points.values().min() != points.values().max();
        if is_parted {
            for still_level in level.chunk_by_mut(|a, b| points[&a.entrant] == points[&b.entrant]) {
                self.break_tie(still_level, played);
            }
        }
        let last = level.len() - 1;
        for line in &mut level[..last] {
            line.above_by.get_or_insert(if is_parted { Ground::HeadToHead } else { Ground::Lot });
        }
    }
}
