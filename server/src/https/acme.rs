//! Getting and renewing a certificate from an ACME authority.
//!
//! rustls-acme makes each order. When to order is decided here, since its own retries begin a second apart and
//! are forgotten at a restart.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, bail, ensure};
use async_trait::async_trait;
use futures_util::StreamExt;
use parking_lot::Mutex;
use rustls_acme::acme::{Account, LETS_ENCRYPT_PRODUCTION_DIRECTORY};
use rustls_acme::{AccountCache, AcmeConfig, CertCache, EventError};
use sha2::{Digest, Sha256};
use tokio::time::timeout;
use tokio_rustls::rustls::ClientConfig;
use url::Url;

use super::advice::Failure;
use super::attempts::Attempts;
use super::hangups::Hangups;
use super::pem::{self, Certificate};
use super::shown::Shown;
use crate::clock::{date_of, now_unix_s};
use crate::config::HttpsFlags;
use crate::limits::{CLOCK_CHECK_S, ORDER_TIME, STALE_NONCES};
use crate::private;
use crate::store::{Location, data_folder};

pub(super) struct Acme {
    domain: String,
    directory: Url,
    client: Arc<ClientConfig>,
    /// Each authority has its own, so that a trial's certificate is not kept in use.
    folder: PathBuf,
    attempts: Attempts,
    shown: Arc<Shown>,
    /// The key and chain in use, while the disk has refused them.
    unsaved: Option<Vec<u8>>,
}

impl Acme {
    pub(super) fn open(
        domain: &str,
        flags: &HttpsFlags,
        location: &Location,
        shown: Arc<Shown>,
    ) -> anyhow::Result<Self> {
        let directory = flags.acme_directory.clone().unwrap_or(LETS_ENCRYPT_PRODUCTION_DIRECTORY.parse()?);
        let folder = match (&flags.certificate_dir, location) {
            (Some(folder), _) => folder.clone(),
            (None, Location::File(database)) => database.with_file_name("certificates"),
            (None, _) => {
                data_folder().context("there is no home folder; give --certificate-dir")?.join("certificates")
            }
        };
        let host = directory.domain().unwrap_or("authority");
        let folder = folder.join(format!("{host}-{}", hex::encode(&Sha256::digest(directory.as_str())[..4])));
        let client = ClientConfig::builder_with_provider(pem::provider())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(pem::roots(flags.acme_root.as_deref())?)
            .with_no_client_auth();
        let (domain, client, attempts) = (domain.to_owned(), Arc::new(client), Attempts::default());
        let mut acme = Self { domain, directory, client, folder, attempts, shown, unsaved: None };
        acme.load();
        Ok(acme)
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.domain))
    }

    fn load(&mut self) {
        let noted = fs::read(self.file("attempts")).unwrap_or_default();
        self.attempts = serde_json::from_slice(&noted).unwrap_or_default();
        let file = self.file("pem");
        match pem::read(&file).and_then(|text| Certificate::of_bundle(&text)) {
            Ok(certificate) => {
                let until = date_of(certificate.expires_unix_s);
                tracing::info!("using the certificate in {}, which lasts until {until}", file.display());
                self.shown.show(certificate);
            }
            Err(error) if file.exists() => tracing::warn!("{} will be replaced: {error:#}", file.display()),
            Err(_) => tracing::info!("nobody can connect until there is a certificate for {}", self.domain),
        }
    }

    pub(super) async fn run(mut self, mut hangups: Hangups) {
        self.shown.report_expiry();
        if self.attempts.next_unix_s(now_unix_s()) > now_unix_s().max(self.due_unix_s()) {
            tracing::warn!("the last attempt at a certificate did not succeed. {}", self.next_attempt());
        }
        loop {
            self.wait(&mut hangups).await;
            let Err(error) = self.attempt().await else { continue };
            self.attempts.note_failure_at(now_unix_s());
            // If this fails, the attempt is noted already, or its own error says why not.
            self.save_attempts().await.ok();
            let next = self.next_attempt();
            tracing::error!("cannot get a certificate for {}: {error:#}. {next}", self.domain);
            metrics::counter!("carom_certificate_errors_total").increment(1);
        }
    }

    fn due_unix_s(&self) -> u64 {
        self.shown.certificate().as_ref().map_or(0, renewal_unix_s)
    }

    fn next_attempt(&mut self) -> String {
        let at_unix_s = self.attempts.next_unix_s(now_unix_s()).max(self.due_unix_s()).max(now_unix_s());
        let sooner = if self.due_unix_s() <= now_unix_s() { "or on SIGHUP" } else { "or after a restart" };
        format!("The next attempt is at {}, {sooner}", date_of(at_unix_s))
    }

    /// SIGHUP ends the wait after a failure, but never renews a certificate early.
    async fn wait(&mut self, hangups: &mut Hangups) {
        loop {
            let now = now_unix_s();
            let wait_s = self.due_unix_s().max(self.attempts.next_unix_s(now)).saturating_sub(now);
            if wait_s == 0 {
                return;
            }
            let is_asked = hangups.comes_within(Duration::from_secs(wait_s.min(CLOCK_CHECK_S))).await;
            self.save_again().await;
            if is_asked && self.due_unix_s() <= now_unix_s() {
                return;
            }
        }
    }

    async fn attempt(&mut self) -> anyhow::Result<()> {
        self.attempts = self.attempts.and_one_at(now_unix_s());
        // An attempt that cannot be noted is not made, since nor could its certificate be kept.
        self.save_attempts().await?;
        let account = self.account().await?;
        tracing::info!("asking {} for a certificate for {}", self.directory, self.domain);
        let ordered = timeout(ORDER_TIME, self.order(&account)).await;
        self.shown.answer_challenges(None);
        let bundle = ordered.unwrap_or_else(|_| Err(Failure::silence().into()));
        if bundle.as_ref().is_err_and(|error| error.downcast_ref().is_some_and(Failure::is_rate_limit)) {
            self.attempts.note_rate_limit();
        }
        self.take(bundle?).await
    }

    async fn take(&mut self, bundle: Vec<u8>) -> anyhow::Result<()> {
        let certificate = Certificate::of_bundle(&String::from_utf8_lossy(&bundle))
            .context("the authority's certificate cannot be used")?;
        let until = date_of(certificate.expires_unix_s);
        let saved = save(self.file("pem"), bundle.clone()).await;
        self.unsaved = saved.is_err().then_some(bundle);
        self.shown.show(certificate);
        saved.context("the new one is in use, and saving it is tried again each minute and on SIGHUP")?;
        // Otherwise a clock that runs ahead would order one certificate after another.
        ensure!(
            self.due_unix_s() > now_unix_s(),
            "the new one lasts until {until}, so it is due for renewal already. Check this machine's clock"
        );
        self.attempts = Attempts::default();
        self.save_attempts().await?;
        tracing::info!("got a certificate for {}, which lasts until {until}", self.domain);
        Ok(())
    }

    /// Otherwise a restart would order another. The first failure was logged, and the rest are not.
    async fn save_again(&mut self) {
        let Some(bundle) = self.unsaved.clone() else { return };
        if save(self.file("pem"), bundle).await.is_err() {
            return;
        }
        self.unsaved = None;
        tracing::info!("the certificate is now saved in {}", self.file("pem").display());
        if self.due_unix_s() > now_unix_s() {
            self.attempts = Attempts::default();
            self.save_attempts().await.ok();
        }
    }

    async fn save_attempts(&self) -> anyhow::Result<()> {
        save(self.file("attempts"), serde_json::to_vec(&self.attempts)?).await
    }

    async fn account(&self) -> anyhow::Result<Vec<u8>> {
        let file = self.folder.join("account.der");
        match fs::read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let key = Account::generate_key_pair();
                save(file, key.clone()).await.map(|()| key)
            }
            read => read.with_context(|| format!("cannot read {}", file.display())),
        }
    }

    /// Gives a private key and its chain, in PEM.
    async fn order(&self, account: &[u8]) -> anyhow::Result<Vec<u8>> {
        let issued = Arc::new(Mutex::new(None));
        let mut state = AcmeConfig::new_with_client_config([&self.domain], self.client.clone())
            .directory(&self.directory)
            .cache(Handover { account: account.to_vec(), issued: issued.clone() })
            .state();
        self.shown.answer_challenges(Some(state.resolver()));
        let mut stale_nonces = 0;
        while let Some(event) = state.next().await {
            match event {
                Err(EventError::Order(error)) => match Failure::from(error) {
                    failure if failure.is_stale_nonce() && stale_nonces < STALE_NONCES => stale_nonces += 1,
                    failure => return Err(failure.into()),
                },
                Err(error) => return Err(error.into()),
                Ok(_) => {}
            }
            if let Some(bundle) = issued.lock().take() {
                return Ok(bundle);
            }
        }
        bail!("the order ended without a certificate")
    }
}

