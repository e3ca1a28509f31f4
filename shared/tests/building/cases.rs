use carom_shared::Dice;
use carom_shared::building::{Blueprint, Hold, Kind, Piece, Rock, Site, SiteError, Verdict};

use crate::{piece, settled, stack};

fn verdicts(rocks: &[Rock], pieces: &[Piece]) -> Vec<Verdict> {
    let mut blueprint = Blueprint::default();
    (blueprint.rocks, blueprint.pieces) = (rocks.to_vec(), pieces.to_vec());
    blueprint.verdicts().unwrap()
}

/// To two places. The support of a piece that fell is in brackets.
fn supports_text(verdicts: &[Verdict]) -> String {
    let text =
        |v: &Verdict| if v.stands { format!("{:.2}", v.support) } else { format!("({:.2})", v.support) };
    verdicts.iter().map(text).collect::<Vec<_>>().join(" ")
}

fn floor_on(corners: &[[f64; 2]]) -> Vec<Piece> {
    let poles = corners.iter().map(|[x, z]| piece("wood-pole-2", [*x, 1.0, *z]));
    poles.chain([piece("wood-floor", [0.0, 2.0, 0.0])]).collect()
}

#[test]
fn each_case_gives_its_supports() {
    let beams = (0..5).map(|index| piece("wood-beam-2", [1.0 + 2.0 * f64::from(index), 2.0, 0.0]));
    let pillar = piece("stone-pillar", [0.0, 1.0, 0.0]);
    let on_pole = |kind, at, yaw| vec![stack(1)[0], Piece::new(piece(kind, at).kind, at, yaw)];
    for (pieces, supports) in [
        (stack(9), "100.00 73.75 54.39 40.11 29.58 21.82 16.09 11.87 (8.75)"),
        (stack(1).into_iter().chain(beams).collect(), "100.00 69.72 40.44 23.45 13.60 (7.89)"),
        (floor_on(&[[1.0, 1.0]]), "100.00 63.36"),
        (
            floor_on(&[[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]),
            "100.00 100.00 100.00 100.00 77.10",
        ),
        // Neighbouring corners are only 90 degrees apart.
        (floor_on(&[[1.0, 1.0], [1.0, -1.0]]), "100.00 100.00 63.36"),
        (vec![pillar, piece("stone-block", [1.0, 1.5, 0.0])], "1000.00 (0.00)"),
        (vec![pillar, piece("stone-block", [0.0, 2.5, 0.0])], "1000.00 800.00"),
        (
            vec![piece("wood-pole-2", [0.0, 1.05, 0.0]), piece("wood-pole-2", [5.0, 1.06, 0.0])],
            "100.00 (0.00)",
        ),
        // u = 0.707 and d = 2.336. Turned half round, the beam's low end is away from the pole.
        (on_pole("wood-beam-45", [1.0, 3.0, 0.0], 0.0), "100.00 67.48"),
        (on_pole("thatch-roof-45", [0.0, 3.0, -1.0], 90.0), "100.00 67.48"),
        (on_pole("wood-beam-45", [1.0, 3.0, 0.0], 180.0), "100.00 (0.00)"),
    ] {
        assert_eq!(supports_text(&verdicts(&[], &pieces)), supports, "{pieces:?}");
    }
}

#[test]
fn a_hardwood_beam_is_2_336_from_its_pole() {
    let pieces = [piece("hardwood-pole-4", [0.0, 2.0, 0.0]), piece("hardwood-beam-2", [1.0, 4.0, 0.0])];
    let distance_m = (1.0 - verdicts(&[], &pieces)[1].support / 140.0) * 6.0;
    assert_eq!(format!("{distance_m:.3}"), "2.336");
}

#[test]
fn iron_in_rock_fills_a_wooden_floor() {
    let rock = Rock::new([-3.0, 0.0, -1.0], [-1.0, 4.0, 1.0]);
    let all =
        verdicts(&[rock], &[piece("iron-beam-2", [0.0, 3.0, 0.0]), piece("wood-floor", [2.0, 3.0, 0.0])]);
    assert_eq!(
        (supports_text(&all).as_str(), all[0].hold, all[1].hold),
        ("1500.00 100.00", Hold::Rock, Hold::Piece([0]))
    );
}

#[test]
fn the_ninth_pole_lifts_the_eighth_and_lasts_three_ticks() {
    let mut site = settled(&stack(8));
    let ninth = site.place(stack(9)[8]).unwrap();
    site.tick();
    assert_eq!(supports_text(&[7, ninth].map(|id| site.verdict(id).unwrap())), "58.00 42.77");
    site.tick();
    assert_eq!(supports_text(&[site.verdict(ninth).unwrap()]), "18.30");
    let [(id, verdict)] = site.tick().fallen[..] else { panic!("one pole falls") };
    assert_eq!((id, supports_text(&[verdict]).as_str()), (ninth, "(8.75)"));
}

#[test]
fn opposite_corners_hold_a_floor_together() {
    let all = verdicts(&[], &floor_on(&[[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]));
    assert_eq!((all[0].hold, all[3].hold), (Hold::Ground, Hold::Pair([0, 2])));
}

#[test]
fn a_collapse_spreads_until_nothing_hangs_in_the_air() {
    let mut site = settled(&stack(8));
    site.remove(1).unwrap();
    assert_eq!((site.settle().len(), site.pieces().len()), (6, 1));
}

#[test]
fn the_bridge_carries_six_floors() {
    let bridge: Blueprint =
        serde_json::from_str(include_str!("../../../examples/blueprints/bridge.json")).unwrap();
    let floors: Vec<_> = bridge.verdicts().unwrap().into_iter().skip(10).step_by(3).collect();
    assert_eq!(supports_text(&floors), "264.70 221.94 186.09 156.03 130.82 109.69 (91.98)");
}

#[test]
fn a_pile_and_an_inverted_rock_are_refused() {
    let mut site = Site::default();
    let placed: Result<Vec<_>, _> = (0..200).map(|_| site.place(stack(1)[0])).collect();
    assert_eq!((placed, site.pieces().len()), (Err(SiteError::Crowded), 129));
    let error = Site::new(&[Rock::new([1.0; 3], [0.0; 3])]).unwrap_err();
    assert_eq!(error.to_string(), "rocks[0]: its min is beyond its max");
}

#[test]
fn forecasts_come_true_and_supports_stay_in_range_wherever_the_site_lies() {
    let kinds: Vec<Kind> = Kind::all().collect();
    for seed in 0..10 {
        let (mut dice, mut site, mut moved) = (Dice::new(seed), Site::default(), Site::default());
        for _ in 0..120 {
            let (kind, [x, y, z]) =
                (kinds[dice.below(17) as usize], [6, 9, 4].map(|n| f64::from(dice.below(n))));
            let piece = Piece::new(kind, [x, y, z], f64::from(dice.below(4)) * 90.0);
            let Some(forecast) = site.forecast(piece) else { continue };
            let id = site.place(piece).unwrap();
            // A quarter turn of the whole site, and a shift across the cells of the index.
            moved.place(Piece::new(kind, [z - 37.3, y, 1001.7 - x], piece.yaw + 90.0)).unwrap();
            assert_eq!(site.settle().len(), moved.settle().len());
            assert_eq!(site.verdict(id).is_some(), forecast.stands);
        }
        for ((_, piece, support), (_, _, moved_support)) in site.pieces().zip(moved.pieces()) {
            let material = piece.kind.material();
            assert!(support > material.min_support && support <= material.max_support);
            assert!((support - moved_support).abs() < 1e-3, "seed {seed}: {support}, {moved_support}");
        }
    }
}
