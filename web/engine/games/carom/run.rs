//! One shot, played for drawing.

use carom_shared::carom::{Ball, Match, Shot, Terms, physics};
use carom_shared::protocol::Known;
use carom_web::facts::ShotFacts;
use carom_web::{read, read_state, write};
use wasm_bindgen::prelude::*;

/// A shot that has been simulated, from which the page reads each frame and the verdict.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Run {
    run: physics::Run,
    terms: Terms,
}

#[wasm_bindgen]
impl Run {
    /// Plays a shot as the match's next one, without changing the match. Fails if the match is over.
    #[wasm_bindgen(constructor)]
    pub fn new(game: &str, shot: &str) -> Result<Run, JsError> {
        let game: Match = read_state(game)?;
        let terms = game.terms().ok_or_else(|| JsError::new("the match is over"))?;
        Ok(Self { run: terms.play(&game.position.layout, read(shot)?), terms })
    }

    /// Gives the shot's [`ShotFacts`], as JSON.
    pub fn facts(&self) -> String {
        write(&ShotFacts {
            verdict: self.terms.judge(&self.run),
            contacts: self.run.contacts().to_vec(),
            scoring_contact: self.terms.scoring_contact(&self.run),
            duration_s: self.run.duration_s(),
            travel_mm: self.run.travel_mm(self.terms.cue_ball),
        })
    }

    /// Gives five numbers for each time: x and y in mm, then the spin about x, y and z in rad/s. `ball`
    /// counts white, yellow, `red1` and `red2` from 0. The list is empty if that ball is not on the table.
    pub fn states(&self, ball: usize, times_s: &[f64]) -> Vec<f64> {
        let states = times_s.iter().filter_map(|t_s| self.run.state_at(*Ball::ALL.get(ball)?, *t_s));
        states.flat_map(|state| state.at_mm.into_iter().chain(state.spin_radps)).collect()
    }
}

/// Gives the legal shot that is closest to these steps, as JSON.
#[wasm_bindgen(js_name = nearestShot)]
pub fn nearest_shot(
    aim_mdeg: i32,
    power_permille: i32,
    side_pct: i32,
    top_pct: i32,
    stroke: &str,
) -> Result<String, JsError> {
    let Known(stroke) = read(stroke)?;
    let [aim_mdeg, power_permille, side_pct, top_pct] =
        [aim_mdeg, power_permille, side_pct, top_pct].map(i64::from);
    Ok(write(&Shot::nearest(aim_mdeg, power_permille, side_pct, top_pct, stroke)))
}
