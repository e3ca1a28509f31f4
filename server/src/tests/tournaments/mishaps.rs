//! The ways in which an evening goes wrong, as a table.

use carom_shared::club::{Pairing, PairingStatus};
use serde_json::{Value, json};

use super::evening::{Evening, line};
use crate::booking::Finding;

/// A format, a number of entrants who are named for their seeds, steps, and the matches after them. What follows `->`
/// in a step is what it undoes, or the code that refuses it.
///
/// `1>2` was played, `1!2` is a walkover, `1-2` one that both lost, `1*2` is called, `1t2` is on a real table and
/// `1.2` waits.
#[rustfmt::skip]
const CASES: &[(&str, usize, &[&str], &str)] = &[
    // A late entry.
    ("round-robin", 2, &["enter 3"], "1*2 1.3 2.3"),
    ("round-robin", 2, &["play 1 2", "enter 3 -> bad-entry"], "1>2"),
    ("knock-out", 3, &["enter 4"], "1*4 2*3"),
    ("knock-out", 3, &["play 2 3", "enter 4 -> 1*2"], "1*4 2>3"),
    ("knock-out", 6, &["enter 7"], "2*7 3*6 4*5"),
    ("knock-out", 6, &["play 3 6", "enter 7"], "1*7 2*3 3>6 4*5"),
    ("knock-out", 4, &["enter 5 -> 1*4 2*3"], "2*3 4*5"),
    ("knock-out", 4, &["play 1 4", "enter 5 -> bad-entry"], "1>4 2*3"),
    // The one bye has led, by a walkover, to a semi-final that has been played.
    ("knock-out", 15, &["withdraw 8", "withdraw 9", "play 4 13", "play 5 12", "play 4 5", "play 1 4", "enter 16 -> bad-entry"],
        "1!9 1>4 2*15 3*14 4>13 4>5 5>12 6*11 7*10 9!8"),
    ("groups", 4, &["enter 5"], "1*4 1.5 2*3 4.5"),
    ("groups", 4, &["play 1 4", "play 2 3", "enter 5 -> 1*2"], "1*5 1>4 2>3 4.5"),
    // A withdrawal, and a return.
    ("round-robin", 3, &["play 2 3", "withdraw 2"], "1!2 1*3 2>3"),
    ("round-robin", 3, &["withdraw 2", "enter 2"], "1*3 1.2 2.3"),
    ("round-robin", 3, &["withdraw 1", "enter 4"], "2!1 2*3 2.4 3!1 3.4 4!1"),
    ("round-robin", 3, &["withdraw 1", "enter 4", "enter 1"], "1*4 1.2 1.3 2*3 2.4 3.4"),
    ("knock-out", 4, &["play 1 4", "withdraw 1", "play 3 2"], "1>4 3!1 3>2"),
    ("knock-out", 4, &["withdraw 1", "play 2 3", "enter 1 -> 2*4"], "1*4 2>3"),
    ("groups", 4, &["withdraw 1", "play 2 3"], "2*4 2>3 4!1"),
    ("knock-out", 4, &["withdraw 9 -> no-such-member"], "1*4 2*3"),
    // A no-show.
    ("round-robin", 2, &["came 2 1"], "2!1"),
    ("round-robin", 2, &["absent 1 2"], "1-2"),
    ("knock-out", 4, &["came 4 1", "absent 3 2"], "2!3 2*4 4!1"),
    ("knock-out", 4, &["play 4 1", "play 2 3", "absent 4 2"], "2!4 2>3 4>1"),
    ("round-robin", 2, &["pause", "came 2 1"], "1*2"),
    ("round-robin", 2, &["came 2 1", "replay 1 2"], "1*2"),
    // A wrong result.
    ("knock-out", 4, &["play 1 4", "result 4 1"], "2*3 4>1"),
    ("knock-out", 4, &["play 1 4", "play 2 3", "result 1 4"], "1*2 1>4 2>3"),
    ("knock-out", 4, &["play 1 4", "play 2 3", "play 1 2", "result 4 1 -> 1>2"], "2*4 2>3 4>1"),
    ("knock-out", 4, &["play 1 4", "play 2 3", "replay 1 4 -> 1*2"], "1*4 2>3"),
    ("groups", 4, &["play 1 4", "play 2 3", "play 1 2", "result 4 1 -> 1>2"], "2*4 2>3 4>1"),
    ("knock-out", 2, &["draw 1 2 -> out-of-range"], "1*2"),
    ("knock-out", 4, &["withdraw 1", "replay 1 4 -> wrong-phase"], "2*3 4!1"),
    ("round-robin", 3, &["replay 1 2 -> wrong-phase"], "1.2 1.3 2*3"),
    // A match on the hall's table.
    ("round-robin", 3, &["table 2 3"], "1.2 1.3 2t3"),
    ("round-robin", 3, &["table 1 2 -> wrong-phase"], "1.2 1.3 2*3"),
    ("knock-out", 3, &["table 2 3", "result 3 2"], "1*3 3>2"),
    ("knock-out", 2, &["table 1 2", "replay 1 2"], "1*2"),
    // A pause, a room that has gone, and giving up.
    ("knock-out", 3, &["pause", "play 2 3"], "1.2 2>3"),
    ("knock-out", 3, &["pause", "play 2 3", "resume"], "1*2 2>3"),
    ("knock-out", 2, &["missing 1 2"], "1*2"),
    ("knock-out", 4, &["play 1 4", "cancel", "result 2 3 -> wrong-phase"], "1>4 2.3"),
];

