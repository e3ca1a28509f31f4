//! The figures that the model is fitted to, on the medium table.

use carom_shared::carom::Ball::{Red1, Red2, White, Yellow};
use carom_shared::carom::Cushion::{Far, Left, Right};
use carom_shared::carom::physics::Run;
use carom_shared::carom::{Shot, Stroke, Touch};

use crate::setup::{
    RADIUS_MM, assert_near, assert_within, heading_deg, length, play, shot, stroked, touches,
};

const SPOT_MM: [f64; 2] = [635.0, 635.0];
const AT_FAR_RED_DEG: f64 = 7.181;

fn lone(shot: Shot) -> Run {
    play(&[(White, SPOT_MM)], shot)
}

#[test]
fn a_lone_ball_travels_its_distance() {
    for (power_pct, travel_m) in [(20.0, 1.6), (30.0, 3.2), (45.0, 6.3), (60.0, 9.3), (100.0, 14.9)] {
        let travel_mm = lone(shot(0.0, power_pct, 0.0, 0.0)).travel_mm(White);
        assert_near(travel_mm / 1000.0, travel_m, 0.05 * travel_m);
    }
}

/// The speed into the far cushion from 100 mm away, and the share of it that is kept.
fn straight_rebound(power_pct: f64) -> (f64, f64) {
    let run = play(&[(White, [2540.0 - RADIUS_MM - 100.0, 635.0])], shot(0.0, power_pct, 0.0, 0.0));
    let contact = run.contacts()[0];
    (length(contact.v_in), length(contact.v_out) / length(contact.v_in))
}

#[test]
fn a_cushion_returns_less_of_a_hard_shot() {
    for power_pct in [3.0, 10.0, 20.0] {
        let (speed_mps, kept) = straight_rebound(power_pct);
        assert!(speed_mps < 0.5);
        assert_within(kept, 0.87, 0.90);
    }
    assert_within(straight_rebound(100.0).1, 0.73, 0.76);
}

/// From the normal, after a shot at 45 degrees.
fn rebound_deg(power_pct: f64, side: f64, top: f64) -> f64 {
    let contact = lone(shot(45.0, power_pct, side, top)).contacts()[0];
    assert_eq!(contact.with, Touch::Cushion(Left));
    90.0 + heading_deg(contact.v_out)
}

#[test]
fn a_centre_hit_rebounds_a_little_short() {
    assert_within(rebound_deg(30.0, 0.0, 0.0), 42.0, 44.0);
}

#[test]
fn running_side_widens_the_rebound() {
    assert_within(rebound_deg(30.0, 0.6, 0.0), 46.0, 48.0);
    for power_pct in [50.0, 65.0, 80.0] {
        assert_within(rebound_deg(power_pct, 0.6, 0.0), 50.5, 52.5);
    }
}

#[test]
fn reverse_side_narrows_the_rebound() {
    for power_pct in [50.0, 65.0, 80.0] {
        assert_within(rebound_deg(power_pct, -0.6, 0.0), 39.5, 41.5);
    }
    assert_within(rebound_deg(30.0, -0.6, 0.0), 40.0, 41.0);
}

#[test]
fn follow_and_draw_move_the_rebound_a_little() {
    for top in [0.6, -0.6] {
        assert_near(rebound_deg(60.0, 0.0, top), rebound_deg(60.0, 0.0, 0.0), 2.0);
    }
}

#[test]
fn draw_lasts_to_the_red_only_on_a_firm_shot() {
    let speed_after_mps = |power_pct| {
        let run = play(&[(White, SPOT_MM), (Red1, [1270.0, 635.0])], shot(0.0, power_pct, 0.0, -0.6));
        run.state_at(White, run.contacts()[0].t_s + 0.5).unwrap().v_mps[0]
    };
    assert!(speed_after_mps(60.0) < -0.02);
    assert!(speed_after_mps(30.0) > 0.02);
}

#[test]
fn a_half_ball_hit_parts_the_balls_and_spin_then_bends_white() {
    let bend_to_aim_deg = |top| {
        let run = play(&[(White, SPOT_MM), (Red1, [1270.0, 667.75])], shot(0.0, 60.0, 0.0, top));
        let contact = run.contacts()[0];
        assert_within(heading_deg(contact.with_v_out.unwrap()), 28.0, 30.0);
        assert_within(-heading_deg(contact.v_out), 57.0, 59.0);
        heading_deg(run.state_at(White, contact.t_s + 0.3).unwrap().v_mps) - heading_deg(contact.v_out)
    };
    assert!(bend_to_aim_deg(0.6) > 10.0);
    assert!(bend_to_aim_deg(-0.6) < -10.0);
}

fn opening(right_deg: f64, power_pct: f64, top: f64, stroke: Stroke) -> Vec<Touch> {
    let balls_mm =
        [(White, [635.0, 475.0]), (Yellow, [2222.5, 635.0]), (Red1, SPOT_MM), (Red2, [1905.0, 635.0])];
    touches(&play(&balls_mm, stroked(AT_FAR_RED_DEG - right_deg, power_pct, 0.0, top, stroke)), White)
}

fn scores(touches: &[Touch]) -> bool {
    touches.first() == Some(&Touch::Ball(Red2)) && touches.contains(&Touch::Ball(Red1))
}

#[test]
fn a_full_hit_on_the_opening_does_not_score() {
    let touches = opening(0.0, 45.0, 0.0, Stroke::Normal);
    assert!(touches.contains(&Touch::Cushion(Far)) && !touches.contains(&Touch::Ball(Red1)), "{touches:?}");
}

#[test]
fn the_opening_scores_off_two_cushions_with_follow() {
    let path = [Touch::Ball(Red2), Touch::Cushion(Far), Touch::Cushion(Right), Touch::Ball(Red1)];
    for right_deg in [1.55, 1.6, 1.7, 1.8, 1.9, 1.95] {
        for top in [0.5, 0.6] {
            for stroke in [Stroke::Normal, Stroke::Push] {
                let touches = opening(right_deg, 45.0, top, stroke);
                assert!(touches.starts_with(&path), "{right_deg} {top} {stroke:?}: {touches:?}");
            }
        }
    }
}

#[test]
fn a_centre_hit_on_the_opening_needs_more_power() {
    assert!(!scores(&opening(1.7, 45.0, 0.0, Stroke::Normal)));
    for power_pct in [50.0, 55.0, 60.0] {
        assert!(scores(&opening(1.7, power_pct, 0.0, Stroke::Normal)), "{power_pct}");
    }
}
