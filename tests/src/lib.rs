//! The harness of the black-box tests. It runs the real binaries, on loopback only.

mod booked;
mod carom;
mod database;
mod http;
mod member;
mod nginx;
mod pebble;
mod pgbouncer;
mod postgres;
mod proxy;
mod seat;
mod server;
mod socket;
#[cfg(unix)]
mod terminal;
mod tls;
mod tournament;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use booked::BookedSeat;
pub use carom::{Carom, Finished, Running};
pub use carom_shared::protocol::Encoding;
pub use database::{Database, NEVER_UNIX_S, Store};
pub use http::{Answer, request, request_with_body, try_request};
pub use member::TestMember;
pub use nginx::Nginx;
pub use pebble::Pebble;
pub use pgbouncer::PgBouncer;
pub use postgres::Postgres;
pub use proxy::{Fate, Proxy, Way};
pub use seat::RawSeat;
pub use server::TestServer;
pub use socket::{RawSocket, token};
pub use tempfile::tempdir;
#[cfg(unix)]
pub use terminal::Terminal;
pub use tls::{Authority, Issued, TlsClient};
pub use tournament::TestTournament;

/// Both forms of the protocol.
pub const ENCODINGS: [Encoding; 2] = [Encoding::MessagePack, Encoding::Json];

const FREE_PORT: &str = "127.0.0.1:0";

/// Turns a hang into a failure. Nothing that works comes near it, even on a busy machine.
const HANG: Duration = Duration::from_secs(120);

/// Waits for something that must happen, and panics with `what` if it hangs.
pub async fn expect<T>(what: &str, future: impl Future<Output = T>) -> T {
    tokio::time::timeout(HANG, future).await.unwrap_or_else(|_| panic!("waited in vain for {what}"))
}

/// Asks again and again until something has happened, for what nothing announces. Panics if it never does.
pub async fn poll(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    let polling = async {
        while !has_happened().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    expect(what, polling).await;
}

/// Sends a signal to a process that the test started. `name` is as `kill` takes it, such as `TERM`. After
/// `STOP` it waits until the process stands still.
pub async fn signal(pid: impl ToString, name: &str) {
    let pid = pid.to_string();
    let status = tokio::process::Command::new("kill").args(["-s", name, &pid]).status().await;
    assert!(status.expect("kill runs").success());
    // One thread takes the signal, and the others work on until that one has had its turn on a core.
    if name == "STOP" {
        poll("the process to stop", async || is_stopped(&pid).await).await;
    }
}

/// A process that has ended meanwhile is as still as a stopped one.
async fn is_stopped(pid: &str) -> bool {
    let listed = tokio::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().await;
    matches!(listed.expect("ps runs").stdout.trim_ascii().first(), Some(b'T' | b'Z') | None)
}

/// Reads a count from an environment variable, so that a run can be made longer. Gives `default` if it is
/// unset.
pub fn count_from(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |count| count.parse().expect("the variable holds a count"))
}

fn built_folder() -> PathBuf {
    let test = std::env::current_exe().expect("the test knows its own path");
    test.ancestors().nth(2).expect("tests are built in deps/").into()
}

/// Prepares to run one of the workspace's binaries. Panics if it has not been built.
pub fn binary(name: &str) -> tokio::process::Command {
    let path = built_folder().join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is not built: run `cargo test --workspace`", path.display());
    program(&path)
}

/// Prepares to run a program with the workspace's binaries first on `PATH`, and none of the developer's own
/// `CAROM_*` settings.
fn program(path: &Path) -> tokio::process::Command {
    let mut command = tokio::process::Command::new(path);
    let others = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::iter::once(built_folder()).chain(std::env::split_paths(&others));
    command.env("PATH", std::env::join_paths(folders).expect("they came from a PATH"));
    for (variable, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CAROM_"))
    {
        command.env_remove(variable);
    }
    command.kill_on_drop(true);
    command
}
