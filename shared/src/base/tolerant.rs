//! Taking an enum's value from a later release, in a field that a client only shows.
//!
//! The enums themselves decode strictly, because programs rely on that to check what people type.

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Deserializer};

/// An enum with a variant that stands for every name that this release does not know.
pub(crate) trait Tolerant: DeserializeOwned {
    const UNKNOWN: Self;

    fn of_name(name: &str) -> Self {
        Self::deserialize(StrDeserializer::<Error>::new(name)).unwrap_or(Self::UNKNOWN)
    }
}

/// For a field, as `#[serde(deserialize_with = "tolerant")]`.
pub(crate) fn tolerant<'de, D: Deserializer<'de>, T: Tolerant>(deserializer: D) -> Result<T, D::Error> {
    String::deserialize(deserializer).map(|name| T::of_name(&name))
}

/// The same for an optional field, which also needs `#[serde(default)]`.
pub(crate) fn tolerant_option<'de, D: Deserializer<'de>, T: Tolerant>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Ok(Option::<String>::deserialize(deserializer)?.map(|name| T::of_name(&name)))
}
