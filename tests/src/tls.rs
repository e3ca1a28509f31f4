//! A private authority made with `openssl`, and a client that trusts one root.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::process::Command;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName};
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::http::exchange;
use crate::{Answer, expect, tempdir};

const NEW_KEY: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";

/// A root and its key, which are deleted when this is dropped.
#[derive(Debug)]
pub struct Authority(TempDir);

/// A certificate and its key, in PEM.
#[derive(Debug, Clone)]
pub struct Issued {
    /// The certificate, and then the root.
    pub chain: String,
    /// Its private key.
    pub key: String,
}

impl Authority {
    /// Makes a new root.
    pub async fn create() -> Self {
        let authority = Self(tempdir().expect("a folder"));
        authority
            .openssl(&format!("req -x509 {NEW_KEY} -subj /CN=root -keyout root.key -out root.pem"))
            .await;
        authority
    }

    /// Gives the file of the root's certificate.
    pub fn root(&self) -> PathBuf {
        self.0.path().join("root.pem")
    }

    /// Issues a certificate that lasts that many days. `name` is such as `DNS:localhost`.
    pub async fn issue(&self, name: &str, days: u32) -> Issued {
        std::fs::write(self.0.path().join("names"), format!("subjectAltName={name}")).expect("a folder");
        self.openssl(&format!("req {NEW_KEY} -subj /CN=leaf -keyout leaf.key -out leaf.csr")).await;
        let signer = "-CA root.pem -CAkey root.key -CAcreateserial";
        self.openssl(&format!("x509 -req -in leaf.csr {signer} -extfile names -days {days} -out leaf.pem"))
            .await;
        let read = |name: &str| std::fs::read_to_string(self.0.path().join(name)).expect("openssl wrote it");
        Issued { chain: read("leaf.pem") + &read("root.pem"), key: read("leaf.key") }
    }

    async fn openssl(&self, words: &str) {
        let run = Command::new("openssl").args(words.split(' ')).current_dir(&self.0).output().await;
        let output = run.expect("openssl is on PATH; scripts/test installs it");
        assert!(output.status.success(), "{output:?}");
    }
}

impl Issued {
    /// Gives the certificate as a server shows it.
    pub fn leaf(&self) -> Vec<u8> {
        CertificateDer::from_pem_slice(self.chain.as_bytes()).expect("a certificate").to_vec()
    }
}

/// It connects to any address, and expects a certificate for one name there.
#[derive(Debug)]
pub struct TlsClient {
    config: Arc<ClientConfig>,
    name: ServerName<'static>,
}

impl TlsClient {
    /// Makes one that trusts only the root in that file.
    pub fn new(root: &Path, name: &str) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(root).expect("a certificate")).expect("a root");
        #[allow(deprecated, reason = "it is the provider that the server uses")]
        let builder = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
        let builder = builder.with_safe_default_protocol_versions().expect("ring supports them");
        let config = builder.with_root_certificates(roots).with_no_client_auth();
        Self { config: Arc::new(config), name: name.to_owned().try_into().expect("a name") }
    }

    async fn connect(&self, address: &str) -> io::Result<TlsStream<TcpStream>> {
        let (connector, tcp) = (TlsConnector::from(self.config.clone()), TcpStream::connect(address).await?);
        expect("a handshake", connector.connect(self.name.clone(), tcp)).await
    }

    /// Gives the certificate that the server shows, if it has one that can be trusted.
    pub async fn leaf(&self, address: &str) -> Option<Vec<u8>> {
        Some(self.connect(address).await.ok()?.get_ref().1.peer_certificates()?.first()?.to_vec())
    }

    /// Sends one request, as [`crate::try_request`] does.
    pub async fn request(
        &self,
        address: &str,
        line: &str,
        headers: &[&str],
        body: &Value,
    ) -> io::Result<Answer> {
        exchange(self.connect(address).await?, address, line, headers, body).await
    }
}
