//! A shot that scores.

use std::ops::Range;

use serde::Serialize;
use serde_json::{Map, Value};

use super::json::push_json;
use super::request::{Request, RequestError};
use crate::Dice;
use crate::base::Encoding;
use crate::carom::{WrittenShot, ai};

/// The same for every request, so that it always gets the same answer. The first is enough unless the request's
/// cue error spoils its shot.
const SEARCH_SEEDS: Range<u64> = 0..32;

#[derive(Serialize)]
struct Answer {
    shot: Option<WrittenShot>,
    /// As an engine, it asks for a respot rather than pass.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    respot: bool,
    /// The request's other fields, so that `simulate` and `draw` play the shot where it was found.
    #[serde(flatten)]
    request: Map<String, Value>,
}

/// Answers as `carom solve` does.
pub fn solve(line: &[u8], text: &mut Vec<u8>) -> Result<(), RequestError> {
    let request = Request::read(line)?;
    let Request { layout, terms, .. } = request;
    let mut found = SEARCH_SEEDS.map_while(|seed| ai::solve(&layout, terms, &mut Dice::new(seed)));
    let shot = found.find(|shot| terms.scores(&layout, request.as_played(*shot))).map(WrittenShot::from);
    let mut fields = if shot.is_some() { Encoding::Json.decode(line)? } else { Map::new() };
    fields.remove("shot");
    push_json(text, &Answer { shot, respot: shot.is_none() && request.may_respot, request: fields });
    Ok(())
}