/// When a third of its life is left.
fn renewal_unix_s(certificate: &Certificate) -> u64 {
    certificate.expires_unix_s - certificate.expires_unix_s.saturating_sub(certificate.begins_unix_s) / 3
}

async fn save(file: PathBuf, bytes: Vec<u8>) -> anyhow::Result<()> {
    let what = format!("cannot write {} (check the disk, or give --certificate-dir)", file.display());
    tokio::task::spawn_blocking(move || private::write(&file, &bytes)).await?.context(what)
}

/// Stands in for rustls-acme's cache. It gives the account and no certificate, so an order begins at once.
struct Handover {
    account: Vec<u8>,
    issued: Arc<Mutex<Option<Vec<u8>>>>,
}

#[async_trait]
impl CertCache for Handover {
    type EC = Infallible;

    async fn load_cert(&self, _: &[String], _: &str) -> Result<Option<Vec<u8>>, Infallible> {
        Ok(None)
    }

    async fn store_cert(&self, _: &[String], _: &str, bundle: &[u8]) -> Result<(), Infallible> {
        *self.issued.lock() = Some(bundle.to_vec());
        Ok(())
    }
}

#[async_trait]
impl AccountCache for Handover {
    type EA = Infallible;

    async fn load_account(&self, _: &[String], _: &str) -> Result<Option<Vec<u8>>, Infallible> {
        Ok(Some(self.account.clone()))
    }

    async fn store_account(&self, _: &[String], _: &str, _: &[u8]) -> Result<(), Infallible> {
        Ok(())
    }
}
