//! One server's parts, joined up. Nothing here touches the network, so tests can run several at once.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;

use crate::addresses::Addresses;
use crate::admission::Admission;
use crate::booking::{Bookings, Lookout};
use crate::club::Club;
use crate::config::Config;
use crate::director::Director;
use crate::ladder::Ladder;
use crate::matchmaker::Matchmaker;
use crate::meters::Meters;
use crate::pool::Pool;
use crate::pulse::Pulse;
use crate::registry::{Registry, Relay};
use crate::secret::SecretHash;
use crate::store::Stores;
use crate::task::Services;
use crate::threads::Threads;

const PROBE_PERIOD: Duration = Duration::from_secs(1);
const PROBE_TIME: Duration = Duration::from_secs(8);

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) stores: Stores,
    pub(crate) addresses: Arc<Addresses>,
    pub(crate) club: Arc<Club>,
    pub(crate) admission: Admission,
    pub(crate) director: Arc<Director>,
    pub(crate) ladder: Arc<Ladder>,
    pub(crate) registry: Arc<Registry>,
    pub(crate) services: Arc<Services>,
}

impl Node {
    /// A simulation hands in its own stores and relay, and a seeded source of random bits.
    pub(crate) fn new(
        config: &Config,
        stores: Stores,
        relay: Box<dyn Relay>,
        random_bits: fn() -> u128,
    ) -> Self {
        let (addresses, pool) = (Arc::new(Addresses::new(config)), Arc::new(Pool::default()));
        let club = Arc::new(Club::new(config, &stores));
        let (moving, to_move) = mpsc::unbounded_channel();
        let services = Arc::new(Services {
            store: stores.rooms.clone(),
            directory: stores.directory.clone(),
            addresses: addresses.clone(),
            club: club.clone(),
            pool: pool.clone(),
            moving,
            tournament_work: Default::default(),
            pulse: Pulse::new(),
            ai_threads: Threads::new(),
            heavy_threads: Default::default(),
            loading_threads: Threads::new(),
            meters: Meters::new(),
            house_rules: config.sheets.clone(),
            public_url: config.public_url.clone(),
            random_bits,
        });
        let registry =
            Arc::new(Registry::new(services.clone(), stores.cluster.clone(), relay, config.max_rooms));
        let admission = Admission {
            password: config.password.as_ref().map(|password| SecretHash::of_password(password.secret())),
            addresses: addresses.clone(),
            club: club.clone(),
            directory: stores.directory.clone(),
            matchmaker: Arc::new(Matchmaker::new(&stores, club.clone(), pool, registry.clone(), to_move)),
            registry: registry.clone(),
        };
        let bookings = Bookings { registry: registry.clone(), directory: stores.directory.clone() };
        let lookout = || Lookout::new(services.clone(), registry.clone(), stores.cluster.clone());
        let director = Arc::new(Director::new(services.clone(), bookings.clone(), lookout()));
        let ladder = Arc::new(Ladder {
            services: services.clone(),
            records: stores.matches.clone(),
            bookings,
            lookout: lookout(),
            matches_per_hour: config.ladder_matches_per_hour,
        });
        Self { stores, addresses, club, admission, director, ladder, registry, services }
    }

    /// Does for ever what a node does with no client asking.
    pub(crate) async fn run(&self) {
        tokio::join!(
            self.registry.keep_lease(),
            self.admission.matchmaker.run(),
            self.services.pulse.run(),
            self.club.run(),
            self.director.run(),
            self.ladder.run()
        );
    }

    /// Why the store cannot be used just now, if it cannot.
    pub(crate) fn trouble(&self) -> Option<String> {
        self.services.meters.probe_failure().or_else(|| match &self.stores.cluster {
            Some(cluster) => cluster.trouble().map(|error| error.0),
            None => self.services.meters.failure(),
        })
    }

    /// Probes the store for ever, for [`Self::trouble`].
    pub(crate) async fn watch_store(&self) {
        loop {
            let failure = match tokio::time::timeout(PROBE_TIME, self.stores.probe()).await {
                Ok(probed) => probed.err().map(|error| error.0),
                Err(_) => Some(format!("it has not answered for {} s", PROBE_TIME.as_secs())),
            };
            self.services.meters.note_probe(failure);
            tokio::time::sleep(PROBE_PERIOD).await;
        }
    }
}
