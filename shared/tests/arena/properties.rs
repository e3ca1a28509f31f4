//! What holds in any fight.

use carom_shared::Dice;
use carom_shared::arena::Fight;
use carom_shared::game::{Check, Game, Moment};
use carom_shared::protocol::Encoding;
use carom_shared::room::{Level, Seating};
use serde_json::{from_value, json};

use crate::driver::{Driver, attack, cast, walk};

#[test]
fn random_play_checks_survives_a_snapshot_and_is_as_predicted() {
    for seed in 0..10 {
        let (mut driver, mut dice) = (Driver::of_samples(Seating::Four, seed), Dice::new(seed));
        while !driver.fight.is_over() && driver.now_ms < 30_000 {
            let at_ms = driver.now_ms + u64::from(dice.below(700));
            let due_ms = driver.fight.deadline_ms().unwrap();
            let predicted = json!(driver.fight.predict(at_ms))["stage"].take();
            let stage = driver.stage(at_ms);
            assert!(due_ms <= at_ms || stage == predicted);
            let commands = [attack(), walk(dice.below(15_000), dice.below(12_000)), cast(dice.below(7))];
            driver.send_for(dice.below(4) as u8, commands[dice.below(3) as usize].clone()).ok();
            let stored = Encoding::MessagePack.encode(&driver.fight);
            assert_eq!(Encoding::MessagePack.decode::<Fight>(&stored).unwrap(), driver.fight);
        }
    }
}

#[test]
fn bots_beat_the_samples_at_every_seating() {
    for (seating, seed) in Seating::ALL.iter().zip(0..) {
        let mut driver = Driver::of_samples(*seating, seed);
        while !driver.fight.is_over() {
            for seat in seating.seats() {
                if let Some(command) = driver.fight.think(seat, Level::default(), &mut driver.dice) {
                    driver.send_for(seat, json!(command)).unwrap();
                }
            }
            driver.wait_until(driver.now_ms + 250);
        }
        assert!(driver.fight.outcome().winner.is_some(), "{seating}: {:?}", driver.events.last());
    }
}

#[test]
fn a_forged_event_is_caught() {
    let fight = Driver::quiet(&[]).fight;
    let honest = json!(fight.wake(Moment { now_ms: 1000, random_bits: 0 })[0]);
    let forgeries = json!({
        "fight_ms": 999, "respawn_shifts_ms": [0], "damage_dealt": [5], "ending": "won", "digest": "0".repeat(16),
    });
    for (field, value) in forgeries.as_object().unwrap() {
        let mut event = honest.clone();
        event["stamp"][field] = value.clone();
        assert!(matches!(fight.check(1000, &from_value(event).unwrap()), Check::Differs(_)), "{field}");
    }
}
