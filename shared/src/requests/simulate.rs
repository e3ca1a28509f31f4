//! What a shot does.

use serde::{Serialize, Serializer};

use super::json::push_json;
use super::request::{Request, RequestError};
use crate::Digest;
use crate::carom::physics::{Contact, Run};
use crate::carom::{Foul, Places, Reason, Touch, WrittenShot};

#[derive(Serialize)]
struct Answer<'a> {
    scored: bool,
    foul: Option<Foul>,
    #[serde(skip_serializing_if = "Option::is_none")]
    played_into: Option<Touch>,
    reason: Option<Reason>,
    near_miss_mm: Option<f64>,
    contacts: &'a [Contact],
    rest_mm: Places,
    #[serde(serialize_with = "travel_by_ball")]
    travel_mm: &'a Run,
    duration_s: f64,
    digest: Digest,
    /// The shot after cue error, if that was applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<WrittenShot>,
}

#[derive(Serialize)]
struct BriefAnswer {
    scored: bool,
    digest: Digest,
}

/// Answers as `carom simulate` does.
pub fn simulate(line: &[u8], text: &mut Vec<u8>) -> Result<(), RequestError> {
    let request = Request::read(line)?;
    let shot = request.shot()?;
    let run = request.terms.play(&request.layout, shot);
    let verdict = request.terms.judge(&run);
    let answer = Answer {
        scored: verdict.scored,
        foul: verdict.foul,
        played_into: verdict.played_into,
        reason: verdict.reason,
        near_miss_mm: verdict.near_miss_mm,
        contacts: run.contacts(),
        rest_mm: *run.rest().balls_mm(),
        travel_mm: &run,
        duration_s: run.duration_s(),
        digest: run.digest(),
        played: request.error_seed.map(|_| shot.into()),
    };
    push_json(text, &answer);
    Ok(())
}

/// Answers as `carom simulate --brief` does.
pub fn simulate_briefly(line: &[u8], text: &mut Vec<u8>) -> Result<(), RequestError> {
    let request = Request::read(line)?;
    let (scored, _, digest) = request.play(request.shot()?, &mut Vec::with_capacity(24));
    push_json(text, &BriefAnswer { scored, digest });
    Ok(())
}

fn travel_by_ball<S: Serializer>(run: &Run, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(run.rest().balls_mm().iter().map(|(ball, _)| (ball, run.travel_mm(ball))))
}
