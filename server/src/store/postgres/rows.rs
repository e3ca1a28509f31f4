//! Values as PostgreSQL's rows hold them.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::StoreError;

pub(super) fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

pub(super) fn json(summary: &impl Serialize) -> String {
    serde_json::to_string(summary).expect("a summary is plain data with text keys")
}

pub(super) fn read_json<T: DeserializeOwned>(summary: &str) -> Result<T, StoreError> {
    serde_json::from_str(summary).map_err(unreadable)
}

pub(super) fn unreadable(error: impl std::fmt::Display) -> StoreError {
    StoreError(format!("a stored row cannot be read: {error}"))
}
