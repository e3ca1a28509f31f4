//! What the server says when it has started.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};

/// Addresses go to standard output, where a script can read them. A closed pipe is no reason to stop.
pub(crate) fn started(address: SocketAddr, admin: Option<SocketAddr>) {
    let mut out = std::io::stdout().lock();
    writeln!(out, "Listening on http://{address}").ok();
    if let Some(admin) = admin {
        writeln!(out, "Admin on http://{admin}").ok();
    }
    if let Some(admin) = admin.filter(|admin| !admin.ip().is_loopback()) {
        tracing::warn!(
            "the controls ask for no password: whoever can reach {admin} can enter or close any room"
        );
    }
    if address.ip().is_loopback() {
        let everywhere = SocketAddr::from((Ipv4Addr::UNSPECIFIED, address.port()));
        tracing::info!(
            "only this machine can connect; to open the server to your network, add --listen {everywhere}"
        );
    }
}
