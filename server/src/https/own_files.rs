//! The operator's own certificate, which is read again when its files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use url::Url;

use super::hangups::Hangups;
use super::pem::{self, Certificate};
use super::shown::Shown;
use crate::clock::{date_of, now_unix_s};

const LOOKING_PERIOD: Duration = Duration::from_secs(1);
const WARNING_S: u64 = 7 * 24 * 60 * 60;
/// This machine's clock may be that far behind the authority's.
const CLOCK_SLACK_S: u64 = 5 * 60;

pub(super) struct OwnFiles {
    /// The chain and the key.
    files: [PathBuf; 2],
    /// What they held at the last look.
    seen: Texts,
    /// What they held when they were last used or refused.
    tried: Texts,
    /// When to try them again, if they were refused for being early.
    due_unix_s: Option<u64>,
    /// The public URL.
    site: Option<Url>,
    shown: Arc<Shown>,
}

/// What each file holds, or why it cannot be read. Comparing these notices every way of replacing a file.
type Texts = [Result<String, String>; 2];

impl OwnFiles {
    pub(super) fn open(
        chain: &Path,
        key: &Path,
        site: Option<Url>,
        shown: Arc<Shown>,
    ) -> anyhow::Result<Self> {
        let files = [chain.to_owned(), key.to_owned()];
        let tried = read(&files);
        let own = Self { seen: tried.clone(), tried, files, due_unix_s: None, site, shown };
        let certificate = own.parse()?;
        // Whoever still has a use for it is better served than by a server that will not start.
        if let Err(error) = check_dates(&certificate, now_unix_s()).and(own.check_name(&certificate)) {
            tracing::error!("{error}");
        }
        own.show(certificate);
        Ok(own)
    }

    pub(super) async fn run(mut self, mut hangups: Hangups) {
        self.shown.report_expiry();
        let mut warned_of_unix_s = None;
        loop {
            let expires_unix_s =
                self.shown.certificate().as_ref().map(|certificate| certificate.expires_unix_s);
            if let Some(soon_unix_s) = expires_unix_s.filter(|unix_s| *unix_s < now_unix_s() + WARNING_S)
                && warned_of_unix_s.replace(soon_unix_s) != Some(soon_unix_s)
            {
                let (file, until) = (self.files[0].display(), date_of(soon_unix_s));
                tracing::error!(
                    "the certificate in use lasts only until {until}; put a renewed one in {file}"
                );
            }
            let is_asked = hangups.comes_within(LOOKING_PERIOD).await;
            let files = self.files.clone();
            let Ok(texts) = tokio::task::spawn_blocking(move || read(&files)).await else { continue };
            self.look(texts, is_asked, now_unix_s());
        }
    }

    fn look(&mut self, texts: Texts, is_asked: bool, now_unix_s: u64) {
        let is_due = self.due_unix_s.is_some_and(|due_unix_s| due_unix_s <= now_unix_s);
        // Files that have just changed may be half written, and a chain that lacks its end still parses.
        if is_asked || (texts == self.seen && (is_due || texts != self.tried)) {
            self.tried = texts.clone();
            self.reload(now_unix_s);
        }
        self.seen = texts;
    }

    fn reload(&mut self, now_unix_s: u64) {
        let parsed = self.parse();
        self.due_unix_s = parsed.as_ref().ok().map(due_unix_s).filter(|due_unix_s| *due_unix_s > now_unix_s);
        // Behind a proxy that has a certificate of its own, none need name the site.
        let was_named = self.shown.certificate().as_ref().is_some_and(|it| self.check_name(it).is_ok());
        let checked = parsed.and_then(|certificate| {
            check_dates(&certificate, now_unix_s)?;
            was_named.then(|| self.check_name(&certificate)).transpose()?;
            Ok(certificate)
        });
        match checked {
            Ok(certificate) => self.show(certificate),
            Err(error) => {
                tracing::error!("{error:#}. The earlier certificate stays in use");
                metrics::counter!("carom_certificate_errors_total").increment(1);
            }
        }
    }

    fn check_name(&self, certificate: &Certificate) -> anyhow::Result<()> {
        let Some(site) = &self.site else { return Ok(()) };
        ensure!(certificate.is_for(site), "--tls-cert does not name the host of --public-url {site}");
        Ok(())
    }

    fn show(&self, certificate: Certificate) {
        let (file, until) = (self.files[0].display(), date_of(certificate.expires_unix_s));
        self.shown.show(certificate);
        tracing::info!("using the certificate in {file}, which lasts until {until}");
    }

    fn parse(&self) -> anyhow::Result<Certificate> {
        let [chain_file, key_file] = self.files.each_ref().map(|file| file.display());
        let [chain, key] = self.tried.clone().map(|text| text.map_err(|cause| anyhow!(cause)));
        let chain = chain.and_then(|text| pem::certificates(&text));
        let key = key.and_then(|text| pem::private_key(&text));
        Certificate::new(
            chain.with_context(|| format!("cannot use --tls-cert {chain_file}"))?,
            key.with_context(|| format!("cannot use --tls-key {key_file}"))?,
        )
        .with_context(|| format!("cannot use --tls-cert {chain_file} with --tls-key {key_file}"))
    }
}

fn read(files: &[PathBuf; 2]) -> Texts {
    files.each_ref().map(|file| pem::read(file).map_err(|error| error.to_string()))
}

/// From when a certificate is taken up.
fn due_unix_s(certificate: &Certificate) -> u64 {
    certificate.begins_unix_s.saturating_sub(CLOCK_SLACK_S)
}

fn check_dates(certificate: &Certificate, now_unix_s: u64) -> anyhow::Result<()> {
    ensure!(
        due_unix_s(certificate) <= now_unix_s,
        "--tls-cert is valid only from {}; wait until then, or check this machine's clock",
        date_of(certificate.begins_unix_s)
    );
    ensure!(
        now_unix_s <= certificate.expires_unix_s,
        "--tls-cert expired at {}; renew it, or check this machine's clock",
        date_of(certificate.expires_unix_s)
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use carom_tests::{Authority, Issued, tempdir};

    use super::*;

    #[tokio::test]
    async fn a_certificate_is_taken_up_from_five_minutes_before_its_start_until_its_end() {
        let (authority, folder) = (Authority::create().await, tempdir().unwrap());
        let file = folder.path().join("both.pem");
        let issue = async |days| {
            let Issued { chain, key } = authority.issue("DNS:localhost", days).await;
            std::fs::write(&file, chain + &key).unwrap();
            Certificate::of_bundle(&pem::read(&file).unwrap()).unwrap()
        };
        let old = issue(1).await;
        let mut own = OwnFiles::open(&file, &file, None, Arc::default()).unwrap();
        let mut shown_at = |now_unix_s| {
            own.look(read(&own.files), false, now_unix_s);
            own.shown.certificate().unwrap().expires_unix_s
        };

        let new = issue(30).await;
        let early = [301, 301, 301, 300].map(|lead_s| shown_at(new.begins_unix_s - lead_s));
        assert_eq!(early, [old.expires_unix_s, old.expires_unix_s, old.expires_unix_s, new.expires_unix_s]);

        let next = issue(60).await;
        assert_eq!([(); 2].map(|()| shown_at(next.expires_unix_s + 1)), [new.expires_unix_s; 2]);
        let last = issue(90).await;
        assert_eq!(
            [(); 2].map(|()| shown_at(last.expires_unix_s)),
            [new.expires_unix_s, last.expires_unix_s]
        );
    }
}
