//! The AI under the competition rules, and with massé.

use carom_lab::Case;
use carom_lab::trials::{Contest, Problem, four_ball};
use carom_shared::carom::{
    Ball, Cloth, Discipline, Layout, Match, MatchCommand, MatchEvent, Preset, Rules, Setup, Shot, Stage,
    StartingSpot, Table, Terms, ai,
};
use carom_shared::game::{Actor, Game, Moment};
use carom_shared::room::{Level, PlayerKind, Seating};
use carom_shared::{Dice, local};

fn federation() -> Rules {
    Preset::Federation.rules(Seating::Two)
}

fn duel(rules: Rules, target: u32) -> Match {
    Contest { rules, seating: Seating::Two, level: Level::Max, target }.start()
}

/// A match in which seat 0 must play white from here, with no opening to make.
fn lying(rules: Rules, layout: Layout) -> Match {
    let mut game = duel(rules, 10 * rules.game.points_per_score());
    game.position.layout = layout;
    game.position.turn.as_mut().unwrap().opening = false;
    game
}

fn layout(table: Table, places: &[(Ball, [f64; 2])]) -> Layout {
    Layout::new(table, places.iter().copied().collect()).unwrap()
}

/// The AI's shot, or `None` if it asks for a respot.
fn shot(game: &Match, level: Level, seed: u64) -> Option<Shot> {
    match game.think_briefly(0, level, &mut Dice::new(seed)) {
        Some(MatchCommand::Shoot { shot, .. }) => Some(shot),
        Some(MatchCommand::Respot { .. }) => None,
        other => panic!("{other:?}"),
    }
}

#[test]
fn it_tries_and_misses_the_federations_opening_legally_from_either_spot() {
    let mut game = duel(federation(), 3);
    let terms = game.terms().unwrap();
    for spot in [StartingSpot::Left, StartingSpot::Right] {
        game.position.layout = game.rules.opening_layout(Ball::White, spot);
        for seed in 0..10 {
            let [tried, easy] = [Level::Max, Level::Easy].map(|level| {
                terms.judge(&terms.play(&game.position.layout, shot(&game, level, seed).unwrap()))
            });
            assert!(tried.scored && !easy.is_foul(), "{tried:?}, {easy:?}");
        }
    }
}

#[test]
fn no_cue_error_can_turn_its_shot_into_something_frozen() {
    let layouts = (0..).map(|seed| Case::hostile(seed).layout).filter(|it| it.balls_mm().iter().count() == 4);
    let rules = |table| four_ball(|it| (it.frozen_balls, it.cue_error, it.table) = (true, true, table));
    let games = layouts.map(|it| lying(rules(it.table()), it)).filter(|game| !game.frozen().is_empty());
    let mut played = 0;
    for (game, seed) in games.zip(0..60) {
        for shot in [Level::Easy, Level::Max].into_iter().filter_map(|level| shot(&game, level, seed)) {
            let dice = &mut Dice::new(seed);
            let mut aims_mdeg = (0..300).map(|_| shot.with_cue_error(dice).aim_mdeg());
            let frozen = game.frozen();
            assert!(!aims_mdeg.any(|aim| frozen.iter().any(|it| it.forbids(aim))), "{shot:?}, {frozen:?}");
            played += 1;
        }
    }
    assert!(played >= 20, "only {played} were played as they lay");
}

#[test]
fn it_asks_for_a_respot_when_it_is_shut_in() {
    let places = [(Ball::White, [30.8, 30.8]), (Ball::Red1, [74.4, 74.4]), (Ball::Yellow, [2000.0, 900.0])];
    let game = lying(federation(), layout(Table::Match, &places));
    assert_eq!([Level::Easy, Level::Max].map(|level| shot(&game, level, 0)), [None; 2]);
}

#[test]
fn it_keeps_an_easy_shot_although_it_could_have_a_respot() {
    let places = [
        (Ball::White, [1000.0, 600.0]),
        (Ball::Yellow, [934.4, 600.0]),
        (Ball::Red1, [1200.0, 560.0]),
        (Ball::Red2, [1200.0, 640.0]),
    ];
    let game = lying(four_ball(|rules| rules.frozen_balls = true), layout(Table::Medium, &places));
    assert!(game.actions(0).respot);
    for seed in 0..10 {
        assert!(game.terms().unwrap().scores(&game.position.layout, shot(&game, Level::Max, seed).unwrap()));
    }
}

