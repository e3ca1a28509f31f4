//! A real nginx in front of a server, with the configuration that the manual gives.

use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, Command};

use crate::{FREE_PORT, TestServer, poll, tempdir};

/// Killed when dropped.
#[derive(Debug)]
pub struct Nginx {
    /// `host:port`.
    pub address: String,
    _child: Child,
    _folder: TempDir,
}

impl Nginx {
    pub async fn start(server: &TestServer, read_timeout_s: u64) -> Self {
        let port = TcpListener::bind(FREE_PORT).await.and_then(|listener| listener.local_addr());
        let (address, folder) = (port.expect("a free port").to_string(), tempdir().expect("a folder"));
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                access_log off; {}
                upstream carom {{ server {}; }}
                server {{ listen {address}; proxy_read_timeout {read_timeout_s}s; {} }}
            }}",
            scratch.concat(),
            server.address,
            include_str!("../../deploy/nginx.conf"),
        );
        std::fs::write(folder.path().join("nginx.conf"), config).expect("the folder is writable");
        let mut command = Command::new("nginx");
        command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path()).kill_on_drop(true);
        let mut child = command.spawn().expect("nginx is on PATH; scripts/test installs it");
        poll("nginx to listen", async || {
            assert!(matches!(child.try_wait(), Ok(None)), "nginx has stopped");
            TcpStream::connect(&address).await.is_ok()
        })
        .await;
        Self { address, _child: child, _folder: folder }
    }
}
