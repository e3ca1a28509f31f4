//! A snapshot that no fight can reach is refused, and any that a fight can reach is read.

use carom_shared::arena::Fight;
use carom_shared::room::Seating;
use serde_json::{from_value, json};

use crate::driver::{Driver, MOBS, attack, cast};

#[test]
fn a_stage_that_would_overflow_or_never_end_is_refused() {
    let sound = json!(Driver::of_samples(Seating::Four, 0).fight);
    assert!(from_value::<Fight>(sound.clone()).is_ok());
    let hero = &sound["stage"]["actors"][0];
    let swing =
        json!({ "target": 4, "started_ms": 0, "lands_ms": 0, "frees_ms": i64::MAX, "blow": "coming" });
    for (path, value, cause) in [
        ("now_ms", json!(i64::MAX), "clock"),
        ("now_ms", json!(-1), "clock"),
        ("ends_ms", json!(300_001), "clock"),
        ("actors", json!(vec![hero; 12]), "at most 11"),
        ("actors/0/skills", json!(vec![&hero["skills"][0]; 65]), "actor 0"),
        ("actors/0/skills/0/cooldown_ms", json!(i64::MAX), "actor 0"),
        ("actors/0/skills/0/ready_ms", json!(i64::MAX), "actor 0"),
        ("actors/0/life", json!({ "type": "fallen", "at_ms": 0 }), "actor 0"),
        ("actors/0/life", json!({ "type": "returning", "at_ms": i64::MIN }), "actor 0"),
        ("actors/0/aim", json!({ "type": "move", "to": { "x_um": i32::MIN, "y_um": 0 } }), "actor 0"),
        ("actors/0/swing", swing, "actor 0"),
        ("actors/0/stunned_until_ms", json!(i64::MIN), "actor 0"),
        ("actors/0/damage_dealt", json!(i64::MAX), "actor 0"),
        ("actors/4/life", json!({ "type": "fallen", "at_ms": i64::MAX }), "actor 4"),
        ("actors/4/spot/x_um", json!(i32::MIN), "actor 4"),
        ("actors/4/home/y_um", json!(i32::MAX), "actor 4"),
        ("actors/4/hit_points", json!(i64::MIN), "actor 4"),
        ("actors/4/animation_us", json!(i64::MAX), "actor 4"),
        ("actors/4/motion_speeds/0", json!(1_u64 << 49), "actor 4"),
    ] {
        let mut damaged = sound.clone();
        *damaged.pointer_mut(&format!("/stage/{path}")).unwrap() = value;
        let error = from_value::<Fight>(damaged).expect_err(path).to_string();
        assert!(error.contains(cause), "{path}: {error}");
    }
}

#[test]
fn a_fight_on_sheets_at_their_limits_is_read_back() {
    let rows = |cells: &str| String::from_iter((0..64).map(|index| format!("\ns{index},{cells}")));
    let files = [
        ("c_item", "Name,Grade,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Reach\na,1,3600000,1,3599999,20000"),
        ("e_mobb", &format!("{MOBS}\nx,1,3600000,3600000,1000000,1000000,20000,3600")),
        ("d_skilla", &format!("Name,CoolTime,CoolTimeByLevel{}", rows("3600000,3600000"))),
        (
            "d_skillb",
            &format!(
                "Name,Duration,StunTime,BlockTime,AtkSpeedRate,Damage,Reach{}",
                rows("3600,3600,3600,-100,500000,20000")
            ),
        ),
        ("b_stageb", "Name,regenTime\nx,0"),
        ("e_play_speed", "Actor,Motion,Speed\nknight,02_attack,10000"),
    ];
    let mut driver = Driver::quiet_with(&files, json!({ "kills": 50, "skill_level": 10 }), json!({}));
    for (at_ms, command) in [(1, cast(0)), (1, cast(63)), (2, attack())] {
        driver.send(at_ms, command).unwrap();
        for fight in [driver.fight.clone(), driver.fight.predict(5_000)] {
            assert_eq!(from_value::<Fight>(json!(fight)).unwrap(), fight);
        }
    }
}