#[test]
fn it_is_as_strong_as_usual_in_an_equalising_inning_and_a_shoot_out() {
    // By its schedule, the first would always score and the second never.
    for (stage, score, innings) in [(Stage::Equalising, 19, 60), (Stage::ShootOut, 20, 5)] {
        let mut game = duel(federation(), 20);
        game.position.turn.as_mut().unwrap().stage = stage;
        (game.position.sides[0].score, game.position.sides[0].innings) = (score, innings);
        let scores = |shot| game.terms().unwrap().scores(&game.position.layout, shot);
        for (level, usual) in [(Level::Easy, 20.0 / 63.0), (Level::Hard, 20.0 / 41.0)] {
            let share =
                (0..120).filter(|seed| scores(shot(&game, level, *seed).unwrap())).count() as f64 / 120.0;
            assert!((share - usual).abs() < 0.1, "{level} scores on {share} in {stage:?}");
        }
    }
}

#[test]
fn an_inning_limit_does_not_hurry_it() {
    let shots = |inning_limit| -> Vec<_> {
        let mut rules = federation();
        rules.inning_limit = inning_limit;
        (0..20).map(|seed| shot(&duel(rules, 20), Level::Normal, seed)).collect()
    };
    assert_eq!(shots(Some(1)), shots(None));
}

#[test]
fn it_curves_round_a_ball_only_where_masse_is_allowed() {
    // The opening forbids a cushion first, and yellow hides the whole red.
    let places =
        [(Ball::White, [400.0, 710.0]), (Ball::Yellow, [1300.0, 710.0]), (Ball::Red1, [2130.0, 710.0])];
    let hidden = layout(Table::Match, &places);
    for cloth in [Cloth::Hall, Cloth::Match] {
        let mut terms = Terms::new(&federation(), Ball::White, 3, true);
        terms.model = cloth.model();
        let curved = ai::solve(&hidden, terms, &mut Dice::new(0)).unwrap();
        assert!(curved.elevation_deg() > 0 && terms.judge(&terms.play(&hidden, curved)).scored);
        terms.masse = false;
        assert_eq!(ai::solve(&hidden, terms, &mut Dice::new(0)), None);
    }
}

#[test]
fn it_keeps_the_cue_level_where_that_will_do() {
    for problem in (0..40).map(|seed| Problem::new(&federation(), seed)) {
        assert_eq!(problem.answer(ai::solve).map(Shot::elevation_deg), Some(0));
    }
}

fn any_rules(seating: Seating, dice: &mut Dice) -> Rules {
    let mut rules = Rules::of([Discipline::FourBall, Discipline::ThreeCushion][dice.below(2) as usize]);
    rules.table = [Table::Medium, Table::Match][dice.below(2) as usize];
    rules.cloth = [Cloth::Hall, Cloth::Match][dice.below(2) as usize];
    rules.inning_limit = [None, Some(1), Some(4)][dice.below(3) as usize];
    for option in [
        &mut rules.masse,
        &mut rules.cue_error,
        &mut rules.equalising_inning,
        &mut rules.shoot_out,
        &mut rules.federation_opening,
        &mut rules.frozen_balls,
        &mut rules.scorer_keeps_cue,
        &mut rules.lower_target_opens,
        &mut rules.take_back,
    ] {
        *option = dice.below(3) > 0;
    }
    rules.fitted(seating)
}

#[test]
fn it_plays_any_options_to_the_end_and_means_no_foul() {
    let (mut stages, mut take_backs) = (Vec::new(), 0);
    for seed in 0..40 {
        let dice = &mut Dice::new(seed);
        let seating = [Seating::Two, Seating::Two, Seating::Three, Seating::TwoVsTwo][seed as usize % 4];
        let (rules, level) = (any_rules(seating, dice), [Level::Hard, Level::Max][dice.below(2) as usize]);
        let ai = (level.ai_name(), PlayerKind::Ai, Setup::new(rules.game.points_per_score()));
        let mut game =
            Match::start(&local::lineup(rules, seating, seating.seats().map(|_| ai.clone())).unwrap(), 0);
        while let Some(turn) = game.position.turn {
            assert!(turn.number < 1000, "{rules:?} never ends");
            let asker = seating.seats().find(|seat| game.actions(*seat).take_back && dice.below(8) == 0);
            let (seat, command) = match asker {
                Some(seat) => (seat, MatchCommand::TakeBack { turn: turn.number }),
                None => (turn.seat, game.think_briefly(turn.seat, level, dice).unwrap()),
            };
            if let (MatchCommand::Shoot { shot, .. }, Some(terms)) = (command, game.terms()) {
                assert!(!terms.judge(&terms.play(&game.position.layout, shot)).is_foul(), "seed {seed}");
            }
            let moment = Moment { now_ms: 0, random_bits: dice.bits().into() };
            let events = local::play(&mut game, moment, Actor { seat, is_person: false }, &command).unwrap();
            take_backs += events.iter().filter(|event| matches!(event, MatchEvent::TakenBack { .. })).count();
            stages.push(turn.stage);
        }
        assert!(game.is_over());
    }
    assert!(take_backs > 0 && stages.contains(&Stage::Equalising) && stages.contains(&Stage::ShootOut));
}
