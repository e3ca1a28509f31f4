//! A real nginx in front of servers, with the configuration that the manual and the compose file use.

use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, Command};

use crate::{FREE_PORT, TestServer, poll, tempdir};

/// A running nginx that balances between test servers. It is killed when this is dropped.
#[derive(Debug)]
pub struct Nginx {
    /// Where nginx listens, as `host:port`.
    pub address: String,
    _child: Child,
    _folder: TempDir,
}

impl Nginx {
    /// Starts nginx and waits until it listens. It drops a connection whose server is silent for
    /// `read_timeout_s`.
    pub async fn start(servers: &[TestServer], read_timeout_s: u64) -> Self {
        let port = TcpListener::bind(FREE_PORT).await.and_then(|listener| listener.local_addr());
        let (address, folder) = (port.expect("a free port").to_string(), tempdir().expect("a folder"));
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let (head, rest) =
            include_str!("../../deploy/balancer.conf").split_once("    server 172").expect("it lists nodes");
        let (first_node, _) = rest.split_once('\n').expect("one a line");
        let (_, options) = first_node.split_once(' ').expect("a node has options");
        let nodes: String =
            servers.iter().map(|server| format!("server {} {options}\n", server.address)).collect();
        let site = rest[rest.find('}').expect("the list ends")..]
            .replace("listen 8080", &format!("proxy_read_timeout {read_timeout_s}s; listen {address}"))
            .replace("include snippets/carom.conf;", include_str!("../../deploy/nginx.conf"));
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {} {head}{nodes}{site} }}",
            scratch.concat(),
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
