//! The JSON Schemas of the protocol, of the HTTP lists and of a record's header.

mod compare;

use carom_shared::protocol::{MatchSummary, Page, RoomSummary};
use carom_shared::record::Header;
use carom_tests::TestServer;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use self::compare::{OPEN, Sender};
use crate::release::{Release, assert_none, planted};

pub(crate) const FILE: &str = "schemas.json";

/// The enums that have an `Unknown` variant, beside the server's message itself. It is read only when a
/// new release's fixtures are written.
const OPEN_ENUMS: [&str; 7] =
    ["BuildEvent", "Departure", "FightEvent", "Forfeit", "MatchEvent", "RoomEvent", "Signal"];

/// Maps a name, which ends in the sender, to a schema.
pub(crate) async fn describe() -> Value {
    let server = TestServer::start().await;
    let mut schemas = json!({
        "rooms list server": schema_of::<Page<RoomSummary>>(),
        "matches list server": schema_of::<Page<MatchSummary>>(),
        "record header server": schema_of::<Header>(),
    });
    for kind in ["carom", "building", "arena"] {
        for sender in ["client", "server"] {
            schemas[format!("{kind} {sender}")] =
                server.get(&format!("/api/schema/{kind}/{sender}"), &[]).await.json();
        }
    }
    schemas
}

fn schema_of<T: JsonSchema>() -> Value {
    SchemaSettings::draft07().for_serialize().into_generator().root_schema_for::<T>().into()
}

/// Drops the prose, and marks the enums that may grow.
pub(crate) fn for_fixture(mut schemas: Value) -> Value {
    drop_prose(&mut schemas);
    for (_, schema) in
        schemas.as_object_mut().unwrap().iter_mut().filter(|(name, _)| name.ends_with("server"))
    {
        if schema["oneOf"].is_array() {
            schema[OPEN] = json!(true);
        }
        for name in OPEN_ENUMS {
            if let Some(definition) = schema.pointer_mut(&format!("/definitions/{name}")) {
                definition[OPEN] = json!(true);
            }
        }
    }
    schemas
}

fn drop_prose(value: &mut Value) {
    match value {
        Value::Object(object) => {
            object.retain(|key, value| {
                !(value.is_string() && ["description", "title"].contains(&key.as_str()))
            });
            object.values_mut().for_each(drop_prose);
        }
        Value::Array(list) => list.iter_mut().for_each(drop_prose),
        _ => {}
    }
}

fn breaks(released: &Value, today: &Value) -> Vec<String> {
    let of_schema = |(name, schema): (&String, &Value)| {
        let sender = if name.ends_with("client") { Sender::Client } else { Sender::Server };
        Vec::from_iter(compare::breaks(sender, schema, &today[name]).iter().map(|it| format!("{name}: {it}")))
    };
    released.as_object().unwrap().iter().flat_map(of_schema).collect()
}

#[tokio::test]
async fn every_released_schema_is_kept() {
    let today = describe().await;
    for release in Release::all() {
        assert_none(&breaks(&release.json(FILE), &today));
    }
}

/// The breaks in one of today's schemas, once `change` has been made at `pointer` among its definitions.
fn breaks_after(today: &Value, name: &str, pointer: &str, change: Option<Value>) -> Vec<String> {
    let mut schema = today[name].clone();
    match (pointer.strip_suffix("/+"), change) {
        // Adds a variant, however the others are listed.
        (Some(pointer), Some(variant)) => {
            let definition = schema["definitions"].pointer_mut(pointer).unwrap();
            *definition = json!({ "oneOf": [definition.take(), variant] });
        }
        (_, change) => schema["definitions"] = planted(&schema["definitions"], pointer, change),
    }
    breaks(&json!({ name: Release::first().json(FILE)[name] }), &json!({ name: schema }))
}

fn word(text: &str) -> Option<Value> {
    Some(json!({ "type": "string", "const": text }))
}

#[tokio::test]
async fn a_planted_break_in_a_schema_is_named() {
    let today = describe().await;
    let some = |value| Some(value);
    for (name, pointer, change, complaint) in [
        ("carom server", "/Verdict/properties/scored", None, ".verdict.scored is gone"),
        ("carom server", "/Outcome/required", some(json!(["winner"])), ".ranking may now be absent"),
        ("carom server", "/Table/+", word("snooker"), r#".table can now be "snooker""#),
        ("carom server", "/Cause/properties/n/type", some(json!(["integer", "null"])), ".n can now be null"),
        ("carom server", "/Forfeit", word("resigned"), r#".cause can no longer be "gone""#),
        ("carom client", "/Guest/required", some(json!(["name", "side"])), ".player.side is now required"),
        (
            "carom client",
            "/Guest/properties/bot/type",
            some(json!("string")),
            ".bot can no longer be boolean",
        ),
        ("carom client", "/Guest/properties/bot/default", some(json!(true)), ".bot had default false"),
        (
            "carom client",
            "/Guest/properties/side/maximum",
            some(json!(1)),
            ".side had maximum 255 and now has 1",
        ),
        ("arena client", "/FightCommand", word("stop"), r#".game can no longer be of type "cast""#),
        ("arena server", "/Stamp/properties/physics/format", some(json!("uint64")), r#"had format "uint32""#),
        (
            "building server",
            "/Piece/properties/at/items/type",
            some(json!("string")),
            ".at[] can no longer be",
        ),
        ("rooms list server", "/Phase/+", word("paused"), r#".items[].phase can now be "paused""#),
        ("matches list server", "/MatchSummary/properties/kind", None, ".items[].kind is gone"),
    ] {
        let found = breaks_after(&today, name, pointer, change);
        assert!(found.iter().any(|it| it.contains(complaint)), "{name} {pointer}: {found:#?}");
    }
    let today = planted(&today, "/record header server/properties/kind", None);
    assert_eq!(breaks(&Release::first().json(FILE), &today), ["record header server: .kind is gone"]);
}

#[tokio::test]
async fn additions_to_a_schema_and_new_names_for_its_types_pass() {
    let today = describe().await;
    let tagged = json!({ "type": "object", "properties": { "type": word("new") }, "required": ["type"] });
    for (name, pointer, change) in [
        ("carom client", "/Guest/properties/club", word("any")),
        ("carom client", "/Table/+", word("snooker")),
        ("carom server", "/Outcome/properties/note", word("any")),
        ("carom server", "/Forfeit/+", word("banned")),
        ("carom server", "/RoomEvent/+", Some(tagged)),
    ] {
        assert_none(&breaks_after(&today, name, pointer, change));
    }
    let renamed = serde_json::from_str(&today.to_string().replace("Outcome", "Result")).unwrap();
    assert_none(&breaks(&Release::first().json(FILE), &renamed));
}
