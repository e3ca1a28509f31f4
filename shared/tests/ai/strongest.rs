//! `max` under cue error.

use carom_lab::trials::{Contest, Problem, mean, played_on, quantile};
use carom_shared::Dice;
use carom_shared::carom::{Ball, Cloth, Discipline, Layout, Match, MatchCommand, Rules, Shot, Table, ai};
use carom_shared::game::Game;
use carom_shared::room::Level;

type Think = fn(&Match, u8, Level, &mut Dice) -> Option<MatchCommand>;

fn rules() -> Rules {
    played_on(Rules::of(Discipline::ThreeCushion), Cloth::Hall, Table::Medium, true)
}

fn shot(think: Think, layout: Layout, target: u32) -> Shot {
    let mut game = Contest::alone(rules(), Level::Max, target).start();
    game.position.layout = layout;
    game.position.turn.as_mut().unwrap().opening = false;
    match think(&game, 0, Level::Max, &mut Dice::new(0)) {
        Some(MatchCommand::Shoot { shot, .. }) => shot,
        other => panic!("{other:?}"),
    }
}

#[test]
fn it_seldom_misses_and_is_still_better_than_a_quick_search_when_it_is_hurried() {
    let problems: Vec<_> = (0..14).map(|seed| Problem::new(&rules(), seed)).collect();
    let survival = |shot: &dyn Fn(&Problem) -> Shot| {
        mean(&problems.iter().map(|problem| problem.survival(shot(problem), 100)).collect::<Vec<_>>())
    };
    let [full, brief] =
        [Match::think, Match::think_briefly].map(|think| survival(&|it| shot(think, it.layout, 50)));
    let quick = survival(&|problem| problem.answer(ai::solve).unwrap());
    assert!(full > 0.95 && full > brief && brief > quick + 0.05, "{full}, {brief}, {quick}");
}

#[test]
fn it_leaves_its_ball_near_another_unless_this_score_wins_the_match() {
    let gap_mm = |target| {
        let gaps_mm = (0..10).map(|seed| {
            let Problem { layout, terms, .. } = Problem::new(&rules(), seed);
            let rest = terms.play(&layout, shot(Match::think, layout, target)).rest();
            let [[x, y], yellow, red] =
                [Ball::White, Ball::Yellow, Ball::Red1].map(|it| rest.balls_mm().get(it).unwrap());
            quantile(&[yellow, red].map(|to| libm::hypot(to[0] - x, to[1] - y)), 0.0)
        });
        mean(&gaps_mm.collect::<Vec<_>>())
    };
    let [going_on_mm, last_mm] = [50, 1].map(gap_mm);
    assert!(going_on_mm < 0.75 * last_mm, "{going_on_mm} against {last_mm}");
}
