//! Starting the server's parts, and stopping them in order.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;
use futures_util::future::OptionFuture;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::net::{TcpListener, TcpSocket};

use crate::backups::Backups;
use crate::clock::now_unix_s;
use crate::club::Club;
use crate::config::Config;
use crate::https::Https;
use crate::net::{self, AppState, Embedded};
use crate::node::Node;
use crate::store::{self, Advertised, Location};
use crate::{announce, limits};

pub(crate) const HOUSEKEEPING_PERIOD: Duration = Duration::from_secs(30);
const HANDOVER_TIME: Duration = Duration::from_millis(500);
const COMMIT_BUCKETS_S: &[f64] = &[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1.0, 5.0];
/// Room for every client of a full server to reconnect at once.
const BACKLOG: u32 = 8192;
/// For the database, the log, the page and the admin port.
const SPARE_FILES: u64 = 256;
const RESERVED_PORT_REMEDY: &str = "a port below 1024 needs a privilege: use deploy/carom.service, or run \
    `sudo setcap cap_net_bind_service=+ep` on this program, or forward the port and ";

/// Serves until `stop` resolves, then lets the rooms finish the commands in hand.
pub(crate) async fn serve(
    config: &Config,
    page: Option<Embedded>,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let location = Location::of(config.database.as_deref())?;
    let backups = Backups::plan(config, &location)?;
    let https = Https::prepare(config, &location)?;
    let listener = listen(config.listen, "--listen")?;
    let redirect = config.https.redirect_address(config.listen);
    let redirect =
        redirect.map(|address| listen(address, "--redirect-listen, or set that to off")).transpose()?;
    let advertised =
        config.advertise.as_ref().map_or(Advertised::Listening(listener.local_addr()?), Advertised::At);
    let stores = store::open(config.database.as_deref(), advertised).await?;
    let backups = backups.map(|backups| backups.start(stores.health.clone())).transpose()?;
    config.sheets.iter().flat_map(|house| &house.warnings).for_each(|warning| tracing::warn!("{warning}"));
    let redirected = if redirect.is_some() { limits::HTTP_CONNECTIONS as u64 } else { 0 };
    allow_open_files(open_files(config.max_sockets, stores.cluster.is_some()) + redirected);
    let admin = config
        .admin_listen
        .map(|address| anyhow::Ok((listen(address, "--admin-listen")?, record_metrics()?)))
        .transpose()?;
    let state = AppState::new(config, stores);
    // A full disk must not keep the server from starting.
    let organiser_link = state.node.club.first_organiser_link().await.unwrap_or_else(|error| {
        tracing::warn!(%error, "the link that makes the first organiser could not be stored");
        None
    });
    announce::started(
        if https.is_some() { "https" } else { "http" },
        listener.local_addr()?,
        admin.as_ref().map(|(listener, _)| listener.local_addr()).transpose()?,
        redirect.as_ref().map(TcpListener::local_addr).transpose()?,
        organiser_link.as_deref(),
    );

    let prometheus = admin.map(|(listener, prometheus)| {
        tokio::spawn(net::accept(
            listener,
            None,
            net::admin_routes(state.clone(), prometheus.clone()),
            state.clone(),
        ));
        prometheus
    });
    if let Some((listener, site)) = redirect.zip(config.public_url.as_ref()) {
        tokio::spawn(net::accept(listener, None, net::redirect_routes(site), state.clone()));
    }
    let tls = https.as_ref().map(|https| https.acceptor.clone());
    tokio::spawn(net::accept(listener, tls, net::player_routes(config, page, state.clone()), state.clone()));
    tokio::select! {
        () = stop => {}
        () = state.node.run() => {}
        () = state.node.watch_store() => {}
        () = keep_house(&state.node, config.keep_days, prometheus) => {}
        Some(()) = OptionFuture::from(https.map(Https::keep_fresh)) => {}
        Some(()) = OptionFuture::from(backups) => {}
    }

    tracing::info!(sockets = state.sockets.len(), "stopping");
    state.stopping.cancel();
    state.sockets.close();
    let drain = async {
        state.node.registry.stop_rooms().await;
        leave_cluster(&state.node).await;
        state.sockets.wait().await;
    };
    if tokio::time::timeout(limits::DRAIN_TIME, drain).await.is_err() {
        tracing::warn!(sockets = state.sockets.len(), "some sockets did not close in time");
    }
    Ok(())
}

