//! The arena in the page: a room's mirror, and the fight as it will stand a moment later.

use carom_shared::arena::{Fight, Rules};
use carom_web::{read, read_state, write};
use wasm_bindgen::prelude::*;

carom_web::export_mirror!(Fight);

/// Gives the fight, as JSON, as it will stand at room time `room_ms` if no event comes first.
#[wasm_bindgen]
pub fn predict(fight: &str, room_ms: f64) -> Result<String, JsError> {
    Ok(write(&read_state::<Fight>(fight)?.predict(room_ms as u64)))
}

/// Gives the milliseconds until the setup's blow lands and until its cycle ends, or nothing if the setup
/// cannot be equipped.
#[wasm_bindgen(js_name = attackMs)]
pub fn attack_ms(rules: &str, setup: &str) -> Result<Option<Vec<f64>>, JsError> {
    let timing = read_state::<Rules>(rules)?.timing(&read(setup)?).ok();
    Ok(timing.map(|timing| vec![timing.hit_ms as f64, timing.cycle_ms as f64]))
}
