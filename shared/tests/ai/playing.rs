//! The AI in a match: its pace and its misses.

use carom_lab::trials::{Contest, four_ball, games, mean, played_on, quantile};
use carom_shared::Dice;
use carom_shared::carom::{Cloth, Discipline, Rules, Table};
use carom_shared::game::Game;
use carom_shared::room::{Level, Seating};

const PLACES: [(Cloth, Table); 2] = [(Cloth::Hall, Table::Medium), (Cloth::Match, Table::Match)];

#[test]
fn each_level_takes_its_innings_at_target_300() {
    for (level, innings) in [(Level::Easy, 43.0), (Level::Normal, 30.0), (Level::Hard, 21.0)] {
        let taken = mean(&Contest::alone(Rules::default(), level, 300).play(0..20).innings);
        assert!((taken / innings - 1.0).abs() < 0.1, "{level} took {taken}");
    }
}

#[test]
fn a_team_keeps_its_pace_through_the_hall_options() {
    let rules =
        four_ball(|rules| (rules.finishing_shots, rules.foul_penalty, rules.cue_error) = (2, true, true));
    let contest = Contest { rules, seating: Seating::TwoVsTwo, level: Level::Normal, target: 100 };
    let taken = mean(&contest.play(0..12).innings);
    assert!((24.0..36.0).contains(&taken), "it took {taken}");
}

#[test]
fn hard_keeps_its_pace_in_three_cushion_although_cue_error_spoils_its_tries() {
    for (cloth, table) in PLACES {
        let rules = played_on(Rules::of(Discipline::ThreeCushion), cloth, table, true);
        let taken = mean(&Contest::alone(rules, Level::Hard, 20).play(0..24).innings);
        assert!((taken / 21.0 - 1.0).abs() < 0.1, "it took {taken} on {cloth:?}");
    }
}

#[test]
fn max_runs_out_in_one_inning() {
    let finishing = four_ball(|rules| rules.finishing_shots = 3);
    for (rules, target) in [(finishing, 100), (Rules::of(Discipline::ThreeCushion), 10)] {
        assert_eq!(Contest::alone(rules, Level::Max, target).play(0..3).innings, [1.0; 3]);
    }
}

#[test]
fn the_opponents_score_changes_nothing() {
    let level =
        Contest { seating: Seating::Two, ..Contest::alone(Rules::default(), Level::Hard, 300) }.start();
    let [mut losing, mut leading] = [level.clone(), level.clone()];
    let opponent = &mut losing.position.sides[1];
    (opponent.score, opponent.scores_made, opponent.innings, opponent.high_run) = (290, 29, 1, 29);
    // The same change to its own side must show, or the comparison proves nothing.
    leading.position.sides[0] = *opponent;
    let shots = |game: &carom_shared::carom::Match| -> Vec<_> {
        (0..40).map(|seed| game.think(0, Level::Hard, &mut Dice::new(seed)).unwrap()).collect()
    };
    assert_eq!(shots(&losing), shots(&level));
    assert_ne!(shots(&leading), shots(&level));
}

#[test]
fn it_only_thinks_for_the_seat_that_is_to_shoot() {
    let game = Contest { seating: Seating::Two, ..Contest::alone(Rules::default(), Level::Max, 30) }.start();
    assert_eq!([0, 1].map(|seat| game.think(seat, Level::Max, &mut Dice::new(0)).is_some()), [true, false]);
}

#[test]
fn its_misses_are_legal_near_things() {
    for (game, rules) in games() {
        for (cloth, table) in PLACES {
            let (rules, game) = (played_on(rules, cloth, table, false), format!("{game} on {cloth:?}"));
            let tally = Contest::alone(rules, Level::Easy, 10 * rules.game.points_per_score()).play(0..5);
            assert!(tally.misses > 100 && tally.illegal_misses == 0, "{game}: {tally:?}");
            assert!(tally.one_touch_short * 10 > tally.misses * 8, "{game}: {tally:?}");
            assert!(quantile(&tally.gaps_mm, 0.5) < 65.5, "{game}: {tally:?}");
        }
    }
}

#[test]
fn its_misses_stay_legal_and_seldom_score_under_cue_error() {
    let tally = Contest::alone(four_ball(|rules| rules.cue_error = true), Level::Easy, 100).play(0..10);
    assert!(tally.misses > 200 && tally.illegal_misses * 50 < tally.misses, "{tally:?}");
    assert!(tally.flukes * 50 < tally.misses, "{tally:?}");
}

#[test]
fn a_paced_level_scores_by_routes_that_players_know() {
    for rules in [Discipline::FourBall, Discipline::ThreeCushion].map(Rules::of) {
        let tally = Contest::alone(rules, Level::Normal, 20 * rules.game.points_per_score()).play(0..8);
        let tries = tally.shots - tally.misses;
        assert!(tally.known_tries * 100 >= tries * 96 && tally.bank_tries * 4 < tries, "{tally:?}");
    }
}
