//! Opening a byte stream to a server, with TLS if its address asks for it.

use std::io;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{
    AlertDescription, CertificateError, ClientConfig, Error as TlsError, RootCertStore,
};

use super::{Address, Server};
use crate::Error;

const DIAL_LIMIT: Duration = Duration::from_secs(10);

pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Trusts what the system trusts, so that a club's own authority works too.
static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
    let found = rustls_native_certs::load_native_certs();
    found.errors.iter().for_each(|error| tracing::warn!("{error}"));
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(found.certs);
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc")]
    let provider = Arc::new(ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth();
    Arc::new(config).into()
});

impl Server {
    pub(crate) async fn dial(&self) -> Result<Box<dyn Stream>, Error> {
        let dialled = timeout(DIAL_LIMIT, dial(&self.address)).await;
        let silence = |_| self.unreachable(format!("no answer in {} s", DIAL_LIMIT.as_secs()));
        dialled.map_err(silence)?.map_err(|cause| self.unreachable(cause))
    }
}

async fn dial(address: &Address) -> io::Result<Box<dyn Stream>> {
    let stream = TcpStream::connect((address.host.as_str(), address.port)).await?;
    stream.set_nodelay(true)?;
    if !address.is_secure {
        return Ok(Box::new(stream));
    }
    let name = ServerName::try_from(address.host.clone()).map_err(io::Error::other)?;
    let secured = TLS.connect(name, stream).await;
    Ok(Box::new(secured.map_err(explain)?))
}

fn explain(cause: io::Error) -> io::Error {
    let advice = match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(TlsError::InvalidCertificate(
            CertificateError::UnknownIssuer | CertificateError::BadSignature,
        )) => "; to trust a private authority, name its root's file in SSL_CERT_FILE",
        Some(TlsError::AlertReceived(AlertDescription::AccessDenied)) => "; it may have no certificate yet",
        _ => "",
    };
    io::Error::other(format!("TLS failed: {cause}{advice}"))
}
