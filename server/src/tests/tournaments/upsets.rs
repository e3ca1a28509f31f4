//! Seeded evenings in which anything may go wrong at any step.

use std::collections::{BTreeMap, BTreeSet};

use carom_shared::Dice;
use carom_shared::club::{Pairing, PairingStatus, Tournament, TournamentFormat};
use serde_json::{Value, json};

use super::evening::{Evening, line};
use crate::booking::Finding;
use crate::tests::simulator::running::{Counts, run_seeds, simulate};

struct Run {
    evening: Evening,
    dice: Dice,
    /// The matches whose results did not come of a withdrawal.
    settled: BTreeSet<u32>,
    /// What a spectator has made of partial views.
    merged: Tournament,
    counts: Counts,
}

fn is_on(pairing: &Pairing) -> bool {
    [PairingStatus::Called, PairingStatus::AtTable].contains(&pairing.status)
}

impl Run {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let (format, most) = [("round-robin", 12), ("knock-out", 128), ("groups", 128)][seed as usize % 3];
        let most = if dice.below(25) == 0 { most } else { most / 12 + 6 };
        let count = 2 + dice.below(most - 1);
        let terms = json!({
            "format": format, "twice": dice.below(4) == 0, "third_place": dice.below(2) == 0,
            "advance": 1 + dice.below(3), "groups": (dice.below(2) == 0).then(|| count / 8 + 1 + dice.below(4)),
            "target": (dice.below(2) == 0).then_some(100),
        });
        let evening = Evening::of(count as usize, terms);
        Self { merged: evening.view(), evening, dice, settled: BTreeSet::new(), counts: Counts::new() }
    }

    fn count(&mut self, what: &'static str, more: usize) {
        *self.counts.entry(what).or_default() += more as u64;
    }

    fn any<'a, T>(&mut self, all: impl IntoIterator<Item = &'a T>) -> Option<&'a T> {
        let all = Vec::from_iter(all);
        all.get(self.dice.below(all.len().max(1) as u32) as usize).copied()
    }

    fn step(&mut self) -> Option<()> {
        let view = self.evening.view();
        let mut busy = BTreeSet::new();
        for name in view.matches.iter().filter(|pairing| is_on(pairing)).flat_map(|it| &it.entrants) {
            assert!(busy.insert(name), "{name} is in two matches");
        }
        if self.dice.below(3) == 0 {
            self.poll(&view);
        }
        let (choice, side) = (self.dice.below(24), [None, Some(0), Some(1)][self.dice.below(3) as usize]);
        if choice < 10 {
            let pairing = self.any(view.matches.iter().filter(|pairing| pairing.room.is_some()))?;
            let sides = [(); 2].map(|()| line(4 + self.dice.below(2), 10, 2 + self.dice.below(2)));
            match choice {
                0 => self.evening.find(pairing, Finding::Missing),
                1 => self.evening.find(pairing, Finding::NoShow(side)),
                _ => self.evening.play(pairing, side, sides),
            }
            let is_settled = choice > 1 || choice == 1 && !view.summary.paused;
            self.settled.extend(is_settled.then_some(pairing.number));
            return Some(());
        }
        let pairing = self.any(&view.matches)?;
        let (number, winner) = (pairing.number, side.map(|side| &pairing.entrants[usize::from(side)]));
        let (reason, newcomer) = (format!("at {}", view.version), view.standings.len() + 1);
        let (what, act) = match choice {
            10 => ("late entries", json!({"type": "enter", "entrants": [[newcomer.to_string()]]})),
            11 => {
                let entrants = [[newcomer.to_string()], [(newcomer + 1).to_string()]];
                ("late entries", json!({"type": "enter", "entrants": entrants}))
            }
            12 | 13 => {
                ("withdrawals", json!({"type": "withdraw", "entrant": self.any(&view.standings)?.entrant}))
            }
            14 | 15 => {
                let gone = self.any(view.standings.iter().filter(|line| line.withdrawn))?;
                ("returns", json!({"type": "enter", "entrants": [[gone.entrant]]}))
            }
            16..=18 => {
                let act = json!({"type": "result", "number": number, "winner": winner, "walkover": choice == 16, "reason": reason});
                ("entered results", act)
            }
            19 => ("replays", json!({"type": "replay", "number": number, "reason": reason})),
            20 => ("tables", json!({"type": "table", "number": number})),
            21 => ("pauses", json!({"type": "pause"})),
            _ => ("resumes", json!({"type": "resume"})),
        };
        self.act(what, &act, &view)
    }

    fn act(&mut self, what: &'static str, act: &Value, before: &Tournament) -> Option<()> {
        let undoes = self.evening.act(act).ok()?;
        let after = self.evening.view();
        let now: BTreeMap<_, _> = after.matches.iter().map(|pairing| (pairing.number, pairing)).collect();
        let is_its_own = |old: &Pairing| {
            act["number"] == old.number
                || is_on(old) && old.entrants.iter().any(|name| act["entrant"] == *name)
        };
        let begun = before.matches.iter().filter(|old| is_on(old) || self.settled.contains(&old.number));
        let changed = begun.filter(|old| !is_its_own(old) && now.get(&old.number) != Some(old));
        let mut said: Vec<_> = undoes.iter().collect();
        said.sort_by_key(|pairing| pairing.number);
        assert_eq!(said, Vec::from_iter(changed), "what {act} undoes");
        for Pairing { number, .. } in &undoes {
            assert!(!self.settled.remove(number) || what != "late entries", "a late entry undid a result");
        }
        match (act["type"].as_str(), act["number"].as_u64()) {
            (Some("result"), Some(number)) => drop(self.settled.insert(number as u32)),
            (Some("replay"), Some(number)) => drop(self.settled.remove(&(number as u32))),
            _ => {}
        }
        self.count(what, usize::from(after.version > before.version));
        self.count("undone matches", undoes.len());

        if self.dice.below(2) == 0 {
            self.evening.call();
        }
        let again = self.evening.decide(act, (1..1_000).collect());
        assert_eq!(again.map(|(events, _)| events).unwrap_or_default(), [], "{act} acts twice");
        Some(())
    }

    /// Merges as the type's documentation tells a client to.
    fn poll(&mut self, whole: &Tournament) {
        let news = self.evening.tournament.view(Some(self.merged.version));
        self.count("partial views", news.partial.into());
        let old = std::mem::replace(&mut self.merged, news);
        let merged = &mut self.merged;
        if std::mem::take(&mut merged.partial) {
            let all = old.matches.into_iter().chain(merged.matches.drain(..));
            merged.matches = BTreeMap::from_iter(all.map(|it| (it.number, it))).into_values().collect();
            if merged.version == old.version {
                (merged.standings, merged.groups) = (old.standings, old.groups);
                (merged.bracket, merged.notes) = (old.bracket, old.notes);
            }
        }
        assert_eq!(merged, whole, "a spectator's view is not the whole one");
    }

    fn finish(mut self) -> Counts {
        self.evening.act(&json!({"type": "resume"})).unwrap();
        for pairing in self.evening.view().matches.iter().filter(|it| it.status == PairingStatus::AtTable) {
            let (number, winner) = (pairing.number, &pairing.entrants[0]);
            let result = json!({"type": "result", "number": number, "winner": winner, "reason": "table"});
            assert_eq!(self.evening.act(&result).unwrap(), []);
        }
        self.evening.play_out(|_| self.dice.below(2) as u8);
        self.evening.call();
        assert!(!self.evening.tournament.is_open());
        self.evening.assert_replays();
        let view = self.evening.view();
        self.poll(&view);
        check_tables(&view);
        check_bracket(&view);
        self.count("evenings", 1);
        self.count("matches", view.matches.len());
        self.counts
    }
}

