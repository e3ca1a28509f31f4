//! Who meets whom. It follows from the seeds alone, so it is not stored, and must never change.

use std::collections::BTreeSet;

use carom_shared::club::TournamentFormat;

use super::state::{Pairing, Part, Source, Tournament};

const USUAL_GROUP: usize = 4;

/// Where a late entrant can come in.
#[derive(Debug, Clone, Copy)]
pub(super) enum Opening {
    Group(usize),
    /// The pairing whose bye they take.
    Bye(usize),
    NewDraw,
}

impl Tournament {
    pub(super) fn draw(&mut self) {
        let count = self.entrants.len();
        (self.pairings, self.bracket) = (Vec::new(), Vec::new());
        match self.terms.format {
            TournamentFormat::KnockOut => self.draw_bracket(&Vec::from_iter((0..count).map(Source::Entrant))),
            TournamentFormat::Groups => {
                let asked = self.terms.groups.map_or(count.div_ceil(USUAL_GROUP), |groups| groups as usize);
                let groups = asked.min(count / 2).max(1);
                self.draw_groups(groups);
                // A knock-out needs two, and no group can send more than it has.
                self.advance =
                    (self.terms.advance as usize).min(count / groups).max(2_usize.div_ceil(groups));
                self.draw_bracket(&qualifiers(groups, self.advance));
            }
            _ => self.draw_groups(1),
        }
    }

    /// Seeds are dealt out to and fro, so that the groups are equally strong.
    fn draw_groups(&mut self, count: usize) {
        self.group_count = count;
        for (seed, entrant) in self.entrants.iter_mut().enumerate() {
            let (pass, step) = (seed / count, seed % count);
            entrant.group = if pass % 2 == 0 { step } else { count - 1 - step };
        }
        for group in 0..count {
            let members = self.members_of(group);
            let first_leg = rounds_of(members.len());
            let swapped =
                |round: &Vec<[usize; 2]>| round.iter().map(|&[first, second]| [second, first]).collect();
            let second_leg: Vec<_> = first_leg.iter().filter(|_| self.terms.twice).map(swapped).collect();
            for (meetings, round) in first_leg.into_iter().chain(second_leg).zip(1..) {
                for meeting in meetings {
                    self.add_pairing(
                        Part::Group(group),
                        round,
                        meeting.map(|at| Source::Entrant(members[at])),
                    );
                }
            }
        }
        self.pairings.sort_by_key(|pairing| pairing.round);
    }

    fn draw_bracket(&mut self, seeds: &[Source]) {
        let seeded = |seed: usize| seeds.get(seed).copied().unwrap_or(Source::Bye);
        let mut sources: Vec<_> = bracket_order(seeds.len()).into_iter().map(seeded).collect();
        let (mut round, mut semi_finals) = (0, None);
        while sources.len() > 1 {
            round += 1;
            let pairings: Vec<_> = sources
                .chunks(2)
                .map(|two| self.add_pairing(Part::KnockOut, round, [two[0], two[1]]))
                .collect();
            semi_finals = <[usize; 2]>::try_from(&pairings[..]).ok().or(semi_finals);
            sources = pairings.into_iter().map(Source::Winner).collect();
        }
        if let Some(semi_finals) = semi_finals.filter(|_| self.terms.third_place) {
            self.add_pairing(Part::ThirdPlace, round, semi_finals.map(Source::Loser));
        }
    }

    fn add_pairing(&mut self, part: Part, round: u32, sources: [Source; 2]) -> usize {
        let (index, pairing) = (self.pairings.len(), Pairing::new(part, round, sources, self.version));
        self.bracket.extend(pairing.is_knock_out().then_some(index));
        self.pairings.push(pairing);
        index
    }

    pub(super) fn members_of(&self, group: usize) -> Vec<usize> {
        (0..self.entrants.len()).filter(|entrant| self.entrants[*entrant].group == group).collect()
    }

    /// None if nobody more can come in without a result being undone.
    pub(super) fn opening(&self) -> Option<Opening> {
        let bracket = || self.bracket.iter().map(|index| (*index, &self.pairings[*index]));
        let has_result = bracket().any(|(_, pairing)| pairing.has_own_result());
        if self.terms.format != TournamentFormat::KnockOut {
            let size = |group: &usize| {
                self.entrants.iter().filter(|it| it.group == *group && !it.is_withdrawn).count()
            };
            return (0..self.group_count).min_by_key(size).filter(|_| !has_result).map(Opening::Group);
        }
        // The lowest seed gives up their bye, unless that would end a call and another's would not.
        let byes = bracket().filter_map(|(index, pairing)| {
            let [Source::Entrant(holder), Source::Bye] = pairing.sources else { return None };
            let later = self.fed_by(index);
            let is_quiet = !later.iter().any(|it| it.is_on());
            (!later.iter().any(|it| it.has_own_result())).then_some((is_quiet, holder, index))
        });
        byes.max().map(|(.., index)| Opening::Bye(index)).or((!has_result).then_some(Opening::NewDraw))
    }

