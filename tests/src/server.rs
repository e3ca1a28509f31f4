//! The real server, on a free port.

use std::process::{ExitStatus, Stdio};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::{Carom, Encoding, RawSocket, binary, expect};

/// Killed when dropped. Its log goes to the test's captured output.
#[derive(Debug)]
pub struct TestServer {
    child: Child,
    /// `host:port`.
    pub address: String,
}

/// An HTTP answer.
#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    /// The status line and the headers.
    pub head: String,
    pub body: String,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

impl TestServer {
    /// In memory, without per-address limits.
    pub async fn start() -> Self {
        Self::with_flags(&["--no-address-limits"]).await
    }

    /// On a free port and in memory, unless `flags` name `--listen` or `--database`.
    pub async fn with_flags(flags: &[&str]) -> Self {
        let mut command = binary("carom-server");
        for default in [["--listen", "127.0.0.1:0"], ["--database", ":memory:"]] {
            if !flags.contains(&default[0]) {
                command.args(default);
            }
        }
        command.args(flags).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("the server starts");
        let mut log = BufReader::new(child.stderr.take().expect("piped")).lines();
        let logger = tokio::spawn(async move {
            while let Ok(Some(line)) = log.next_line().await {
                eprintln!("server: {line}");
            }
        });
        let mut banner = String::new();
        let mut stdout = BufReader::new(child.stdout.as_mut().expect("piped"));
        expect("the server's address", stdout.read_line(&mut banner)).await.expect("the banner is text");
        let Some(address) = banner.trim_end().strip_prefix("Listening on http://") else {
            let _ = expect("the server's last words", logger).await;
            panic!("the server printed {banner:?} in place of its address");
        };
        Self { address: address.to_owned(), child }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn pid(&self) -> u32 {
        self.child.id().expect("the server is running")
    }

    /// As `kill -9` does.
    pub async fn kill(&mut self) {
        self.child.kill().await.expect("the server can be killed");
    }

    /// `name` is as `kill` takes it, such as `TERM`.
    pub async fn signal(&self, name: &str) {
        let status = Command::new("kill").args(["-s", name, &self.pid().to_string()]).status().await;
        assert!(status.expect("kill runs").success());
    }

    /// The room as a new spectator sees it.
    pub async fn snapshot(&self, room: &str) -> Value {
        let hello = json!({ "protocol": 1, "type": "watch", "room": room });
        self.socket(Encoding::Json).await.ask(hello).await["snapshot"].take()
    }

    pub async fn exit_status(&mut self) -> ExitStatus {
        expect("the server to stop", self.child.wait()).await.expect("the server can be waited for")
    }

    /// A `carom` command aimed at this server.
    pub fn carom(&self, words: &str) -> Carom {
        Carom::at(&self.url(), words)
    }

    pub async fn socket(&self, encoding: Encoding) -> RawSocket {
        RawSocket::connect(&self.address, encoding).await
    }

    /// Speaks HTTP/1.0, whose body simply runs to the end of the stream.
    pub async fn get(&self, path: &str, headers: &[&str]) -> Answer {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let request = format!("GET {path} HTTP/1.0\r\nHost: {}\r\n{headers}\r\n", self.address);
        let mut stream = TcpStream::connect(&self.address).await.expect("the server listens");
        stream.write_all(request.as_bytes()).await.expect("the server reads");
        let mut text = String::new();
        expect("an HTTP answer", stream.read_to_string(&mut text)).await.expect("the answer is text");
        let (head, body) = text.split_once("\r\n\r\n").expect("the answer has a head");
        let status = head.split(' ').nth(1).and_then(|code| code.parse().ok()).expect("a status line");
        Answer { status, head: head.to_owned(), body: body.to_owned() }
    }
}
