//! Reading certificates and keys from PEM files. No error quotes a file, which may hold a key.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use tokio_rustls::rustls::client::verify_server_name;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::sign::CertifiedKey;
use tokio_rustls::rustls::{self, RootCertStore};
use url::Url;
use x509_parser::parse_x509_certificate;

use crate::limits::PEM_BYTES;

const DAMAGED: &str = "it is cut short or damaged; each -----BEGIN and -----END must start a line of its own";

/// A chain with the key that belongs to it.
#[derive(Debug, Clone)]
pub(super) struct Certificate {
    pub(super) key: Arc<CertifiedKey>,
    pub(super) begins_unix_s: u64,
    pub(super) expires_unix_s: u64,
}

impl Certificate {
    pub(super) fn new(
        chain: Vec<CertificateDer<'static>>,
        key: PrivateKeyDer<'static>,
    ) -> anyhow::Result<Self> {
        let validity = parse_x509_certificate(chain.first().context(DAMAGED)?)?.1.validity().clone();
        let [begins_unix_s, expires_unix_s] =
            [validity.not_before, validity.not_after].map(|time| time.timestamp().try_into().unwrap_or(0));
        let key = CertifiedKey::from_der(chain, key, &provider()).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                anyhow!("the key is not that of the first certificate; the server's own must come before its chain")
            }
            rustls::Error::InvalidCertificate(_) => {
                anyhow!("the certificate must be of X.509 version 3, with a subjectAltName ({error})")
            }
            _ => anyhow!("the key must be RSA of 2,048 to 4,096 bits, ECDSA on P-256 or P-384, or Ed25519 ({error})"),
        })?;
        Ok(Self { key: Arc::new(key), begins_unix_s, expires_unix_s })
    }

    /// Whether a client that dials the URL would take it for that host's.
    pub(super) fn is_for(&self, site: &Url) -> bool {
        let name = ServerName::try_from(site.host_str().unwrap_or_default().trim_matches(['[', ']']));
        let leaf = self.key.end_entity_cert().and_then(ParsedCertificate::try_from);
        name.ok().zip(leaf.ok()).is_some_and(|(name, leaf)| verify_server_name(&leaf, &name).is_ok())
    }

    /// From one text that holds both.
    pub(super) fn of_bundle(text: &str) -> anyhow::Result<Self> {
        Self::new(certificates(text)?, private_key(text)?)
    }
}

pub(super) fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc")]
    Arc::new(ring::default_provider())
}

pub(super) fn read(file: &Path) -> anyhow::Result<String> {
    let found = fs::metadata(file)?;
    ensure!(found.is_file(), "it is not a file");
    ensure!(found.len() <= PEM_BYTES, "it is larger than {} MiB", PEM_BYTES >> 20);
    let bytes = fs::read(file)?;
    ensure!(!bytes.contains(&0), "it is binary or UTF-16; save it as PEM, in ASCII or UTF-8");
    // Files that were joined may each have brought a byte order mark.
    Ok(String::from_utf8_lossy(&bytes).replace('\u{feff}', ""))
}

pub(super) fn certificates(text: &str) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let begun = text.matches("BEGIN CERTIFICATE-").count();
    ensure!(begun > 0, "it holds no certificate, which would start with -----BEGIN CERTIFICATE-----");
    let found: Vec<_> =
        CertificateDer::pem_slice_iter(text.as_bytes()).collect::<Result<_, _>>().ok().context(DAMAGED)?;
    // The parser passes over a marker that is out of place, and a part of the chain would be lost unseen.
    ensure!(found.len() == begun && found.iter().all(|it| parse_x509_certificate(it).is_ok()), DAMAGED);
    Ok(found)
}

pub(super) fn private_key(text: &str) -> anyhow::Result<PrivateKeyDer<'static>> {
    ensure!(
        !["BEGIN ENCRYPTED", "4,ENCRYPTED"].iter().any(|mark| text.contains(mark)),
        "the key has a passphrase; `openssl pkey` writes a copy without one"
    );
    match PrivateKeyDer::from_pem_slice(text.as_bytes()) {
        Ok(key) => Ok(key),
        Err(pem::Error::NoItemsFound) => {
            bail!("it holds no private key, whose first line would be such as -----BEGIN PRIVATE KEY-----")
        }
        Err(_) => bail!(DAMAGED),
    }
}

/// The roots in that file, or else the system's.
pub(super) fn roots(file: Option<&Path>) -> anyhow::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    match file {
        Some(file) => {
            let mut add =
                || certificates(&read(file)?)?.into_iter().try_for_each(|it| anyhow::Ok(roots.add(it)?));
            add().with_context(|| format!("cannot use --acme-root {}", file.display()))?;
        }
        None => {
            let (added, _) = roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
            ensure!(
                added > 0,
                "this system trusts no authority; install ca-certificates, or give --acme-root"
            );
        }
    }
    Ok(roots)
}
