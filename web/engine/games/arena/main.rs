//! The arena in the page: a room's mirror, and the fight as it will stand a moment later.

use carom_shared::arena::{Fight, Rules};
use carom_web::{Answer, Mirrors, Module, read, read_state, write};

carom_web::export!(Arena);

#[derive(Default)]
struct Arena(Mirrors<Fight>);

impl Module for Arena {
    fn call(&mut self, words: &[&str]) -> Answer {
        match *words {
            ["predict", fight, room_ms] => {
                write(&read_state::<Fight>(fight)?.predict(read::<f64>(room_ms)? as u64))
            }
            // When the setup's blow lands and its cycle ends. Null if it cannot be equipped.
            ["attack-ms", rules, setup] => {
                let timing = read_state::<Rules>(rules)?.timing(&read(setup)?).ok();
                write(&timing.map(|timing| [timing.hit_ms, timing.cycle_ms]))
            }
            _ => self.0.call(words),
        }
    }
}
