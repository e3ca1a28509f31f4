//! The coach's words for a shot: its thickness, its tip and its route.

use carom_lab::trials::Problem;
use carom_shared::Dice;
use carom_shared::carom::coach::{self, Change, Hand, RouteName, Tip};
use carom_shared::carom::{Ball, Discipline, Layout, Rules, Shot, Stroke, Table, Terms, Touch, ai};

fn level(aim_mdeg: i64, power_permille: i64, side_pct: i64, top_pct: i64) -> Shot {
    Shot::new(aim_mdeg, power_permille, side_pct, top_pct, Stroke::Normal).unwrap()
}

fn layout(places: &[(Ball, [f64; 2])]) -> Layout {
    Layout::new(Table::Medium, places.iter().copied().collect()).unwrap()
}

fn touches(terms: Terms, layout: &Layout, shot: Shot) -> Vec<Touch> {
    let run = terms.play(layout, shot);
    let contacts =
        &run.contacts()[..terms.scoring_contact(&run).map_or(run.contacts().len(), |last| last + 1)];
    contacts.iter().filter(|contact| contact.ball == terms.cue_ball).map(|contact| contact.with).collect()
}

#[test]
fn routes_have_the_names_in_the_table_and_keep_them_in_a_mirror() {
    let mut seen = Vec::new();
    for case in include_str!("routes.txt").lines().filter(|line| !line.starts_with('#') && !line.is_empty()) {
        let [name, balls, shot, way] = case.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let numbers = |text: &str| text.split([' ', ',']).flat_map(str::parse).collect::<Vec<i64>>();
        let (balls, shot) = (numbers(balls), numbers(shot));
        let game = if balls.len() == 8 { Discipline::FourBall } else { Discipline::ThreeCushion };
        let terms = Terms::new(&Rules::of(game), Ball::White, 3, false);
        for (flips_x, flips_y) in [(false, false), (true, false), (false, true), (true, true)] {
            let flip = |at: i64, size: i64, flips: bool| if flips { size - at } else { at };
            let places = balls
                .chunks(2)
                .map(|at| [flip(at[0], 2540, flips_x) as f64, flip(at[1], 1270, flips_y) as f64]);
            let layout = layout(&Ball::ALL.into_iter().zip(places).collect::<Vec<_>>());
            let aim_mdeg = flip(flip(shot[0], 180_000, flips_x), 0, flips_y);
            let shot = level(aim_mdeg, shot[1], flip(shot[2], 0, flips_x != flips_y), shot[3]);
            if !flips_x && !flips_y {
                let words = touches(terms, &layout, shot).into_iter().map(|it| serde_json::json!(it));
                let words: Vec<_> = words.map(|it| it.as_str().unwrap().to_owned()).collect();
                assert_eq!(words.join(" "), way, "{case}");
            }
            let found = RouteName::of(terms, &terms.play(&layout, shot));
            assert_eq!(found.to_string(), name, "{case}, mirrored {flips_x} {flips_y}");
            seen.push(found);
        }
    }
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), 13, "every name needs a case: {seen:?}");
}

#[test]
fn thickness_is_counted_in_eighths_from_the_shooters_side() {
    let line = layout(&[
        (Ball::White, [500.0, 600.0]),
        (Ball::Red1, [1500.0, 600.0]),
        (Ball::Yellow, [1900.0, 690.0]),
    ]);
    let seen =
        |aim_mdeg| coach::thickness(&line, Ball::White, aim_mdeg).map(|it| (it.ball, it.eighths, it.side));
    // Half a ball is 32.75 mm in 1,000, which is 1.877 degrees.
    assert_eq!(seen(0), Some((Ball::Red1, 8, None)));
    assert_eq!(seen(1877), Some((Ball::Red1, 4, Some(Hand::Left))));
    assert_eq!(seen(360_000 - 2816), Some((Ball::Red1, 2, Some(Hand::Right))));
    assert_eq!(seen(3700), Some((Ball::Red1, 0, Some(Hand::Left))));
    assert_eq!(seen(3800), Some((Ball::Yellow, 8, None)));
    assert_eq!([seen(180_000), seen(350_000)], [None, None]);
    let half = coach::thickness(&line, Ball::White, 1877).unwrap();
    assert!((half.offset + 0.5).abs() < 0.001, "{half:?}");
    assert_eq!([half.english(), half.korean()], ["4/8 of the red, on its left", "빨간 공 왼쪽 4/8 두께"]);
}

#[test]
fn thickness_names_the_ball_that_the_physics_reaches_first() {
    let mut hits = 0;
    for Problem { layout, terms, .. } in (0..300).map(|seed| Problem::new(&Rules::default(), seed)) {
        let scoring = ai::first_found(&layout, terms, &mut Dice::new(0)).unwrap();
        for aim_mdeg in [0, 1000, 3000].map(|turn_mdeg| scoring.aim_mdeg() + turn_mdeg) {
            let first = touches(terms, &layout, level(aim_mdeg, 600, 0, 0))[0];
            let seen = coach::thickness(&layout, Ball::White, aim_mdeg).map(|it| Touch::Ball(it.ball));
            assert_eq!(seen, Some(first).filter(|it| matches!(it, Touch::Ball(_))), "{layout:?} {aim_mdeg}");
            hits += u32::from(seen.is_some());
        }
    }
    assert!((200..800).contains(&hits), "{hits}");
}

#[test]
fn the_tip_is_read_like_a_clock() {
    for (side_pct, top_pct, english, korean) in [
        (10, -10, "centre", "중앙 당점"),
        (0, 100, "3 tips at 12 o'clock", "12시 방향 3팁"),
        (33, 58, "2 tips at 1 o'clock", "1시 방향 2팁"),
        (0, -30, "1 tip at 6 o'clock", "6시 방향 1팁"),
        (-60, -35, "2 tips at 8 o'clock", "8시 방향 2팁"),
    ] {
        let tip = Tip::of(level(0, 500, side_pct, top_pct));
        assert_eq!([tip.english(), tip.korean()], [english, korean]);
    }
}

#[test]
fn a_change_is_put_in_a_players_words() {
    for (change, english, korean) in [
        (Change::Thinner { eighths: 1.0 }, "one eighth thinner", "1/8 더 얇게"),
        (Change::Thicker { eighths: 0.5 }, "half an eighth thicker", "1/16 더 두껍게"),
        (Change::Thicker { eighths: 1.25 }, "1.25 eighths thicker", "5/32 더 두껍게"),
        (Change::AimLeft { deg: 0.3 }, "aim 0.3° further left", "0.3° 더 왼쪽으로 조준"),
        (Change::MorePower { pct: 6.0 }, "more power (+6 %)", "더 세게 (+6 %)"),
        (Change::Lower { tips: 0.5 }, "strike half a tip lower", "당점을 0.5팁 더 아래로"),
    ] {
        assert_eq!([change.english(), change.korean()], [english, korean]);
    }
}
