//! Pebble, Let's Encrypt's authority for tests, with a DNS of its own. All of it stays on loopback.

use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, Command};
use tokio::sync::watch;

use crate::{Authority, TestServer, TlsClient, poll, tempdir};

/// Pebble cannot pick free ports, so each one has these at a loopback address of its own.
const DIRECTORY_PORT: u16 = 21140;
const MANAGEMENT_PORT: u16 = 21141;
const DNS_PORT: u16 = 21142;
const DNS_MANAGEMENT_PORT: u16 = 21143;
/// Stands for port 443 of every name.
const VALIDATION_PORT: u16 = 21144;

/// A running Pebble, which is killed when this is dropped.
#[derive(Debug)]
pub struct Pebble {
    ip: Ipv4Addr,
    /// It vouches for Pebble's own address.
    authority: Authority,
    /// Where validations are forwarded: nowhere yet, a server's address, or an empty one to hang up.
    target: watch::Sender<Option<String>>,
    _children: [Child; 2],
    folder: TempDir,
}

impl Pebble {
    /// Starts one whose certificates last that long, and that refuses that share of good nonces.
    pub async fn start(life_s: u64, stale_nonces_pct: u32) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        let unique =
            ((std::process::id() % 0x7_0000 + 0x1000) << 5) | (COUNT.fetch_add(1, Ordering::Relaxed) % 32);
        let (ip, folder) = (Ipv4Addr::from((127 << 24) | unique), tempdir().expect("a folder"));
        let authority = Authority::create().await;
        let own = authority.issue(&format!("IP:{ip}"), 1).await;
        let config = json!({ "pebble": {
            "listenAddress": format!("{ip}:{DIRECTORY_PORT}"),
            "managementListenAddress": format!("{ip}:{MANAGEMENT_PORT}"),
            "certificate": "own.pem", "privateKey": "own.key",
            "httpPort": VALIDATION_PORT, "tlsPort": VALIDATION_PORT,
            "certificateValidityPeriod": life_s,
        } });
        for (name, text) in
            [("own.pem", own.chain), ("own.key", own.key), ("config.json", config.to_string())]
        {
            fs::write(folder.path().join(name), text).expect("the folder is writable");
        }
        let spawn = |program: &str, flags: String| {
            let log = File::create(folder.path().join(program)).expect("the folder is writable");
            let mut command = Command::new(program);
            command
                .args(flags.split(' '))
                .current_dir(&folder)
                .stdin(Stdio::null())
                .stdout(log)
                .kill_on_drop(true);
            command.stderr(Stdio::null()).env("PEBBLE_VA_NOSLEEP", "1").env("PEBBLE_AUTHZREUSE", "0");
            command.env("PEBBLE_WFE_NONCEREJECT", stale_nonces_pct.to_string());
            command.spawn().expect("Pebble is on PATH; scripts/test installs it")
        };
        let dns = format!(
            "-dns01={ip}:{DNS_PORT} -management={ip}:{DNS_MANAGEMENT_PORT} -defaultIPv4={ip} -defaultIPv6= \
             -http01= -https01= -tlsalpn01="
        );
        let mut children = [
            spawn("pebble-challtestsrv", dns),
            spawn("pebble", format!("-config=config.json -dnsserver={ip}:{DNS_PORT}")),
        ];
        for port in [DNS_PORT, DIRECTORY_PORT, MANAGEMENT_PORT] {
            poll("Pebble to listen", async || {
                assert!(
                    children.iter_mut().all(|child| matches!(child.try_wait(), Ok(None))),
                    "Pebble stopped"
                );
                TcpStream::connect((ip, port)).await.is_ok()
            })
            .await;
        }
        let (target, targets) = watch::channel(None);
        tokio::spawn(forward(TcpListener::bind((ip, VALIDATION_PORT)).await.expect("a free port"), targets));
        let pebble = Self { ip, authority, target, _children: children, folder };
        pebble.fetch_root().await;
        pebble
    }

    async fn fetch_root(&self) {
        let client = TlsClient::new(&self.authority.root(), &self.ip.to_string());
        let address = format!("{}:{MANAGEMENT_PORT}", self.ip);
        let root = client.request(&address, "GET /roots/0", &[], &Value::Null).await.expect("Pebble answers");
        fs::write(self.root(), root.body).expect("the folder is writable");
    }

    /// Gives the file of the root of the certificates that it issues.
    pub fn root(&self) -> PathBuf {
        self.folder.path().join("root.pem")
    }

    /// Gives the flags with which a server asks it for a certificate for `localhost`.
    pub fn flags(&self) -> Vec<String> {
        let directory = format!("https://{}:{DIRECTORY_PORT}/dir", self.ip);
        let root = self.authority.root().display().to_string();
        ["--domain", "localhost", "--acme-directory", &directory, "--acme-root", &root]
            .map(String::from)
            .into()
    }

    /// Lets its validations reach this server, or fail if there is none. They wait until this is first called.
    pub fn lead_to(&self, server: Option<&TestServer>) {
        self.target.send_replace(Some(server.map(|server| server.address.clone()).unwrap_or_default()));
    }

    /// Counts the lines of its log that hold these words, such as `GET /dir`.
    pub fn count(&self, words: &str) -> usize {
        fs::read_to_string(self.folder.path().join("pebble")).expect("its log").matches(words).count()
    }
}

async fn forward(listener: TcpListener, targets: watch::Receiver<Option<String>>) {
    while let Ok((mut from, _)) = listener.accept().await {
        let mut targets = targets.clone();
        tokio::spawn(async move {
            let target = targets.wait_for(Option::is_some).await.ok()?.clone()?;
            tokio::io::copy_bidirectional(&mut from, &mut TcpStream::connect(target).await.ok()?).await.ok()
        });
    }
}
