//! The AI's figures, as the tables of docs/ai.md.

mod coaching;
mod columns;
mod strongest;

use carom_lab::trials::{
    Contest, Problem, Solver, four_ball, games, mean, played_on, quantile, standard_error,
};
use carom_shared::carom::{Cloth, Discipline, Preset, Rules, Table, ai};
use carom_shared::room::{Level, Seating};
use clap::ValueEnum;
use columns::{heading, name, usual_table};
use cpu_time::ProcessTime;

const LAYOUTS: u64 = 1000;
const CUE_ERRORS: u32 = 50;
const LEVELS: [Level; 3] = [Level::Easy, Level::Normal, Level::Hard];

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    Solving,
    Pace,
    Misses,
    Max,
    Hints,
    Drills,
}

pub fn run(only: Option<Part>, cloth: Option<Cloth>) {
    let cloths = cloth.map_or(vec![Cloth::Hall, Cloth::Match], |cloth| vec![cloth]);
    for part in only.map_or(Part::value_variants().to_vec(), |part| vec![part]) {
        match part {
            Part::Solving => solving(&cloths),
            Part::Pace => pace(&cloths),
            Part::Misses => misses(&cloths),
            Part::Max => strongest::run(&cloths),
            Part::Hints => coaching::hints(&cloths),
            Part::Drills => coaching::drills(&cloths),
        }
        println!();
    }
}

/// Each cloth on its usual table, without cue error and with it.
fn conditions(cloths: &[Cloth]) -> impl Iterator<Item = (Cloth, Table, bool)> {
    cloths.iter().flat_map(|&cloth| [false, true].map(|cue_error| (cloth, usual_table(cloth), cue_error)))
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "On" } else { "Off" }
}

fn solving(cloths: &[Cloth]) {
    heading(&[
        "Game",
        "Cloth",
        "Table",
        "Search",
        "Solved",
        "Median ms",
        "99th percentile ms",
        "Median power",
        "Scores under cue error",
    ]);
    for (game, rules) in games() {
        for &cloth in cloths {
            for (table, search, solver) in [
                (Table::Medium, "first_found", ai::first_found as Solver),
                (Table::Medium, "solve", ai::solve),
                (Table::Match, "solve", ai::solve),
            ] {
                let cells = solving_cells(&played_on(rules, cloth, table, false), solver);
                println!("| {game} | {} | {} | `{search}` | {cells} |", name(cloth), name(table));
            }
        }
    }
}

fn solving_cells(rules: &Rules, solver: Solver) -> String {
    let (mut times_ms, mut powers_pct, mut survivals_pct) = (Vec::new(), Vec::new(), Vec::new());
    for problem in (0..LAYOUTS).map(|seed| Problem::new(rules, seed)) {
        let start = ProcessTime::now();
        let answer = problem.answer(solver);
        times_ms.push(1000.0 * start.elapsed().as_secs_f64());
        if let Some(shot) = answer.filter(|shot| problem.is_scored_by(*shot)) {
            powers_pct.push(shot.power_permille() as f64 / 10.0);
            survivals_pct.push(100.0 * problem.survival(shot, CUE_ERRORS));
        }
    }
    format!(
        "{} of {LAYOUTS} | {:.2} | {:.1} | {:.0} % | {:.1} ± {:.1} %",
        powers_pct.len(),
        quantile(&times_ms, 0.5),
        quantile(&times_ms, 0.99),
        quantile(&powers_pct, 0.5),
        mean(&survivals_pct),
        standard_error(&survivals_pct),
    )
}

fn pace(cloths: &[Cloth]) {
    let alone = |rules, target| Contest::alone(rules, Level::Max, target);
    let (plain, three) = (Rules::default(), Rules::of(Discipline::ThreeCushion));
    let hall = four_ball(|rules| (rules.finishing_shots, rules.foul_penalty) = (2, true));
    let federation = Contest { seating: Seating::Two, ..alone(Preset::Federation.rules(Seating::Two), 25) };
    heading(&["Match", "Cloth", "Cue error", "Matches", "`easy` (43)", "`normal` (30)", "`hard` (21)"]);
    // Small targets vary more, and need more matches.
    for (row, contest, matches, only_on) in [
        ("Target 30", alone(plain, 30), 300, None),
        ("Target 100", alone(plain, 100), 60, None),
        ("Target 300", alone(plain, 300), 25, None),
        ("2v2, 100 + 100", Contest { seating: Seating::TwoVsTwo, ..alone(plain, 100) }, 20, None),
        ("Target 100, two finishing shots, foul penalty", alone(hall, 100), 50, None),
        ("Three-cushion, 15", alone(three, 15), 60, None),
        ("Federation, 25", federation, 30, Some(federation.rules.cloth)),
    ] {
        for (cloth, table, cue_error) in conditions(cloths) {
            if only_on.is_some_and(|only| only != cloth) {
                continue;
            }
            let rules = played_on(contest.rules, cloth, table, cue_error);
            let cells = (0..).zip(LEVELS).map(|(index, level)| {
                let tally = Contest { rules, level, ..contest }.play(index * matches..(index + 1) * matches);
                format!("{:.1} ± {:.1}", mean(&tally.innings), standard_error(&tally.innings))
            });
            let cells = cells.collect::<Vec<_>>().join(" | ");
            println!("| {row} | {} | {} | {matches} | {cells} |", name(cloth), on_or_off(cue_error));
        }
    }
}

fn misses(cloths: &[Cloth]) {
    heading(&[
        "Game",
        "Cloth",
        "Cue error",
        "Misses",
        "Illegal",
        "Flukes",
        "One touch short",
        "Median gap",
        "90th percentile",
        "Median power",
        "Known tries",
        "Cushion first",
        "Mean ms",
    ]);
    for (game, rules) in games() {
        for (cloth, table, cue_error) in conditions(cloths) {
            let rules = played_on(rules, cloth, table, cue_error);
            let start = ProcessTime::now();
            let tally = Contest::alone(rules, Level::Easy, 5 * rules.game.points_per_score()).play(0..50);
            println!(
                "| {game} | {} | {} | {} | {} | {} | {:.1} % | {:.0} mm | {:.0} mm | {:.0} % | {:.0} % | {:.0} % | {:.1} |",
                name(cloth),
                on_or_off(cue_error),
                tally.misses,
                tally.illegal_misses,
                tally.flukes,
                100.0 * f64::from(tally.one_touch_short) / f64::from(tally.misses),
                quantile(&tally.gaps_mm, 0.5),
                quantile(&tally.gaps_mm, 0.9),
                quantile(&tally.miss_powers_pct, 0.5),
                100.0 * f64::from(tally.known_tries) / f64::from(tally.shots - tally.misses),
                100.0 * f64::from(tally.bank_tries) / f64::from(tally.shots - tally.misses),
                1000.0 * start.elapsed().as_secs_f64() / f64::from(tally.shots),
            );
        }
    }
}
