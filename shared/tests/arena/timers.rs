//! Cooldowns, durations, respawns, speeds, and the fight's clock.

use carom_shared::Dice;
use carom_shared::game::{Game, Notice};
use serde_json::json;

use crate::driver::{Driver, MOBS, attack, cast, walk};

#[test]
fn a_cooldown_starts_at_the_cast_and_changes_with_the_level() {
    for (by_level, level, cooldown_ms) in [(-500, 1, 3000), (-500, 3, 2000), (250, 5, 4000), (-500, 10, 0)] {
        let files = [
            ("d_skilla", &*format!("Name,CoolTime,CoolTimeByLevel\ns,3000,{by_level}")),
            ("d_skillb", "Name,Duration,StunTime,BlockTime\ns,5,0,0"),
        ];
        let mut driver = Driver::quiet_with(&files, json!({ "skill_level": level }), json!({}));
        driver.send(70, cast(0)).unwrap();
        assert_eq!(driver.send(70, cast(0)).err().and_then(|no| no.retry_after_ms).unwrap_or(0), cooldown_ms);
        driver.send(70 + cooldown_ms, cast(0)).unwrap();
    }
}

#[test]
fn durations_are_seconds() {
    let mut driver = Driver::quiet(&[]);
    for (skill, duration_ms) in [(1, 3_000), (2, 5_000), (3, 15_000), (4, 60_000)] {
        driver.send(0, cast(skill)).unwrap();
        assert_eq!(driver.hero(0)["skills"][skill as usize]["lasts_until_ms"], duration_ms);
    }
    driver.send(4_000, walk(14_000, 7_000)).unwrap();
    assert_eq!([5_000, 5_001].map(|ms| driver.hero(ms)["motion"].take()), ["05_run", "04_walk"]);
}

#[test]
fn a_regen_time_of_4_means_3_to_5_seconds_and_nothing_foretells_which() {
    let files = [("e_mobb", &*format!("{MOBS}\nx,100,1,1,10,0,0,0")), ("b_stageb", "Name,regenTime\nx,4")];
    let mut before_the_fall = Vec::new();
    let waits_ms = (0..100).map(|seed| {
        let mut driver = Driver { dice: Dice::new(seed), ..Driver::quiet(&files) };
        driver.send(0, json!({ "type": "attack", "target": 1 })).unwrap();
        driver.send(449, json!({ "type": "stop" })).unwrap();
        before_the_fall.push((driver.fight.clone(), driver.events.clone()));
        let returns_ms = driver.mob(450)["life"]["at_ms"].as_u64().unwrap();
        assert_eq!([returns_ms - 1, returns_ms].map(|ms| driver.mob(ms)["hit_points"].take()), [0, 10]);
        returns_ms - 450
    });
    let waits_ms: Vec<u64> = waits_ms.collect();
    assert!((3000..3200).contains(waits_ms.iter().min().unwrap()));
    assert!((4800..=5000).contains(waits_ms.iter().max().unwrap()));
    before_the_fall.dedup();
    assert_eq!(before_the_fall.len(), 1, "what clients hold does not depend on the server's dice");
}

#[test]
fn twice_the_base_speed_is_twice_as_fast_and_from_300_a_player_runs() {
    // The samples' passive skill adds 20, and their charms 0 and 3 add 20 and 80.
    for (speed, charm, mm_per_s, motion) in [
        (180, None, 4000, "04_walk"),
        (380, None, 8000, "05_run"),
        (259, Some(0), 5980, "04_walk"),
        (200, Some(3), 6000, "05_run"),
    ] {
        let files = [("a_pc", &*format!("Name,MovingSpeed,AtkSpeedRate\np,{speed},0"))];
        let mut driver = Driver::quiet_with(&files, json!({}), json!({ "charm": charm }));
        driver.send(0, walk(14_000, 7_000)).unwrap();
        let hero = driver.hero(1000);
        assert_eq!(
            (&hero["spot"]["x_um"], &hero["motion"]),
            (&json!((6000 + mm_per_s) * 1000), &json!(motion))
        );
    }
    for (speed, mm_per_s) in [(100, 2000), (200, 4000)] {
        let mut driver = Driver::quiet(&[("e_moba", &format!("Name,MovingSpeed\nx,{speed}"))]);
        let spot = driver.mob(1000)["spot"].take();
        let [x_mm, y_mm] = ["x_um", "y_um"].map(|axis| spot[axis].as_i64().unwrap() / 1000);
        assert!((((x_mm - 1500).pow(2) + (y_mm - 1800).pow(2)).isqrt() - mm_per_s).abs() <= 3);
    }
}

#[test]
fn motion_speed_affects_drawing_only() {
    let [sample, fast] =
        [&[][..], &[("e_play_speed", "Actor,Motion,Speed\nknight,02_attack,2000")]].map(|files| {
            let mut driver = Driver::quiet(files);
            driver.send(0, attack()).unwrap();
            (driver.hero(5000)["animation_us"].take(), driver.events)
        });
    assert_eq!([sample.0, fast.0], [5000 * 600, 5000 * 2000]);
    assert_eq!(sample.1, fast.1);
}

#[test]
fn an_absence_or_an_outage_stops_the_clock() {
    let mut driver = Driver::quiet(&[]);
    driver.wait_until(1000);
    driver.fight.notice(1200, Notice::Held);
    assert_eq!(driver.fight.deadline_ms(), None);
    assert!(driver.send(50_000, attack()).is_err());
    driver.fight.notice(60_000, Notice::Released);
    assert_eq!(driver.stage(61_000)["now_ms"], 2000);
    driver.fight.notice(90_000, Notice::Reloaded);
    assert_eq!(driver.stage(90_010)["now_ms"], 2010);
    assert_eq!(driver.stage(400_000)["ending"], "timed-out");
    assert_eq!((driver.fight.deadline_ms(), driver.fight.outcome().winner), (None, None));
}

#[test]
fn a_command_outside_the_rules_is_refused() {
    let aim = |target: u8| json!({ "type": "attack", "target": target });
    let codes = [walk(14_001, 0), aim(99), cast(6), aim(0), cast(5)]
        .map(|command| Driver::quiet(&[]).send(0, command).unwrap_err().code.to_string());
    assert_eq!(codes, ["out-of-range", "out-of-range", "out-of-range", "not-allowed", "not-allowed"]);
}
