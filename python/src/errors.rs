//! Rust's errors as Python's exceptions.

use std::fmt::Display;

use carom_client::Error;
use carom_shared::protocol::Refusal;
use pyo3::exceptions::{PyConnectionError, PyException, PyValueError};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

pyo3::create_exception!(
    carom,
    Refused,
    PyException,
    "The server said no. `code` is the protocol's word for why."
);

pub(crate) fn bad_value(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Reads one of the caller's arguments, so that the error can name it.
pub(crate) fn argument<T: DeserializeOwned>(arguments: &Value, name: &str) -> PyResult<T> {
    T::deserialize(&arguments[name]).map_err(|cause| bad_value(format!("{name} cannot be read: {cause}")))
}

pub(crate) fn exception_of(py: Python<'_>, error: &Error) -> PyErr {
    let Error::Refused(refusal) = error else { return PyConnectionError::new_err(error.to_string()) };
    let refused = Refused::new_err(error.to_string());
    refused.value(py).setattr("code", refusal.code.as_str()).err().unwrap_or(refused)
}

/// An exception, where a library needs an error that a refusal converts into.
pub(crate) struct Raised(pub(crate) PyErr);

impl From<Refusal> for Raised {
    fn from(refusal: Refusal) -> Self {
        Self(bad_value(refusal.message))
    }
}
