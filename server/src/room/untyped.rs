//! The parts of a request that stay untyped until its game is known.

use carom_shared::game::Game;
use carom_shared::protocol::{Code, DecodeError, Refusal};
use carom_shared::room::Seating;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) fn typed<T: DeserializeOwned>(value: Option<&Value>) -> Result<Option<T>, Refusal> {
    value.map(T::deserialize).transpose().map_err(|error| DecodeError::from(error).into())
}

pub(crate) fn unknown_game() -> Refusal {
    Refusal::new(Code::WRONG_GAME, "this server does not have that game")
}

/// Names the quick-match queue of those who want the same match.
pub(crate) fn queue_of<G: Game>(seating: Seating, bots: bool, rules: &G::Rules) -> String {
    serde_json::json!([G::KIND, seating, bots, G::quick_rules(rules)]).to_string()
}
