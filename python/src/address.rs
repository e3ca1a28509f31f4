//! Which server is meant, and what it may be told.

use carom_client::Server;
use pyo3::prelude::*;
use serde_json::Value;

use crate::errors::{argument, bad_value};

const USUAL_SERVER: &str = "http://127.0.0.1:8080";

/// As for the command, a link's server yields to the argument `server` but not to the variable, and is never
/// sent a key unless it is the caller's own server too.
pub(crate) fn server(arguments: &Value, linked: Option<Server>) -> PyResult<Server> {
    let given: Option<String> = argument(arguments, "server")?;
    let own = given.clone().or(argument(arguments, "usual_server")?);
    let own: Server = own.as_deref().unwrap_or(USUAL_SERVER).parse().map_err(bad_value)?;
    let mut server = linked.filter(|_| given.is_none()).unwrap_or_else(|| own.clone());
    if let Some(password) = argument::<Option<String>>(arguments, "password")? {
        server = server.with_password(password);
    }
    match argument::<Option<String>>(arguments, "key")? {
        Some(key) if server.to_string() == own.to_string() => return Ok(server.with_key(key)),
        Some(_) => {
            tracing::warn!("The key is not sent to a link's server; to use it, give server=\"{server}\"")
        }
        None => {}
    }
    Ok(server)
}
