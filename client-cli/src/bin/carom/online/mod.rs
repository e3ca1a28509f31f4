//! Commands that talk to a server.

mod bot;
mod bots;
mod commentary;
mod create;
mod crew;
mod game;
mod journal;
mod load;
mod seat;
mod stay;
mod targets;

use anyhow::Context;
pub(crate) use bot::Bot;
pub(crate) use bots::Bots;
pub(crate) use create::Create;
pub(crate) use load::Load;

/// One thread carries the sockets, and bots think on others.
pub(crate) fn block_on(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    let runtime = runtime.context("cannot start the threads")?;
    let result = runtime.block_on(command);
    // A thought or a name lookup that is still under way is of no more use.
    runtime.shutdown_background();
    result
}
