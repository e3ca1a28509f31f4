//! The lists of rooms and matches that a server gives over HTTP.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::game::{Game, Outcome};
use crate::room::{Charter, Name, Phase, Play, PlayerId, PlayerKind, RecordId, RoomState, Seat, Seating};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Pass this as `after` for the next page. None on the last.
    pub next: Option<String>,
}

impl<T> Page<T> {
    pub fn new(items: Vec<T>, next: Option<String>) -> Self {
        Self { items, next }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RoomSummary {
    #[serde(flatten)]
    pub charter: Charter,
    pub phase: Phase,
    pub rules: Value,
    pub players: Vec<SeatSummary>,
}

impl RoomSummary {
    pub fn of<G: Game>(state: &RoomState<G>) -> Self {
        let players =
            state.players.iter().map(|p| SeatSummary::new(p.id, &p.name, p.kind, p.seat, &p.setup)).collect();
        Self { charter: state.charter.clone(), phase: state.phase, rules: untyped(&state.rules), players }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct MatchSummary {
    pub record: RecordId,
    pub kind: String,
    pub seating: Seating,
    pub rules: Value,
    pub players: Vec<SeatSummary>,
    pub outcome: Outcome,
    /// Seconds since 1970, UTC.
    pub ended_unix_s: u64,
}

impl MatchSummary {
    pub fn of<G: Game>(play: &Play<G>, ended_unix_s: u64) -> Self {
        let lineup = &play.lineup;
        let seated = lineup.entrants.iter().zip(0..);
        Self {
            record: lineup.record,
            kind: G::KIND.to_owned(),
            seating: lineup.seating,
            rules: untyped(&lineup.rules),
            players: seated
                .map(|(e, seat)| SeatSummary::new(e.player, &e.name, e.kind, seat, &e.setup))
                .collect(),
            outcome: play.game.outcome(),
            ended_unix_s,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SeatSummary {
    pub player: PlayerId,
    pub name: Name,
    pub kind: PlayerKind,
    pub seat: Seat,
    pub setup: Value,
}

impl SeatSummary {
    fn new(player: PlayerId, name: &Name, kind: PlayerKind, seat: Seat, setup: &impl Serialize) -> Self {
        Self { player, name: name.clone(), kind, seat, setup: untyped(setup) }
    }
}

fn untyped(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("rules and setups are plain data with text keys")
}
