//! What every request handler shares.

use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::errands::Errands;
use super::relay::SocketRelay;
use super::route::OwnRoute;
use crate::config::Config;
use crate::node::Node;
use crate::store::Stores;

#[derive(Debug)]
pub(crate) struct AppState {
    pub(crate) node: Node,
    pub(crate) stopping: CancellationToken,
    /// The open WebSockets, which a stopping server waits for.
    pub(crate) sockets: TaskTracker,
    pub(super) free_sockets: Semaphore,
    pub(super) errands: Errands,
    pub(super) route: Arc<OwnRoute>,
    pub(super) origins: Vec<url::Origin>,
    pub(super) public_origin: Option<url::Origin>,
    pub(super) public_url: Option<url::Url>,
    /// The server speaks TLS itself.
    pub(super) is_https: bool,
}

impl AppState {
    pub(crate) fn new(config: &Config, stores: Stores) -> Arc<Self> {
        let relay = SocketRelay::default();
        Arc::new(Self {
            route: relay.route.clone(),
            node: Node::new(config, stores, Box::new(relay), rand::random),
            stopping: CancellationToken::new(),
            sockets: TaskTracker::new(),
            free_sockets: Semaphore::new(config.max_sockets as usize),
            errands: Errands::new(),
            public_origin: config.public_url.as_ref().map(url::Url::origin),
            origins: config.allow_origin.iter().chain(&config.public_url).map(url::Url::origin).collect(),
            public_url: config.public_url.clone(),
            is_https: config.https.is_on(),
        })
    }
}