fn written(matches: &[Pairing]) -> String {
    let word = |pairing: &Pairing| {
        let mut names = pairing.entrants.clone();
        names.sort_by_key(|name| (Some(name) != pairing.winner.as_ref(), name.parse::<u32>().unwrap()));
        names.join(match (pairing.status, pairing.walkover, &pairing.winner) {
            (PairingStatus::Called, ..) => "*",
            (PairingStatus::AtTable, ..) => "t",
            (PairingStatus::Waiting, ..) => ".",
            (_, true, Some(_)) => "!",
            (_, true, None) => "-",
            _ => ">",
        })
    };
    let mut words: Vec<_> = matches.iter().map(word).collect();
    words.sort();
    words.join(" ")
}

/// Gives what the step undid, or why it was refused.
fn take(evening: &mut Evening, step: &str) -> String {
    let words: Vec<_> = step.split(' ').collect();
    let act: Value = match words[..] {
        [verb] => json!({"type": verb}),
        [verb, name] => json!({"type": verb, "entrant": name, "entrants": [[name]]}),
        [verb, first, second] => {
            let mut matches = evening.view().matches.into_iter();
            let pairing = matches.find(|it| it.entrants == [first, second] || it.entrants == [second, first]);
            let pairing = pairing.unwrap_or_else(|| panic!("{step}: they do not meet"));
            let side = Some(u8::from(pairing.entrants[1] == first));
            match verb {
                "play" => evening.play(&pairing, side, [line(5, 10, 2); 2]),
                "came" => evening.find(&pairing, Finding::NoShow(side)),
                "absent" => evening.find(&pairing, Finding::NoShow(None)),
                "missing" => evening.find(&pairing, Finding::Missing),
                _ => {}
            }
            match verb {
                "draw" => json!({"type": "result", "number": pairing.number, "reason": "level"}),
                "result" | "replay" | "table" => {
                    json!({"type": verb, "number": pairing.number, "winner": first, "reason": "a slip"})
                }
                _ => return String::new(),
            }
        }
        _ => panic!("{step} is no step"),
    };
    evening.act(&act).map_or_else(|refusal| refusal.code.to_string(), |undone| written(&undone))
}

#[test]
fn each_mishap_leaves_the_matches_that_it_should() {
    let mut wrong = Vec::new();
    for &(format, count, steps, expected) in CASES {
        let mut evening = Evening::of(count, json!({"format": format, "groups": 2, "advance": 1}));
        evening.call();
        let mut compare = |got: String, expected: &str| {
            wrong.extend((got != expected).then(|| format!("{format} {steps:?}: {got:?}, not {expected:?}")));
        };
        for step in steps {
            let (step, answer) = step.split_once(" -> ").unwrap_or((step, ""));
            compare(take(&mut evening, step), answer);
            evening.call();
        }
        compare(written(&evening.view().matches), expected);
        evening.assert_replays();
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_correction_is_noted_for_all_to_see_and_keeps_its_record() {
    let mut evening = Evening::of(4, json!({"format": "knock-out"}));
    evening.play_out(|_| 0);
    let correction =
        json!({"type": "result", "number": 1, "winner": "4", "reason": "the sides were swapped"});
    assert!(
        !evening.decide(&correction, vec![2]).unwrap().1.done,
        "consent is for the matches that were named"
    );
    evening.act(&correction).unwrap();
    let view = evening.view();
    let note = view.notes.last().unwrap();
    assert_eq!((&*note.act, &*note.reason, &*note.undid), ("correct", "the sides were swapped", &[3][..]));
    assert!(view.matches[0].entered && view.matches[0].record.is_some() && view.summary.winner.is_none());
}
