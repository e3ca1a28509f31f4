//! Reading and writing JSON a line at a time.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// A struct that must be written as a JSON object. serde would also take an array's items for its fields.
#[derive(Debug, Clone, Copy)]
pub struct Object<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(PhantomData)).map(Self)
    }
}

struct Fields<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fields<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with named fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }
}

/// serde_json places an error in "line 1" of the one line that it was given, which would mislead.
pub fn without_line_number(cause: impl ToString) -> String {
    cause.to_string().replace(" at line 1 column ", " at column ")
}

/// Appends a value and a line feed.
pub fn push_json(text: &mut Vec<u8>, answer: &impl Serialize) {
    serde_json::to_writer(&mut *text, answer).expect("answers are plain data with text keys");
    text.push(b'\n');
}
