//! The Carom server. Its contract is its flags, routes and messages; see the manual.

#[macro_use]
mod filling;

mod addresses;
mod admission;
mod announce;
mod backups;
mod booking;
mod bypass;
mod clock;
mod club;
mod config;
mod director;
mod environment;
mod fit;
mod https;
mod ladder;
mod limits;
mod mailbox;
mod matchmaker;
mod member;
mod meters;
mod moderation;
mod net;
mod node;
mod outbox;
mod pace;
mod packing;
mod paging;
mod pool;
mod private;
mod process;
mod pulse;
mod registry;
mod regrouping;
mod room;
mod secret;
mod server;
mod sheets;
mod site;
mod spreadsheet;
mod store;
mod task;
#[cfg(test)]
mod tests;
mod threads;
mod tournament;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use tracing::level_filters::LevelFilter;
use tracing::subscriber::set_global_default;
use tracing_subscriber::EnvFilter;

use crate::config::Config;
use crate::net::Embedded;

/// Runs the server with this process's flags and variables, until Ctrl-C or SIGTERM.
pub fn main() -> ExitCode {
    start(None)
}

/// The same, with a page to serve: `file_at` gives each of its files by path. It is for this package's binary.
#[doc(hidden)]
pub fn main_with_page(file_at: fn(&Path) -> Option<&'static [u8]>) -> ExitCode {
    start(Some(Embedded(file_at)))
}

fn start(page: Option<Embedded>) -> ExitCode {
    let config = Config::read();
    start_log(config.log_json);
    match run(&config, page) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if config.log_json => {
            tracing::error!("{error:#}");
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("carom-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(config: &Config, page: Option<Embedded>) -> anyhow::Result<()> {
    pace::runtime()?.block_on(async {
        match &config.import_sqlite {
            Some(file) => server::import(config, file).await,
            None if config.rebuild_totals => server::rebuild_totals(config).await,
            None => server::serve(config, page, stop_signal()?).await,
        }
    })
}

fn start_log(as_json: bool) {
    let levels = environment::variable(EnvFilter::DEFAULT_ENV).unwrap_or_default();
    let filter = EnvFilter::builder()
        .with_default_directive(LevelFilter::INFO.into())
        .parse_lossy(levels.to_string_lossy());
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    // Not `init`, which would also take in the `log` crate's records. tungstenite's quote whole frames,
    // tokens and passwords included.
    let started = if as_json {
        set_global_default(log.json().flatten_event(true).with_span_list(false).finish())
    } else {
        set_global_default(log.with_ansi(std::io::stderr().is_terminal()).finish())
    };
    started.expect("the log is started once");
}

/// Listens from now on, so that a signal just after start-up is not missed.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Caught from here on, so that a limit on file size fails a write as a full disk does.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
