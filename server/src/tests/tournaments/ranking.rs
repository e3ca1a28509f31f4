//! The order of a table, and the ground that it gives for each step.

use carom_shared::club::TournamentAct;
use serde_json::{Value, json};

use super::evening::{Evening, id_of};
use crate::tournament::Facts;

/// A round robin's results, and its table. `A>B` is a win, `A=B` a draw, `A!B` a walkover and `A-B` one that both
/// lose. Any figures are each side's scoring shots, innings and high run. A later letter has the better lot.
const ONE_TARGET: &[(&[&str], &str)] = &[
    (&["A>B 1/10/1 9/10/9", "A>C", "B>C"], "A points B points C"),
    (&["A=B", "A=C", "B>C"], "B points A points C"),
    (&["A=B 10/20/2 10/21/9"], "A average B"),
    // The average is of all innings together, and not the mean of the matches' own.
    (&["A=B 10/2/5 10/10/5", "A>C 10/40/5 0/40/0", "B>C 10/10/5 0/10/0"], "B average A points C"),
    (&["A=B 1/3/1 3/9/1"], "B lot A"),
    (&["A=B 10/20/4 5/10/3"], "A high-run B"),
    (&["A>B", "A>C", "D>A", "B>C", "B>D", "C>D"], "A head-to-head B points C head-to-head D"),
    // The average comes before the match between them.
    (&["A>B 9/10/3 8/5/3", "A>C", "D>A", "B>C", "B>D", "C>D"], "B average A points C head-to-head D"),
    (&["A=B"], "B lot A"),
    // Three-way ties.
    (&["A>B", "B>C", "C>A"], "C lot B lot A"),
    (&["A>B 10/10/2 8/10/2", "B>C 10/10/2 7/10/2", "C>A 10/10/2 9/10/2"], "A average B average C"),
    (&["A>B 10/10/2 5/10/2", "B>C 10/10/2 5/10/2", "C>A 10/10/5 5/10/2"], "C high-run A head-to-head B"),
    (
        &["A>B", "A>C", "B>C", "D>A", "E>A", "B>D", "E>B", "C>D", "C>E", "E>D"],
        "E points A head-to-head B head-to-head C points D",
    ),
    // A walkover gives points, and neither adds to an average nor takes from it.
    (&["A>B 10/10/2 5/10/2", "B>C 10/10/2 5/10/2", "C!A 50/1/50 0/50/0"], "A average B average C"),
    (&["A-B", "A=C", "B>C"], "B points C lot A"),
];

/// With the entrants' handicaps, in scoring shots.
const HANDICAPS: &[(&[u32], &[&str], &str)] = &[
    (&[10, 30], &["A=B 10/20/2 29/20/9"], "A average B"),
    (&[10, 30], &["A=B 9/20/9 30/20/2"], "B average A"),
    (&[10, 30], &["A=B 10/20/3 30/20/2"], "A high-run B"),
];

fn side(figures: &str) -> Value {
    let figures: Vec<u32> = figures.split('/').map(|figure| figure.parse().unwrap()).collect();
    json!({"score": 10 * figures[0], "innings": figures[1], "high_run": figures[2]})
}

fn table_after(handicaps: &[u32], results: &[&str]) -> String {
    let last = results.iter().flat_map(|result| result[..3].chars()).max().unwrap();
    let names = || ('A'..=last).map(String::from);
    let mut evening = Evening::entered(json!({"target": handicaps.is_empty().then_some(100)}), names());
    let strengths = names().zip(handicaps).map(|(name, scores)| (id_of(&name), f64::from(*scores) / 30.0));
    let facts = Facts { handicap_innings: 30, strengths: strengths.collect(), ..Facts::default() };
    evening.store(&evening.tournament.decide(&TournamentAct::Start, &facts).unwrap().0);
    for result in results {
        let (first, sign, second) = (&result[..1], &result[1..2], &result[2..3]);
        let mut matches = evening.view().matches.into_iter();
        let pairing =
            matches.find(|it| it.entrants == [first, second] || it.entrants == [second, first]).unwrap();
        let mut sides: Vec<_> = result.split(' ').skip(1).map(side).collect();
        if pairing.entrants[0] != first {
            sides.reverse();
        }
        let act = json!({
            "type": "result", "number": pairing.number, "winner": ">!".contains(sign).then_some(first),
            "walkover": "!-".contains(sign), "sides": (!sides.is_empty()).then_some(sides), "reason": "played",
        });
        evening.act(&act).unwrap();
    }
    let view = evening.view();
    assert_eq!(view.summary.winner.as_ref(), Some(&view.standings[0].entrant));
    let words = view.standings.iter().flat_map(|line| [json!(line.entrant), json!(line.above_by)]);
    words.filter_map(|word| word.as_str().map(str::to_owned)).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_table_has_its_order_and_says_why() {
    let one_target = ONE_TARGET.iter().map(|&(results, table)| (&[][..], results, table));
    for (handicaps, results, table) in one_target.chain(HANDICAPS.iter().copied()) {
        assert_eq!(table_after(handicaps, results), table, "{results:?}");
    }
}

#[test]
fn after_groups_the_knock_out_ranks_first_and_then_the_place_in_the_group() {
    let mut evening = Evening::of(8, json!({"format": "groups", "third_place": true}));
    evening.play_out(|[first, second]| u8::from(second < first));
    let table = evening.view().standings.into_iter().map(|line| json!([line.entrant, line.above_by]));
    #[rustfmt::skip]
    let expected = json!([
        ["1", "knock-out"], ["2", "knock-out"], ["3", "knock-out"], ["4", "knock-out"],
        ["6", "lot"], ["5", "group-place"], ["8", "lot"], ["7", null],
    ]);
    assert_eq!(Value::from_iter(table), expected);
}
