//! Refusing an enum's unknown values, where a value must be obeyed and not only shown.

use serde::de::{Error, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

/// An enum's value that this release knows.
///
/// The protocol's enums decode a name from a later release as `Unknown`, so that one such value does not
/// spoil a whole list. Decode this instead for input, to get an error that lists the valid names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Known<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Known<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        known(deserializer).map(Self)
    }
}

/// Does the same as [`Known`] for a field that has `#[serde(deserialize_with = "known")]`.
pub(crate) fn known<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::deserialize(Strict(deserializer))
}

/// serde tells a deserializer an enum's names, so they need not be listed a second time.
struct Strict<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Strict<D> {
    type Error = D::Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let (name, names) = (String::deserialize(self.0)?, names.strip_suffix(&["unknown"]).unwrap_or(names));
        if !names.contains(&name.as_str()) {
            return Err(D::Error::unknown_variant(&name, names));
        }
        visitor.visit_enum(name.into_deserializer())
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
