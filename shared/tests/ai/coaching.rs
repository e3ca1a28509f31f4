//! Hints, corrections, reviews and drills.

use carom_lab::Case;
use carom_lab::trials::{Problem, games, mean};
use carom_shared::Dice;
use carom_shared::carom::coach::{self, Change, Grade, HintSearch, RouteName};
use carom_shared::carom::{Discipline, Rules, Shot, ai};

fn three_cushion(seed: u64) -> Problem {
    Problem::new(&Rules::of(Discipline::ThreeCushion), seed)
}

#[test]
fn hints_are_different_routes_that_score_as_often_as_they_say() {
    let (mut bests, mut errors) = (Vec::new(), Vec::new());
    for problem in (0..10).map(three_cushion) {
        let routes = coach::hint(&problem.layout, problem.terms, 0);
        assert!((2..=3).contains(&routes.len()) && routes.is_sorted_by(|a, b| a.chance >= b.chance));
        for (index, route) in routes.iter().enumerate() {
            assert!(problem.is_scored_by(route.shot), "{route:?}");
            assert!(routes[..index].iter().all(|other| other.name != route.name), "{routes:?}");
            assert!(route.name != RouteName::Bank || route.thickness.is_none(), "{route:?}");
            errors.push(route.chance - problem.survival(route.shot, 200));
        }
        bests.push(routes[0].chance - errors[errors.len() - routes.len()]);
    }
    let sizes: Vec<_> = errors.iter().map(|error| error.abs()).collect();
    assert!(mean(&bests) > 0.8, "{bests:?}");
    assert!(mean(&sizes) < 0.05 && mean(&errors).abs() < 0.03, "{errors:?}");
}

#[test]
fn a_hint_comes_at_once_and_ends_the_same_however_it_is_stepped() {
    for (game, rules) in games() {
        let Problem { layout, terms, .. } = Problem::new(&rules, 1);
        let mut search = HintSearch::new(&layout, terms, 7);
        assert!(search.routes().is_empty() && !search.step(1000));
        assert!(terms.scores(&layout, search.routes()[0].shot), "{game}");
        let mut before = search.spent();
        while !search.step(700) {
            assert!((700..1200).contains(&(search.spent() - before)), "{game}");
            before = search.spent();
        }
        assert!(search.spent() <= HintSearch::SHOTS, "{game}: {}", search.spent());
        assert_eq!(search.routes(), coach::hint(&layout, terms, 7), "{game}");
    }
}

#[test]
fn a_hint_gives_up_where_nothing_scores() {
    let Problem { layout, mut terms, .. } = three_cushion(0);
    terms.cushions_first = 200;
    let mut search = HintSearch::new(&layout, terms, 0);
    assert!(search.step(u32::MAX) && search.routes().is_empty());
    assert!(search.spent() <= HintSearch::SHOTS + 40_000);
}

fn shifted(shot: Shot, [aim, power, side, top]: [i64; 4]) -> Shot {
    let (aim_mdeg, power_permille) = (shot.aim_mdeg() + aim, shot.power_permille() + power);
    Shot::nearest(aim_mdeg, power_permille, shot.side_pct() + side, shot.top_pct() + top, shot.stroke())
}

