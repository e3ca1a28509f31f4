//! How good and how honest the coach's hints are, and what its drills cost.

use carom_lab::trials::{Problem, is_known, mean, played_on, quantile};
use carom_shared::carom::coach::{self, Grade, HintSearch, RouteName};
use carom_shared::carom::{Cloth, Discipline, Rules};
use cpu_time::ProcessTime;

use super::columns::{heading, name, percent, usual_table};

const LAYOUTS: u64 = 300;
const CUE_ERRORS: u32 = 400;
const FIRST_STEP_SHOTS: u32 = 1000;
const DRILLS: u32 = 10;

fn conditions(cloths: &[Cloth]) -> impl Iterator<Item = Rules> {
    [Discipline::ThreeCushion, Discipline::FourBall].into_iter().flat_map(|game| {
        cloths.iter().map(move |&cloth| played_on(Rules::of(game), cloth, usual_table(cloth), false))
    })
}

pub(super) fn hints(cloths: &[Cloth]) {
    heading(&[
        "Game",
        "Cloth",
        "First route",
        "Best route",
        "Two or more",
        "Known",
        "Median power",
        "Error of a chance",
        "Bias",
        "Mean ms",
    ]);
    for rules in conditions(cloths) {
        let [mut firsts, mut bests, mut choices, mut known, mut powers_pct, mut errors, mut times_ms] =
            [(); 7].map(|()| Vec::new());
        for (seed, problem) in (0..LAYOUTS).map(|seed| (seed, Problem::new(&rules, seed))) {
            let (start, mut search) =
                (ProcessTime::now(), HintSearch::new(&problem.layout, problem.terms, seed));
            search.step(FIRST_STEP_SHOTS);
            let early = search.routes();
            search.step(u32::MAX);
            let routes = search.routes();
            times_ms.push(1000.0 * start.elapsed().as_secs_f64());
            let fresh: Vec<_> = routes.iter().map(|route| problem.survival(route.shot, CUE_ERRORS)).collect();
            firsts.push(early.first().map_or(0.0, |route| problem.survival(route.shot, CUE_ERRORS)));
            bests.push(fresh.first().copied().unwrap_or(0.0));
            choices.push(f64::from(routes.len() >= 2));
            for (route, fresh) in routes.iter().zip(fresh) {
                known.push(f64::from(is_known(
                    problem.terms,
                    &problem.terms.play(&problem.layout, route.shot),
                )));
                powers_pct.push(route.shot.power_permille() as f64 / 10.0);
                errors.push(route.chance - fresh);
            }
        }
        println!(
            "| {} | {} | {} % | {} % | {:.0} % | {:.0} % | {:.0} % | {} | {} | {:.0} |",
            rules.game,
            name(rules.cloth),
            percent(&firsts),
            percent(&bests),
            100.0 * mean(&choices),
            100.0 * mean(&known),
            quantile(&powers_pct, 0.5),
            percent(&errors.iter().map(|error| error.abs()).collect::<Vec<_>>()),
            percent(&errors),
            mean(&times_ms),
        );
    }
}

pub(super) fn drills(cloths: &[Cloth]) {
    heading(&["Game", "Cloth", "Found", "Median ms", "Longest ms"]);
    for rules in conditions(cloths) {
        let (mut found, mut times_ms) = (0, Vec::new());
        for route in RouteName::taught_in(rules.game) {
            for (grade, number) in
                Grade::ALL.into_iter().flat_map(|grade| (0..DRILLS).map(move |it| (grade, it)))
            {
                let start = ProcessTime::now();
                let drill = coach::drill(&rules, *route, grade, number);
                times_ms.push(1000.0 * start.elapsed().as_secs_f64());
                found += u32::from(drill.is_some_and(|drill| drill.is_made(drill.route.shot)));
            }
        }
        let [median_ms, longest_ms] = [0.5, 1.0].map(|share| quantile(&times_ms, share));
        let (game, cloth) = (rules.game, name(rules.cloth));
        println!("| {game} | {cloth} | {found} of {} | {median_ms:.0} | {longest_ms:.0} |", times_ms.len());
    }
}
