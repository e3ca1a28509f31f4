//! What an engine is told.

use serde_json::{Value, json};

use crate::base::Seat;
use crate::carom::{Match, Rules, Stage};

/// Gives the request for the shot that `seat` is to play, or None once the match is over.
/// With a `shot` added, `carom simulate` judges it as the room would.
pub fn engine_request(game: &Match, seat: Seat) -> Option<Value> {
    let (rules, position, terms) = (&game.rules, &game.position, game.terms()?);
    let mut request = json!({
        "game": rules.game,
        "table": rules.table,
        "balls": position.layout.balls_mm(),
        "cue_ball": terms.cue_ball,
        "opening": terms.opening,
        "target": game.targets.get(usize::from(seat))?,
        // Not the room's option: a finishing shot needs three.
        "required_cushions": terms.cushions,
        "garak": terms.cushions_first,
        "opponent_foul": rules.opponent_foul,
        "foul_penalty": rules.foul_penalty,
        "own_side": position.seating.side_of(seat),
        "scores": position.scores(),
        "targets": position.sides.iter().map(|side| side.target).collect::<Vec<_>>(),
        "cue_error": rules.cue_error,
        "clock_s": rules.clock_s,
    });
    // The rest is told only where it applies, so that a plain room's request stays as the first release sent it.
    let (options, always_written) = (json!(rules), json!(Rules::default()));
    for (name, value) in options.as_object()?.iter().filter(|(name, _)| always_written.get(name).is_none()) {
        request[name] = value.clone();
    }
    let stage = position.turn?.stage;
    let innings = || json!(Vec::from_iter(position.sides.iter().map(|side| side.innings)));
    let standing = [
        ("may_respot", game.actions(seat).respot.then_some(json!(true))),
        ("stage", (stage != Stage::Normal).then(|| json!(stage))),
        ("innings", rules.inning_limit.map(|_| innings())),
        ("time_outs_left", (rules.time_outs > 0).then(|| json!(game.time_outs_left(seat)))),
        ("shoot_out_runs", position.shoot_out.as_ref().map(|shoot_out| json!(shoot_out.runs))),
    ];
    for (name, value) in standing.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        request[name] = value;
    }
    Some(request)
}