#[test]
fn a_correction_scores_and_is_what_its_words_say() {
    let mut sorts = Vec::new();
    for (seed, problem) in (0..250).map(|seed| (seed, three_cushion(seed))) {
        let (Problem { layout, terms, .. }, dice) = (problem, &mut Dice::new(seed));
        let good = ai::first_found(&layout, terms, dice).unwrap();
        assert_eq!(coach::why_missed(&layout, terms, good), None);
        let shot = shifted(good, [500.0, 40.0, 15.0, 15.0].map(|width| (width * dice.bell()) as i64));
        let Some(correction) = coach::why_missed(&layout, terms, shot) else { continue };
        assert!(problem.is_scored_by(correction.shot) && !problem.is_scored_by(shot));
        let covered = |shot: Shot| {
            coach::thickness(&layout, terms.cue_ball, shot.aim_mdeg())
                .map_or(f64::NAN, |it| 8.0 - 8.0 * it.offset.abs())
        };
        let [aim, power, side, top] = [Shot::aim_mdeg, Shot::power_permille, Shot::side_pct, Shot::top_pct]
            .map(|part| ((part(correction.shot) - part(shot) + 540_000) % 360_000 - 180_000) as f64);
        let thicker = covered(correction.shot) - covered(shot);
        for change in &correction.changes {
            let (said, done) = match *change {
                Change::Thinner { eighths } => (eighths, -thicker),
                Change::Thicker { eighths } => (eighths, thicker),
                Change::AimLeft { deg } => (deg, aim / 1000.0),
                Change::AimRight { deg } => (deg, -aim / 1000.0),
                Change::MorePower { pct } => (pct, power / 10.0),
                Change::LessPower { pct } => (pct, -power / 10.0),
                Change::MoreLeft { tips } => (tips, -side * 0.03),
                Change::MoreRight { tips } => (tips, side * 0.03),
                Change::Higher { tips } => (tips, top * 0.03),
                Change::Lower { tips } => (tips, -top * 0.03),
                _ => panic!("{change:?}"),
            };
            assert!((said - done).abs() < 0.02, "seed {seed}: {change:?} did {done}");
            sorts.push(serde_json::json!(change)["type"].to_string());
        }
        assert_eq!([aim, power, side, top].iter().filter(|it| **it != 0.0).count(), correction.changes.len());
        // No smaller change of power alone would have done.
        if let [Change::MorePower { pct } | Change::LessPower { pct }] = correction.changes[..] {
            assert!(
                (1 - pct as i64..pct as i64)
                    .all(|pct| !terms.scores(&layout, shifted(shot, [0, 10 * pct, 0, 0])))
            );
        }
    }
    sorts.sort();
    sorts.dedup();
    assert_eq!(sorts.len(), 10, "{sorts:?}");
}

#[test]
fn the_coach_copes_with_clusters_corners_and_missing_balls() {
    for case in (0..25).map(Case::hostile) {
        let mut terms = three_cushion(0).terms;
        (terms.cue_ball, terms.frozen_balls) = (case.cue_ball, true);
        RouteName::of(terms, &case.play());
        let mut search = HintSearch::new(&case.layout, terms, 0);
        search.step(500);
        let routes = search.routes().into_iter().map(|route| route.shot);
        for shot in routes.chain(coach::why_missed(&case.layout, terms, case.shot).map(|it| it.shot)) {
            assert!(terms.judge(&terms.play(&case.layout, shot)).scored, "{case:?}");
        }
    }
}

#[test]
fn every_taught_route_has_drills_of_each_grade_that_their_answers_make() {
    for rules in [Discipline::FourBall, Discipline::ThreeCushion].map(Rules::of) {
        for name in RouteName::taught_in(rules.game) {
            let drills = Grade::ALL.map(|grade| coach::drill(&rules, *name, grade, 0).unwrap());
            assert!(drills.is_sorted_by(|a, b| a.route.chance > b.route.chance), "{drills:?}");
            for drill in drills {
                assert!(drill.route.name == *name && drill.is_made(drill.route.shot), "{drill:?}");
                let fresh = coach::chance(&drill.layout, drill.terms(), drill.route.shot, 99);
                assert!((fresh - drill.route.chance).abs() < 0.12, "{drill:?} scores {fresh}");
            }
        }
    }
}

#[test]
fn a_drill_is_made_only_by_its_route_and_is_the_same_for_everyone() {
    let rules = Rules::of(Discipline::ThreeCushion);
    let [drill, again, next] =
        [0, 0, 1].map(|number| coach::drill(&rules, RouteName::SideAngle, Grade::Easy, number).unwrap());
    assert!(drill == again && drill.layout != next.layout);
    let routes = coach::hint(&drill.layout, drill.terms(), 0);
    assert!(
        routes.len() > 1
            && routes.iter().all(|it| drill.is_made(it.shot) == (it.name == RouteName::SideAngle))
    );
    assert_eq!(coach::drill(&rules, RouteName::Draw, Grade::Easy, 0), None);
}
