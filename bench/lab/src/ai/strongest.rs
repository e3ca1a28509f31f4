//! How often `max` scores under cue error.

use carom_lab::trials::{Contest, Problem, mean, played_on, quantile};
use carom_shared::Dice;
use carom_shared::carom::{Cloth, Discipline, Match, MatchCommand, Rules};
use carom_shared::game::Game;
use carom_shared::room::Level;
use cpu_time::ProcessTime;

use super::columns::{heading, name, percent, usual_table};

const LAYOUTS: u64 = 150;
const CUE_ERRORS: u32 = 200;

type Think = fn(&Match, u8, Level, &mut Dice) -> Option<MatchCommand>;

pub(super) fn run(cloths: &[Cloth]) {
    heading(&[
        "Game",
        "Cloth",
        "Search",
        "From a random layout",
        "From its own leave",
        "Median power",
        "Mean ms",
    ]);
    for game in [Discipline::ThreeCushion, Discipline::FourBall] {
        for &cloth in cloths {
            let rules = played_on(Rules::of(game), cloth, usual_table(cloth), true);
            for (search, think) in [("Full", Match::think as Think), ("Brief", Match::think_briefly)] {
                println!("| {game} | {} | {search} | {} |", name(cloth), cells(rules, think));
            }
        }
    }
}

/// Plays two shots from each layout: the second from wherever the first, with its error, left the balls.
fn cells(rules: Rules, think: Think) -> String {
    let mut game = Contest::alone(rules, Level::Max, 50 * rules.game.points_per_score()).start();
    game.position.turn.as_mut().expect("the match has begun").opening = false;
    let (mut chances, mut powers_pct, mut times_ms) = ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
    let dice = &mut Dice::new(0);
    for mut problem in (0..LAYOUTS).map(|seed| Problem::new(&rules, seed)) {
        for chances in &mut chances {
            game.position.layout = problem.layout;
            let start = ProcessTime::now();
            let Some(MatchCommand::Shoot { shot, .. }) = think(&game, 0, Level::Max, dice) else {
                unreachable!("these rules have no respot")
            };
            times_ms.push(1000.0 * start.elapsed().as_secs_f64());
            chances.push(problem.survival(shot, CUE_ERRORS));
            powers_pct.push(shot.power_permille() as f64 / 10.0);
            problem.layout = problem.terms.play(&problem.layout, shot.with_cue_error(dice)).rest();
        }
    }
    let [first, second] = chances.map(|chances| percent(&chances));
    format!("{first} % | {second} % | {:.0} % | {:.0}", quantile(&powers_pct, 0.5), mean(&times_ms))
}
