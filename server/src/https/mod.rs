//! HTTPS: the certificate that the server shows, and keeping it fresh. `net/` shakes hands with it.

mod acme;
mod advice;
mod attempts;
mod hangups;
mod own_files;
mod pem;
mod shown;

use std::sync::Arc;

use anyhow::ensure;
use rustls_acme::acme::ACME_TLS_ALPN_NAME;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;

use self::acme::Acme;
use self::hangups::Hangups;
use self::own_files::OwnFiles;
use self::shown::Shown;
use crate::config::Config;
use crate::store::Location;

pub(crate) struct Https {
    pub(crate) acceptor: TlsAcceptor,
    source: Source,
    hangups: Hangups,
}

enum Source {
    Authority(Acme),
    Operator(OwnFiles),
}

impl Https {
    /// Reads whatever is on the disk, and asks nobody for anything. Gives none if the flags ask for plain HTTP.
    pub(crate) fn prepare(config: &Config, location: &Location) -> anyhow::Result<Option<Self>> {
        let (flags, site) = (&config.https, config.public_url.clone());
        ensure!(
            !(flags.is_on() && matches!(location, Location::Postgres)),
            "--domain and --tls-cert are for a single server. On PostgreSQL this is a node of a cluster, which \
             other nodes reach in plain HTTP, so end TLS at the load balancer; see docs/cluster.md"
        );
        let shown = Arc::new(Shown::default());
        let source = match (&flags.domain, &flags.tls_cert, &flags.tls_key) {
            (Some(domain), ..) => Source::Authority(Acme::open(domain, flags, location, shown.clone())?),
            (_, Some(chain), Some(key)) => Source::Operator(OwnFiles::open(chain, key, site, shown.clone())?),
            _ => return Ok(None),
        };
        let mut tls = ServerConfig::builder_with_provider(pem::provider())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(shown);
        tls.alpn_protocols = vec![b"http/1.1".to_vec(), ACME_TLS_ALPN_NAME.to_vec()];
        Ok(Some(Self { acceptor: Arc::new(tls).into(), source, hangups: Hangups::listen()? }))
    }

    /// Renews or reloads the certificate, and never ends.
    pub(crate) async fn keep_fresh(self) {
        match self.source {
            Source::Authority(acme) => acme.run(self.hangups).await,
            Source::Operator(files) => files.run(self.hangups).await,
        }
    }
}
