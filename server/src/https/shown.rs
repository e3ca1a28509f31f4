//! The certificate that each new connection is shown.

use std::sync::Arc;

use parking_lot::RwLock;
use rustls_acme::{ResolvesServerCertAcme, is_tls_alpn_challenge};
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;

use super::pem::Certificate;

#[derive(Debug, Default)]
pub(super) struct Shown {
    certificate: RwLock<Option<Certificate>>,
    /// What answers the authority, while an order is under way.
    challenges: RwLock<Option<Arc<ResolvesServerCertAcme>>>,
}

impl Shown {
    pub(super) fn certificate(&self) -> Option<Certificate> {
        self.certificate.read().clone()
    }

    pub(super) fn show(&self, certificate: Certificate) {
        *self.certificate.write() = Some(certificate);
        self.report_expiry();
    }

    pub(super) fn report_expiry(&self) {
        let expires_unix_s = self.certificate().map_or(0, |certificate| certificate.expires_unix_s);
        metrics::gauge!("carom_certificate_expiry_timestamp_seconds").set(expires_unix_s as f64);
    }

    pub(super) fn answer_challenges(&self, challenges: Option<Arc<ResolvesServerCertAcme>>) {
        *self.challenges.write() = challenges;
    }
}

impl ResolvesServerCert for Shown {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        if is_tls_alpn_challenge(&hello) {
            return self.challenges.read().as_ref()?.resolve(hello);
        }
        Some(self.certificate()?.key)
    }
}
