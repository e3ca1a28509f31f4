//! When blows land, and when their actors are free.

use serde_json::json;

use crate::driver::{Driver, MOBS, attack, cast, walk};

#[test]
fn a_blow_lands_after_the_first_delay_and_roots_until_the_second_is_over() {
    let mut driver = Driver::quiet(&[]);
    driver.send(100, attack()).unwrap();
    driver.send(100, json!({ "type": "stop" })).unwrap();
    assert_eq!([549, 550].map(|ms| driver.hero(ms)["damage_dealt"].take()), [0, 10]);
    assert_eq!(driver.send(1499, walk(0, 0)).unwrap_err().code.as_str(), "rooted");
    driver.send(1500, walk(0, 0)).unwrap();
    assert_eq!(driver.hero(5000)["damage_dealt"], 10);
}

#[test]
fn rates_add_and_then_each_delay_is_shortened_and_rounded() {
    // The character's rate, the charm's three, a passive skill's; the blow and the cycle.
    for (character, charm, passive, times_ms) in [
        (0, "0,0,0", 0, [450, 1400]),
        (20, "0,0,0", 0, [360, 1120]),
        (5, "10,0,0", 5, [360, 1120]),
        (20, "0,50,25", 0, [180, 750]),
        (0, "15,0,0", 0, [383, 1191]),
        (60, "60,0,0", 0, [1, 2]),
        (0, "0,100,0", 0, [1, 951]),
    ] {
        let files = [
            ("a_pc", &*format!("Name,MovingSpeed,AtkSpeedRate\np,200,{character}")),
            ("c_charm", &format!("Name,AtkSpeedRate,DelayBeforeAtkRate,DelayAfterAtkRate\nc,{charm}")),
            (
                "d_skillb",
                &format!("Name,Duration,StunTime,BlockTime,Passive,AtkSpeedRate\ns,0,0,0,1,{passive}"),
            ),
        ];
        let mut driver = Driver::quiet_with(&files, json!({}), json!({ "charm": 0 }));
        driver.send(0, attack()).unwrap();
        let swing = driver.hero(0)["swing"].take();
        assert_eq!([&swing["lands_ms"], &swing["frees_ms"]], times_ms, "{character} {charm} {passive}");
    }
}

#[test]
fn timings_are_fixed_when_an_attack_starts() {
    let mut driver = Driver::quiet(&[]);
    driver.send(0, attack()).unwrap();
    driver.send(100, cast(3)).unwrap();
    assert_eq!([1399, 1400].map(|ms| driver.hero(ms)["swing"]["frees_ms"].take()), [1400, 1400 + 980]);
}

#[test]
fn sending_commands_faster_gains_nothing() {
    let dealt = [14_000, 1_400, 200, 7].map(|period_ms| {
        let mut driver = Driver::quiet(&[]);
        for at_ms in (0..14_000).step_by(period_ms) {
            driver.send(at_ms, json!({ "type": "stop" })).unwrap();
            driver.send(at_ms, attack()).unwrap();
            assert!(driver.send(at_ms, walk(0, 0)).is_err());
        }
        driver.hero(14_000)["damage_dealt"].take()
    });
    assert_eq!(dealt, [100; 4]);
}

#[test]
fn a_mobs_fractions_carry_over_so_a_long_fight_does_not_drift() {
    let mut driver = Driver::quiet(&[("e_mobb", &format!("{MOBS}\nx,200,1000,1001,9,0,20000,0"))]);
    assert_eq!(driver.mob(1)["swing"]["lands_ms"], 1 + 500);
    // 200 cycles of 1000.5 ms.
    assert_eq!(driver.mob(200_200)["swing"]["started_ms"], 1 + 200_100);
}

#[test]
fn a_boss_adds_its_speed_to_the_base_and_comes_after_the_mobs() {
    let files = [
        ("e_bossb", &*format!("{MOBS}\nb,100,1000,2000,20,1,20000,0")),
        ("e_mobb", &format!("{MOBS}\nx,100,1,1,10,0,0,0")),
    ];
    let mut driver = Driver::quiet_with(&files, json!({ "kills": 1 }), json!({}));
    driver.send(0, attack()).unwrap();
    driver.send(0, json!({ "type": "stop" })).unwrap();
    assert_eq!(driver.stage(449)["actors"][4]["life"]["type"], "absent");
    let swing = driver.stage(2450)["actors"][4]["swing"].take();
    assert_eq!([&swing["lands_ms"], &swing["frees_ms"]], [2450 + 500, 2450 + 1500]);
    driver.send(3000, json!({ "type": "attack", "target": 4 })).unwrap();
    assert_eq!([4849, 4850].map(|ms| driver.stage(ms)["ending"].take()), [json!(null), json!("won")]);
    assert_eq!(json!(driver.events.last())["stamp"]["fight_ms"], 4850);
}

#[test]
fn reach_is_checked_when_the_blow_lands() {
    let hit_points = [false, true].map(|steps_back| {
        let mut driver = Driver::quiet(&[("e_mobb", &format!("{MOBS}\nx,100,1000,9000,9,7,6000,0"))]);
        assert_eq!(driver.stage(1)["actors"][3]["swing"]["lands_ms"], 1001);
        if steps_back {
            driver.send(1, walk(6000, 11_000)).unwrap();
        }
        driver.hero(1001)["hit_points"].take()
    });
    assert_eq!(hit_points, [293, 300]);
}

#[test]
fn a_stun_cancels_a_blow_that_has_not_landed_and_no_other() {
    for (stun_at_ms, dealt) in [(449, 0), (451, 10)] {
        let mobs = format!("{MOBS}\nx,100,{},90000,999,0,20000,2", stun_at_ms - 1);
        let mut driver = Driver::quiet(&[("e_mobb", &mobs)]);
        driver.send(0, attack()).unwrap();
        assert_eq!(driver.send(1000, cast(0)).unwrap_err().retry_after_ms, Some(stun_at_ms + 1000));
        assert_eq!(driver.hero(stun_at_ms + 1999)["damage_dealt"], dealt);
        assert_eq!(driver.hero(stun_at_ms + 2000)["swing"]["started_ms"], stun_at_ms + 2000);
    }
}

#[test]
fn a_block_stops_blows_for_its_time() {
    // Three mobs strike at 1000, 2000, and so on.
    let mut driver = Driver::quiet(&[("e_mobb", &format!("{MOBS}\nx,100,999,1,9,1,20000,0"))]);
    driver.send(1000, cast(1)).unwrap();
    assert_eq!([1000, 3999, 4000].map(|ms| driver.hero(ms)["hit_points"].take()), [297, 297, 294]);
}
