//! The Carom server. Its contract is its flags, routes and messages; see the manual.

mod addresses;
mod announce;
mod config;
mod hall;
mod limits;
mod link;
mod meters;
mod net;
mod pace;
mod room;
mod secret;
mod server;
mod sheets;
mod store;
mod task;
#[cfg(test)]
mod tests;
mod thinker;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Parser;
use tracing::level_filters::LevelFilter;
use tracing::subscriber::set_global_default;
use tracing_subscriber::EnvFilter;

use crate::config::Config;

/// Runs the server with this process's flags and variables, until Ctrl-C or SIGTERM.
pub fn main() -> ExitCode {
    let config = Config::parse();
    start_log(config.log_json);
    match run(&config) {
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

fn run(config: &Config) -> anyhow::Result<()> {
    pace::runtime()?.block_on(async {
        match &config.import_sqlite {
            Some(file) => server::import(config, file).await,
            None => server::serve(config, stop_signal()?).await,
        }
    })
}

fn start_log(as_json: bool) {
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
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
