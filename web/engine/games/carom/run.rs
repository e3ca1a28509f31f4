//! One shot, as a match's next, for drawing. It is played afresh for each question, which takes microseconds.

use carom_shared::carom::{Ball, Match, Shot};
use carom_web::facts::ShotFacts;
use carom_web::{Answer, write};

pub(crate) fn facts(game: &Match, shot: Shot) -> Answer {
    let terms = game.terms().ok_or("the match is over")?;
    let run = terms.play(&game.position.layout, shot);
    write(&ShotFacts {
        verdict: terms.judge(&run),
        contacts: run.contacts().to_vec(),
        scoring_contact: terms.scoring_contact(&run),
        duration_s: run.duration_s(),
        travel_mm: run.travel_mm(terms.cue_ball),
    })
}

/// Five numbers for each time: x and y in mm, then the spin about x, y and z in rad/s. There are none if the
/// ball is not on the table. They are the bytes of a `Float64Array`, since a path has thousands.
pub(crate) fn states(game: &Match, shot: Shot, ball: Ball, times_s: &[f64]) -> Answer {
    let run = game.terms().ok_or("the match is over")?.play(&game.position.layout, shot);
    let mut bytes = Vec::new();
    for state in times_s.iter().filter_map(|t_s| run.state_at(ball, *t_s)) {
        state
            .at_mm
            .iter()
            .chain(&state.spin_radps)
            .for_each(|number| bytes.extend_from_slice(&number.to_le_bytes()));
    }
    Ok(bytes)
}
