//! The AI's figures, as the tables of docs/ai.md.

use carom_lab::trials::{Contest, Problem, Solver, four_ball, games, mean, quantile, standard_error};
use carom_shared::carom::{Discipline, Rules, ai};
use carom_shared::room::{Level, Seating};
use cpu_time::ProcessTime;

const LAYOUTS: u64 = 2000;
const CUE_ERRORS: u32 = 50;
const LEVELS: [Level; 3] = [Level::Easy, Level::Normal, Level::Hard];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Part {
    Solving,
    Pace,
    Misses,
}

pub fn run(only: Option<Part>) {
    for part in only.map_or(vec![Part::Solving, Part::Pace, Part::Misses], |part| vec![part]) {
        match part {
            Part::Solving => solving(),
            Part::Pace => pace(),
            Part::Misses => misses(),
        }
        println!();
    }
}

fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

fn solving() {
    heading(&[
        "Game",
        "Search",
        "Solved",
        "Median ms",
        "99th percentile ms",
        "Median power",
        "Scores under cue error",
    ]);
    for (game, rules) in games() {
        for (name, solver) in [("solve", ai::solve as Solver), ("first_found", ai::first_found)] {
            let (mut times_ms, mut powers_pct, mut survivals_pct) = (Vec::new(), Vec::new(), Vec::new());
            for problem in (0..LAYOUTS).map(|seed| Problem::new(&rules, seed)) {
                let start = ProcessTime::now();
                let answer = problem.answer(solver);
                times_ms.push(1000.0 * start.elapsed().as_secs_f64());
                if let Some(shot) = answer.filter(|shot| problem.is_scored_by(*shot)) {
                    powers_pct.push(shot.power_permille() as f64 / 10.0);
                    survivals_pct.push(100.0 * problem.survival(shot, CUE_ERRORS));
                }
            }
            println!(
                "| {game} | `{name}` | {} of {LAYOUTS} | {:.2} | {:.1} | {:.0} % | {:.1} ± {:.1} % |",
                powers_pct.len(),
                quantile(&times_ms, 0.5),
                quantile(&times_ms, 0.99),
                quantile(&powers_pct, 0.5),
                mean(&survivals_pct),
                standard_error(&survivals_pct),
            );
        }
    }
}

fn pace() {
    let alone = |rules, target| Contest::alone(rules, Level::Max, target);
    let (plain, three) = (Rules::default(), Rules::of(Discipline::ThreeCushion));
    let hall = four_ball(|rules| (rules.finishing_shots, rules.foul_penalty) = (2, true));
    let unsteady = |mut rules: Rules| {
        rules.cue_error = true;
        rules
    };
    heading(&["Match", "Matches", "`easy` (43)", "`normal` (30)", "`hard` (21)"]);
    // Small targets vary more, and need more matches.
    for (name, contest, matches) in [
        ("Target 30", alone(plain, 30), 500),
        ("Target 100", alone(plain, 100), 100),
        ("Target 300", alone(plain, 300), 30),
        ("2v2, 100 + 100", Contest { seating: Seating::TwoVsTwo, ..alone(plain, 100) }, 30),
        ("Target 100, two finishing shots, foul penalty", alone(hall, 100), 50),
        ("The same with cue error", alone(unsteady(hall), 100), 50),
        ("Three-cushion, 15", alone(three, 15), 30),
        ("The same with cue error", alone(unsteady(three), 15), 30),
    ] {
        let cells = (0..).zip(LEVELS).map(|(index, level)| {
            let innings = Contest { level, ..contest }.play(index * matches..(index + 1) * matches).innings;
            format!("{:.1} ± {:.1}", mean(&innings), standard_error(&innings))
        });
        println!("| {name} | {matches} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
}

fn misses() {
    heading(&[
        "Game",
        "Cue error",
        "Misses",
        "Illegal",
        "One touch short",
        "Median gap",
        "90th percentile",
        "Median power",
    ]);
    for (game, mut rules) in games() {
        for cue_error in [false, true] {
            rules.cue_error = cue_error;
            let tally = Contest::alone(rules, Level::Easy, 5 * rules.game.points_per_score()).play(0..50);
            println!(
                "| {game} | {} | {} | {} | {:.1} % | {:.0} mm | {:.0} mm | {:.0} % |",
                if cue_error { "On" } else { "Off" },
                tally.misses,
                tally.illegal_misses,
                100.0 * f64::from(tally.one_touch_short) / f64::from(tally.misses),
                quantile(&tally.gaps_mm, 0.5),
                quantile(&tally.gaps_mm, 0.9),
                quantile(&tally.miss_powers_pct, 0.5),
            );
        }
    }
}
