//! MessagePack, for what the server stores.

use bytes::Bytes;
use carom_shared::protocol::Encoding;
use rmp_serde::decode::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Without spare capacity, since a store may hold on to it.
pub(crate) fn pack(value: &impl Serialize) -> Bytes {
    Encoding::MessagePack.encode(value).into_boxed_slice().into()
}

/// For a struct that this program has packed; a client's input needs the limits of `Encoding::decode`. That
/// would also compile a JSON decoder for each stored type, and decoders are the slowest part of the build.
pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    // Flattening sends it through serde's buffer, as every event goes, so the two share their decoders.
    #[derive(Deserialize)]
    struct Buffered<T> {
        #[serde(flatten)]
        value: T,
    }
    rmp_serde::from_slice(bytes).map(|Buffered { value }| value)
}
