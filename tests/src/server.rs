//! The real server, on a free port.

use std::process::{ExitStatus, Stdio};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};
use tokio::task::JoinHandle;

use crate::{Answer, Carom, Encoding, FREE_PORT, RawSocket, binary, expect, request, request_with_body};

/// A running `carom-server`, which is killed when this is dropped. Its log goes to the test's captured
/// output.
#[derive(Debug)]
pub struct TestServer {
    child: Child,
    flags: Vec<String>,
    log: JoinHandle<String>,
    banner: Lines<BufReader<ChildStdout>>,
    /// Where the server listens, as `host:port`.
    pub address: String,
    is_https: bool,
    admin_address: Option<String>,
}

impl TestServer {
    /// Starts a server that keeps its data in memory and has no per-address limits.
    pub async fn start() -> Self {
        Self::with_flags(&["--no-address-limits"]).await
    }

    /// Starts a server with an admin port, no per-address limits, and these further flags.
    pub async fn with_admin(flags: &[&str]) -> Self {
        Self::with_flags(&[&["--no-address-limits", "--admin-listen", FREE_PORT], flags].concat()).await
    }

    /// Starts a server on a free port and in memory, unless `flags` name `--listen` or `--database`.
    pub async fn with_flags(flags: &[&str]) -> Self {
        Self::launch(flags, "info").await.unwrap_or_else(|log| panic!("the server did not start: {log}"))
    }

    /// Starts a server that logs at `log_level`. If it refuses to start, the error is its log.
    pub async fn launch(flags: &[&str], log_level: &str) -> Result<Self, String> {
        Self::with_variables(flags, &[("RUST_LOG", log_level)]).await
    }

    /// Starts a server with these environment variables. If it refuses to start, the error is its log.
    pub async fn with_variables(flags: &[&str], variables: &[(&str, &str)]) -> Result<Self, String> {
        let mut command = binary("carom-server");
        command
            .env("CAROM_LISTEN", FREE_PORT)
            .env("CAROM_DATABASE", ":memory:")
            .envs(variables.iter().copied());
        command.args(flags).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("the server starts");
        let mut lines = BufReader::new(child.stderr.take().expect("piped")).lines();
        let log = tokio::spawn(async move {
            let mut log = String::new();
            while let Ok(Some(line)) = lines.next_line().await {
                eprintln!("server: {line}");
                log.extend([&line, "\n"]);
            }
            log
        });
        let mut banner = BufReader::new(child.stdout.take().expect("piped")).lines();
        let mut address_after = async |words: &str| {
            let line =
                expect("the server's address", banner.next_line()).await.expect("the banner is text")?;
            Some(line.strip_prefix(words).expect("the banner names an address").to_owned())
        };
        let is_https = flags.contains(&"--domain") || flags.contains(&"--tls-cert");
        let listening = if is_https { "Listening on https://" } else { "Listening on http://" };
        let Some(address) = address_after(listening).await else {
            assert!(!child.wait().await.expect("the server can be waited for").success());
            return Err(log.await.expect("the log is read"));
        };
        let admin_address =
            if flags.contains(&"--admin-listen") { address_after("Admin on http://").await } else { None };
        Ok(Self {
            child,
            flags: flags.iter().map(|flag| flag.to_string()).collect(),
            log,
            banner,
            address,
            is_https,
            admin_address,
        })
    }

    /// Ends it with a signal, starts another with the same flags and port, and says how the first ended.
    pub async fn restart(&mut self, signal: &str) -> ExitStatus {
        self.signal(signal).await;
        let (status, flags) = (self.exit_status().await, std::mem::take(&mut self.flags));
        let same_port = flags.iter().map(String::as_str).chain(["--listen", &self.address]);
        *self = Self { flags: flags.clone(), ..Self::with_flags(&same_port.collect::<Vec<_>>()).await };
        status
    }

    /// Stops it cleanly, and gives its whole log.
    pub async fn stop(mut self) -> String {
        self.signal("TERM").await;
        assert!(self.exit_status().await.success());
        self.log.await.expect("the log is read")
    }

    /// Waits for the next line that it prints after its addresses. There is none once it has stopped.
    pub async fn next_printed(&mut self) -> Option<String> {
        expect("a line from the server", self.banner.next_line()).await.expect("it prints text")
    }

    /// Gives the server's address as a URL, without a final slash. Over HTTPS its name is `localhost`.
    pub fn url(&self) -> String {
        match self.address.rsplit_once(':').filter(|_| self.is_https) {
            Some((_, port)) => format!("https://localhost:{port}"),
            None => format!("http://{}", self.address),
        }
    }

    /// Gives the id of the server's process.
    pub fn pid(&self) -> u32 {
        self.child.id().expect("the server is running")
    }

    /// Ends the server at once, as `kill -9` does, and waits until it has gone.
    pub async fn kill(&mut self) {
        self.child.kill().await.expect("the server can be killed");
    }

    /// Sends the server a signal, such as `TERM`.
    pub async fn signal(&self, name: &str) {
        crate::signal(self.pid(), name).await;
    }

    /// Gives the room as a new spectator sees it.
    pub async fn snapshot(&self, room: &str) -> Value {
        let hello = json!({ "protocol": 1, "type": "watch", "room": room });
        self.socket(Encoding::Json).await.ask(hello).await["snapshot"].take()
    }

    /// Waits for the server to stop, and says how it ended.
    pub async fn exit_status(&mut self) -> ExitStatus {
        expect("the server to stop", self.child.wait()).await.expect("the server can be waited for")
    }

    /// Prepares a `carom` command that uses this server.
    pub fn carom(&self, words: &str) -> Carom {
        Carom::at(&self.url(), words)
    }

    /// Opens a WebSocket to the server, without sending a hello.
    pub async fn socket(&self, encoding: Encoding) -> RawSocket {
        RawSocket::connect(&self.address, encoding).await
    }

    /// Sends a `GET` to the public port. Each header is written as `Name: value`.
    pub async fn get(&self, path: &str, headers: &[&str]) -> Answer {
        request(&self.address, &format!("GET {path}"), headers).await
    }

    /// Sends a guest's request to the public port. `line` is a method and a path.
    pub async fn ask(&self, line: &str, body: Value) -> Answer {
        request_with_body(&self.address, line, &[], &body).await
    }

    /// Sends a request to the admin port. `line` is a method and a path.
    pub async fn admin(&self, line: &str, headers: &[&str]) -> Answer {
        request(self.admin_address.as_ref().expect("the server has an admin port"), line, headers).await
    }

    /// Reads one metric, if the server has it. `series` is a name with any labels, as Prometheus writes them.
    pub async fn metric(&self, series: &str) -> Option<f64> {
        let metrics = self.admin("GET /metrics", &[]).await.body;
        metrics.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }

    /// Sends a hello, which needs no protocol or token, and gives the socket and its answer.
    pub async fn greet(&self, hello: Value, headers: &[(&str, &str)]) -> (RawSocket, Value) {
        let mut socket = RawSocket::open(&self.address, Encoding::Json, headers).await.expect("a WebSocket");
        let answer = socket.greet(hello).await;
        (socket, answer)
    }
}
