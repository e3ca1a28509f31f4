//! The protocol as JSON Schema (draft 7), for clients in other languages.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::game::Game;
use crate::protocol::{ClientMessage, Hello, ServerMessage};

/// A client's first message, or any later one.
#[derive(JsonSchema)]
#[schemars(bound = "", untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum FromClient<G: Game> {
    Hello(Box<Hello>),
    Message(ClientMessage<G>),
}

/// Builds the schema of every message that a server accepts for this game, including the hello.
pub fn from_client<G: Game>() -> Value {
    SchemaSettings::draft07().for_deserialize().into_generator().root_schema_for::<FromClient<G>>().into()
}

/// Builds the schema of every message that a server sends for this game.
pub fn from_server<G: Game>() -> Value {
    SchemaSettings::draft07().for_serialize().into_generator().root_schema_for::<ServerMessage<G>>().into()
}
