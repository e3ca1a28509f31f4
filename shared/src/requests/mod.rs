//! The JSON requests of `carom simulate`, `solve`, `hint` and engines, and their answers. The command and the
//! Python module share this code. The JSON is a promise, but these Rust items are not.

mod engine;
mod hint;
mod json;
mod request;
mod simulate;
mod solve;

pub use engine::engine_request;
pub use hint::{WrittenRoute, hint, routes};
pub use json::{Object, push_json, without_line_number};
pub use request::{MAX_REQUEST_BYTES, Request, RequestError};
pub use simulate::{simulate, simulate_briefly};
pub use solve::solve;

/// Appends the answer to one request as a line of JSON, or fails without appending anything.
pub type Answerer = fn(&[u8], &mut Vec<u8>) -> Result<(), RequestError>;