/// Copies a SQLite file into PostgreSQL.
pub(crate) async fn import(config: &Config, file: &Path) -> anyhow::Result<()> {
    let url = config.database.as_deref().and_then(store::postgres_url);
    let (rooms, matches) =
        store::import(file, url.context("--import-sqlite needs --database postgres://...")?).await?;
    println!("Rooms copied: {rooms}. Finished matches copied: {matches}.");
    Ok(())
}

pub(crate) async fn rebuild_totals(config: &Config) -> anyhow::Result<()> {
    if let Location::File(path) = Location::of(config.database.as_deref())? {
        anyhow::ensure!(path.try_exists()?, "there is no database at {}; check --database", path.display());
    }
    let stores = store::open(config.database.as_deref(), Advertised::Listening(config.listen)).await?;
    // It owns no rooms, so it needs no lease.
    if let Some(cluster) = &stores.cluster {
        cluster.leave().await?;
    }
    println!("{}", Club::new(config, &stores).rebuild().await?);
    Ok(())
}

/// Commands in hand get a moment to finish. One that is later is fenced off, and its client asks again.
async fn leave_cluster(node: &Node) {
    let Some(cluster) = &node.stores.cluster else { return };
    let began = Instant::now();
    while node.registry.room_count() > 0 && began.elapsed() < HANDOVER_TIME {
        tokio::time::sleep(HANDOVER_TIME / 50).await;
    }
    if let Err(error) = cluster.leave().await {
        tracing::warn!(%error, "this node's rooms will be free only when its lease lapses");
    }
}

fn listen(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this option would let two servers share a port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind().map_err(|error| {
        let is_reserved = error.kind() == ErrorKind::PermissionDenied && address.port() < 1024;
        let remedy = if is_reserved { RESERVED_PORT_REMEDY } else { "" };
        anyhow::Error::new(error)
            .context(format!("cannot listen on {address} ({remedy}choose another address with {flag})"))
    })
}

/// How many files a full server has open.
fn open_files(max_sockets: u32, is_node: bool) -> u64 {
    // A relayed socket takes two.
    u64::from(max_sockets) * if is_node { 2 } else { 1 } + limits::HTTP_CONNECTIONS as u64 + SPARE_FILES
}

/// Many systems start a process with room for 1,024 open files, and allow it to ask for more.
fn allow_open_files(needed: u64) {
    match rlimit::increase_nofile_limit(needed) {
        Ok(files) if files >= needed => {}
        Ok(files) => tracing::warn!(
            "the system allows {files} open files, and a full server needs {needed}; \
             raise that limit (LimitNOFILE, or ulimit -n), or lower --max-sockets"
        ),
        Err(error) => tracing::warn!(%error, "the limit on open files could not be raised"),
    }
}

fn record_metrics() -> anyhow::Result<PrometheusHandle> {
    Ok(PrometheusBuilder::new().set_buckets(COMMIT_BUCKETS_S)?.install_recorder()?)
}

async fn keep_house(node: &Node, keep_days: Option<u32>, prometheus: Option<PrometheusHandle>) {
    loop {
        let now_unix_s = now_unix_s();
        let matches_before_unix_s =
            keep_days.map_or(0, |days| now_unix_s.saturating_sub(u64::from(days) * 24 * 60 * 60));
        if let Err(error) = node.stores.sweep(now_unix_s, matches_before_unix_s).await {
            tracing::warn!(%error, "old rooms could not be swept");
        }
        if let Err(error) = node.club.sweep().await {
            tracing::warn!(%error, "old keys and links could not be swept");
        }
        node.registry.release_unreleased();
        node.addresses.forget_quiet();
        prometheus.iter().for_each(PrometheusHandle::run_upkeep);
        tokio::time::sleep(HOUSEKEEPING_PERIOD).await;
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn the_unit_and_the_compose_file_allow_a_full_node_its_open_files() {
        let needed = open_files(Config::parse_from(["carom-server"]).max_sockets, true);
        for (file, key) in [("deploy/carom.service", "LimitNOFILE="), ("docker-compose.yml", "nofile: ")] {
            let text = std::fs::read_to_string(format!("../{file}")).unwrap();
            let allowed = text.lines().filter_map(|line| line.trim().strip_prefix(key)?.parse::<u64>().ok());
            assert!(allowed.min() >= Some(needed), "{file} allows fewer than {needed}");
        }
    }
}