fn check_tables(view: &Tournament) {
    let (terms, mut points) = (&view.summary.terms, BTreeMap::<_, u32>::new());
    let mut meetings = BTreeMap::<_, usize>::new();
    for pairing in &view.matches {
        assert_eq!(pairing.status, PairingStatus::Over);
        for name in &pairing.entrants {
            let drawn = u32::from(pairing.winner.is_none() && !pairing.walkover);
            *points.entry(name).or_default() += 2 * u32::from(pairing.winner.as_ref() == Some(name)) + drawn;
        }
        *meetings.entry(BTreeSet::from_iter(&pairing.entrants)).or_default() +=
            usize::from(pairing.round_of.is_none());
    }
    for line in &view.standings {
        assert_eq!(line.points, points.get(&line.entrant).copied().unwrap_or(0), "{line:?}");
    }
    let league = (terms.format == TournamentFormat::RoundRobin).then_some(&view.standings);
    for table in view.groups.iter().map(|group| &group.standings).chain(league) {
        assert!(table.is_sorted_by(|above, below| above.points >= below.points));
        for (at, line) in table.iter().enumerate() {
            assert_eq!(line.above_by.is_some(), at + 1 < table.len());
            for other in &table[..at] {
                let met = meetings.get(&BTreeSet::from([&line.entrant, &other.entrant]));
                assert_eq!(
                    met,
                    Some(&(1 + usize::from(terms.twice))),
                    "{} and {}",
                    line.entrant,
                    other.entrant
                );
            }
        }
    }
}

/// Each round has those who came through the last, and the first has those who went on from the groups.
fn check_bracket(view: &Tournament) {
    let qualified = view.groups.iter().flat_map(|group| &group.standings).filter(|line| line.advances);
    let everyone = view.standings.iter().filter(|_| view.summary.terms.format == TournamentFormat::KnockOut);
    let mut through: BTreeSet<_> = qualified.chain(everyone).map(|line| &line.entrant).collect();
    for round in view.bracket.chunk_by(|a, b| a.round == b.round) {
        let places = || round.iter().filter(|place| !place.third_place);
        let mut there: Vec<_> = places().flat_map(|place| &place.entrants).flatten().collect();
        there.sort();
        assert_eq!(there, Vec::from_iter(through));
        let winners =
            places().filter_map(|place| match view.matches.iter().find(|it| it.number == place.number) {
                Some(pairing) => Some(pairing.winner.as_ref().expect("a knock-out has no draws")),
                None => place.entrants.iter().flatten().next(),
            });
        through = winners.collect();
    }
    assert!(through.iter().all(|champion| view.summary.winner.as_ref() == Some(champion)));
}

#[test]
fn whatever_goes_wrong_a_tournament_ends_and_adds_up() {
    #[rustfmt::skip]
    let expected = [
        "late entries", "withdrawals", "returns", "entered results", "replays", "tables", "pauses", "undone matches",
        "partial views",
    ];
    run_seeds(3_000, &expected, |seed| {
        simulate(seed, async move {
            let mut run = Run::new(seed);
            for _ in 0..10 + run.dice.below(70) {
                if run.dice.below(4) > 0 {
                    run.evening.call();
                }
                run.step();
            }
            run.finish()
        })
    });
}
