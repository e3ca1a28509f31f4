//! MessagePack, for what the server stores.
//!
//! `Encoding` could do this too, but it would compile a JSON decoder for each of these types as well. Decoders
//! are most of the time that the server takes to build.

use bytes::Bytes;
use rmp_serde::decode::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Without spare capacity, since a store may hold on to it.
pub(crate) fn pack(value: &impl Serialize) -> Bytes {
    rmp_serde::to_vec_named(value).expect("messages are plain data with text keys").into_boxed_slice().into()
}

/// For a struct that this program has packed. Input from a client needs the limits of `Encoding::decode`.
pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    // Flattening sends it through serde's buffer, as every event goes, so the two share their decoders.
    #[derive(Deserialize)]
    struct Buffered<T> {
        #[serde(flatten)]
        value: T,
    }
    rmp_serde::from_slice(bytes).map(|Buffered { value }| value)
}