    /// Every pairing whose entrants depend on this one. A withdrawal may have let its winner through several.
    fn fed_by(&self, first: usize) -> Vec<&Pairing> {
        let mut feeders = vec![first];
        for &index in &self.bracket {
            let is_fed = |source: &Source| matches!(source, Source::Winner(it) | Source::Loser(it) if feeders.contains(it));
            if self.pairings[index].sources.iter().any(is_fed) {
                feeders.push(index);
            }
        }
        feeders[1..].iter().map(|index| &self.pairings[*index]).collect()
    }

    /// Each new match goes into the first round in which both its entrants are free. Those who have withdrawn are
    /// met too, since everyone else had a walkover from them, and they may come back.
    pub(super) fn join_group(&mut self, late: usize, group: usize) {
        self.entrants[late].group = group;
        let others: Vec<_> = self.members_of(group).into_iter().filter(|other| *other != late).collect();
        for leg in 0..=usize::from(self.terms.twice) {
            for &other in &others {
                let own =
                    self.pairings.iter().filter(|it| !it.is_knock_out() && (it.has(late) || it.has(other)));
                let taken: BTreeSet<_> = own.map(|pairing| pairing.round).collect();
                let round = (1..u32::MAX).find(|round| !taken.contains(round)).unwrap_or(u32::MAX);
                let meeting = if (other + leg) % 2 == 0 { [other, late] } else { [late, other] };
                self.add_pairing(Part::Group(group), round, meeting.map(Source::Entrant));
            }
        }
    }
}

/// The circle method: one place stays, and the others turn past it. With an odd count that place is empty. The
/// first of a meeting opens, which everyone does about half of the time.
fn rounds_of(count: usize) -> Vec<Vec<[usize; 2]>> {
    let turning = count.next_multiple_of(2).saturating_sub(1);
    let meeting = |round: usize, step: usize| {
        let (ahead, behind) = ((round + step) % turning, (round + turning - step) % turning);
        let (other, turn) = if step == 0 { (turning, round) } else { (behind, step) };
        (other < count).then_some(if turn % 2 == 0 { [ahead, other] } else { [other, ahead] })
    };
    (0..turning).map(|round| (0..=turning / 2).filter_map(|step| meeting(round, step)).collect()).collect()
}

/// The seeds, from 0, down the first round of a bracket. In every round the best left would meet the worst.
fn bracket_order(count: usize) -> Vec<usize> {
    let mut order = vec![0];
    while order.len() < count {
        let last = 2 * order.len() - 1;
        order = order.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    order
}

/// The knock-out's seeds after groups: all the winners, then all the runners-up, and so on. Within each of those
/// tiers, groups are swapped for as long as that makes two from one group meet later.
fn qualifiers(groups: usize, advance: usize) -> Vec<Source> {
    let order = bracket_order(groups * advance);
    let mut line_of = vec![0; order.len()];
    order.iter().enumerate().for_each(|(line, seed)| line_of[*seed] = line);
    let mut seeds: Vec<usize> = Vec::new();
    for _ in 0..advance {
        let (first, mut tier) = (seeds.len(), Vec::from_iter(0..groups));
        let nearness = |at: usize, group: usize| -> u64 {
            let mates = (0..first).filter(|seed| seeds[*seed] == group);
            // Two lines meet in the round of the highest bit in which they differ.
            mates.map(|mate| 1_u64 << (56 - 8 * (line_of[mate] ^ line_of[first + at]).ilog2())).sum()
        };
        let is_better = |tier: &[usize], a: usize, b: usize| {
            nearness(a, tier[b]) + nearness(b, tier[a]) < nearness(a, tier[a]) + nearness(b, tier[b])
        };
        while let Some((a, b)) =
            (0..groups).flat_map(|a| (0..a).map(move |b| (a, b))).find(|&(a, b)| is_better(&tier, a, b))
        {
            tier.swap(a, b);
        }
        seeds.extend(tier);
    }
    seeds.into_iter().enumerate().map(|(seed, group)| Source::Place { group, place: seed / groups }).collect()
}
