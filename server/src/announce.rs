//! What the server says when it has started.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};

/// Addresses go to standard output, where a script can read them. A closed pipe is no reason to stop.
pub(crate) fn started(
    scheme: &str,
    address: SocketAddr,
    admin: Option<SocketAddr>,
    redirect: Option<SocketAddr>,
    organiser_link: Option<&str>,
) {
    let mut out = std::io::stdout().lock();
    writeln!(out, "Listening on {scheme}://{address}").ok();
    if let Some(admin) = admin {
        writeln!(out, "Admin on http://{admin}").ok();
    }
    if let Some(redirect) = redirect {
        writeln!(out, "Redirecting from http://{redirect}").ok();
    }
    if let Some(link) = organiser_link {
        let own = if address.ip().is_unspecified() {
            (Ipv4Addr::LOCALHOST, address.port()).into()
        } else {
            address
        };
        let site = if link.starts_with('/') { format!("{scheme}://{own}") } else { String::new() };
        writeln!(out, "To become this club's organiser, open this link within an hour: {site}{link}").ok();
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
