//! Who meets whom, for 2 to 128 entrants.

use std::collections::{BTreeMap, BTreeSet};

use carom_shared::Dice;
use carom_shared::club::{Pairing, Standing};
use serde_json::json;

use super::evening::Evening;

fn seed_of(name: &str) -> usize {
    name.parse().unwrap()
}

/// Each two of `names` meet once in each leg, and open one leg each.
fn assert_all_meet<'a>(names: &[Standing], meetings: impl Iterator<Item = &'a [String; 2]>, twice: bool) {
    let seeds: BTreeSet<_> = names.iter().map(|line| seed_of(&line.entrant)).collect();
    let mut met = BTreeSet::new();
    for [first, second] in meetings.map(|names| names.each_ref().map(|name| seed_of(name))) {
        assert!(first != second && seeds.contains(&first) && seeds.contains(&second));
        let is_new = met.insert(if twice || first < second { [first, second] } else { [second, first] });
        assert!(is_new, "{first} and {second} meet again");
    }
    assert_eq!(met.len(), seeds.len() * (seeds.len() - 1) / if twice { 1 } else { 2 });
}

fn assert_nobody_is_twice_in_a_round(matches: &[Pairing]) {
    let mut rounds = BTreeSet::new();
    for Pairing { round, entrants, .. } in matches {
        assert!(entrants.iter().all(|name| rounds.insert((round, name))), "{entrants:?} in round {round}");
    }
}

#[test]
fn a_round_robin_of_any_size_draws_each_two_once_and_nobody_twice_in_a_round() {
    for count in 2..=128 {
        let view = Evening::of(count, json!({})).view();
        assert_nobody_is_twice_in_a_round(&view.matches);
        assert_all_meet(&view.standings, view.matches.iter().map(|pairing| &pairing.entrants), false);
    }
}

/// Playing every size out would take half a minute.
#[test]
fn in_a_round_robin_everyone_meets_everyone_and_opens_half_of_the_time() {
    let once = (2..=24).chain([32, 63, 128]).map(|count| (count, false));
    for (count, twice) in once.chain((2..=12).chain([33]).map(|count| (count, true))) {
        let mut evening = Evening::of(count, json!({"twice": twice}));
        let view = evening.view();
        assert_nobody_is_twice_in_a_round(&view.matches);
        let meetings = evening.play_out(|_| 0);
        assert_all_meet(&view.standings, meetings.iter(), twice);
        // Whoever opened has won.
        for line in evening.view().standings {
            assert!(line.won.abs_diff(line.lost) <= 2, "of {count}: {line:?}");
        }
    }
}

#[test]
fn in_a_knock_out_the_top_seeds_get_the_byes_and_the_top_two_meet_only_in_the_final() {
    let mut dice = Dice::new(0);
    for count in 2..=128_usize {
        let third_place = dice.below(2) == 0;
        let mut evening = Evening::of(count, json!({"format": "knock-out", "third_place": third_place}));
        let byes = evening.view().bracket.into_iter().filter(|place| place.bye && place.round == 1);
        let holders: BTreeSet<_> =
            byes.flat_map(|place| place.entrants).flatten().map(|it| seed_of(&it)).collect();
        assert_eq!(holders, (1..=count.next_power_of_two() - count).collect(), "of {count}");

        let meetings = evening.play_out(|[first, second]| match seed_of(first).min(seed_of(second)) {
            1 | 2 => u8::from(seed_of(second) < seed_of(first)),
            _ => dice.below(2) as u8,
        });
        assert_eq!(meetings.len(), count - 1 + usize::from(third_place && count > 3), "of {count}");
        let view = evening.view();
        let last = view.matches.iter().find(|pairing| pairing.entrants == ["1", "2"]).unwrap();
        assert_eq!((last.round_of, last.third_place), (Some(2), false), "of {count}");
        assert_eq!([&view.standings[0].entrant, &view.standings[1].entrant], ["1", "2"]);
        let beaten = view.matches.iter().filter(|pairing| !pairing.third_place).flat_map(|pairing| {
            pairing.entrants.iter().filter(|name| Some(*name) != pairing.winner.as_ref())
        });
        assert_eq!(BTreeSet::from_iter(beaten).len(), count - 1, "all but one of {count} are knocked out");
        if let Some(third) = view.matches.iter().find(|pairing| pairing.third_place) {
            assert_eq!(third.winner.as_ref(), Some(&view.standings[2].entrant));
        }
    }
}

#[test]
fn groups_are_even_and_send_their_best_to_the_knock_out() {
    let mut dice = Dice::new(1);
    for count in 2..=128 {
        let groups = (dice.below(2) == 0).then(|| count as u32 / (3 + dice.below(5)) + 1);
        let (advance, twice) = (1 + dice.below(4), count < 40 && dice.below(4) == 0);
        let terms = json!({"format": "groups", "groups": groups, "advance": advance, "twice": twice});
        let mut evening = Evening::of(count, terms.clone());
        let played = evening.play_out(|_| dice.below(2) as u8).len();
        let (view, mut going_on) = (evening.view(), BTreeSet::new());
        assert_eq!(played, view.matches.len());
        for (group, top_seed) in view.groups.iter().zip(1..) {
            let own = view.matches.iter().filter(|pairing| pairing.group.as_ref() == Some(&group.name));
            assert_all_meet(&group.standings, own.map(|pairing| &pairing.entrants), twice);
            assert!(group.standings.len() - count / view.groups.len() <= 1, "{count} in {terms}");
            assert_eq!(group.standings.iter().filter_map(|line| line.seed).min(), Some(top_seed));
            assert!(group.standings[0].advances && group.standings.is_sorted_by_key(|line| !line.advances));
            going_on.extend(group.standings.iter().filter(|line| line.advances).map(|line| &line.entrant));
        }
        let knock_out = || view.matches.iter().filter(|pairing| pairing.group.is_none());
        assert_eq!(
            going_on,
            knock_out().flat_map(|pairing| &pairing.entrants).collect(),
            "{count} in {terms}"
        );
        assert_eq!(knock_out().count(), going_on.len() - 1);
    }
}

#[test]
fn group_mates_are_kept_apart_in_the_first_round_and_winners_get_the_byes() {
    let shapes =
        (2..=16).chain([21, 32, 43, 64]).flat_map(|groups| (1..=8).map(move |advance| (groups, advance)));
    for (groups, advance) in shapes.filter(|(groups, advance)| groups * advance <= 128) {
        let terms = json!({"format": "groups", "groups": groups, "advance": advance});
        let view = Evening::of(groups * advance.max(2), terms.clone()).view();
        let mut has_bye = BTreeMap::new();
        for place in view.bracket.iter().filter(|place| place.round == 1) {
            let from: Vec<_> =
                place.from.iter().flatten().map(|from| from.split_at(from.len() - 1)).collect();
            assert!(from.len() == 1 || from[0].0 != from[1].0, "{from:?} in {terms}");
            has_bye.extend(from.iter().map(|&(group, rank)| ((rank, group), from.len() == 1)));
        }
        assert_eq!(has_bye.len(), groups * advance);
        let ranks =
            |bye: bool| has_bye.iter().filter(move |(_, has)| **has == bye).map(|((rank, _), _)| rank);
        assert!(ranks(true).max() <= ranks(false).min(), "{terms}");
    }
}
