//! The flags of HTTPS.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Args;
use url::{Host, Url};

pub(super) const HTTPS_PORT: u16 = 443;
const HTTP_PORT: u16 = 80;

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "HTTPS")]
pub(crate) struct HttpsFlags {
    /// Serves HTTPS on 0.0.0.0:443, with a certificate for this name that it gets and renews. This accepts the authority's terms
    #[arg(long, env = "CAROM_DOMAIN", value_name = "NAME", value_parser = domain)]
    pub(crate) domain: Option<String>,

    /// The ACME authority that issues that certificate [default: Let's Encrypt]
    #[arg(long, env = "CAROM_ACME_DIRECTORY", value_name = "URL", value_parser = directory)]
    pub(crate) acme_directory: Option<Url>,

    /// A PEM file of the roots that vouch for that authority's own address [default: the system's roots]
    #[arg(long, env = "CAROM_ACME_ROOT", value_name = "FILE")]
    pub(crate) acme_root: Option<PathBuf>,

    /// Where that certificate and the account are kept [default: certificates, beside the database]
    #[arg(long, env = "CAROM_CERTIFICATE_DIR", value_name = "DIR")]
    pub(crate) certificate_dir: Option<PathBuf>,

    /// Serves HTTPS with your own certificate and its chain, in PEM. It is read again when it changes
    #[arg(long, env = "CAROM_TLS_CERT", value_name = "FILE")]
    pub(crate) tls_cert: Option<PathBuf>,

    /// That certificate's private key, in PEM
    #[arg(long, env = "CAROM_TLS_KEY", value_name = "FILE")]
    pub(crate) tls_key: Option<PathBuf>,

    /// Redirects plain HTTP at this address to the public URL [default: port 80 if --domain is served on port 443]
    #[arg(long, env = "CAROM_REDIRECT_LISTEN", value_name = "ADDR|off", value_parser = redirect)]
    redirect_listen: Option<Redirect>,
}

#[derive(Debug, Clone, Copy)]
enum Redirect {
    From(SocketAddr),
    Off,
}

impl HttpsFlags {
    pub(crate) fn is_on(&self) -> bool {
        self.domain.is_some() || self.tls_cert.is_some()
    }

    /// It has no port, since an authority checks a name at port 443, whichever port that is forwarded to.
    pub(super) fn implied_url(&self) -> Option<Url> {
        format!("https://{}", self.domain.as_ref()?).parse().ok()
    }

    /// Where plain HTTP is redirected from, when HTTPS is served at `listen`.
    pub(crate) fn redirect_address(&self, listen: SocketAddr) -> Option<SocketAddr> {
        match self.redirect_listen {
            Some(Redirect::From(address)) => Some(address),
            None if self.domain.is_some() && listen.port() == HTTPS_PORT => {
                Some((listen.ip(), HTTP_PORT).into())
            }
            _ => None,
        }
    }

    /// Not left to clap's rules, which would miss a variable that has been tidied into a default.
    pub(super) fn check(&self, public_url: Option<&Url>) -> Result<(), &'static str> {
        let names_authority =
            self.acme_directory.is_some() || self.acme_root.is_some() || self.certificate_dir.is_some();
        let redirects = matches!(self.redirect_listen, Some(Redirect::From(_)));
        Err(if self.tls_cert.is_some() != self.tls_key.is_some() {
            "--tls-cert and --tls-key go together; if one file holds both, name it twice"
        } else if self.domain.is_some() && self.tls_cert.is_some() {
            "--domain gets a certificate itself; with --tls-cert, give --listen and --public-url in its place"
        } else if self.domain.is_none() && names_authority {
            "--acme-directory, --acme-root and --certificate-dir need --domain"
        } else if self.is_on() && public_url.is_some_and(|url| url.scheme() != "https") {
            "this server speaks HTTPS, so --public-url must begin with https://"
        } else if redirects && !(self.is_on() && public_url.is_some()) {
            "--redirect-listen needs --domain, or --tls-cert and --public-url"
        } else {
            return Ok(());
        })
    }
}

/// Gives the name as a certificate has it: in lower case, and in Punycode if it is not ASCII.
fn domain(text: &str) -> Result<String, &'static str> {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    match Host::parse(text.trim().trim_end_matches('.')) {
        Ok(Host::Domain(name)) if name.len() <= 253 && name.split('.').all(is_label) => Ok(name),
        _ => Err("expected one name such as carom.example.org: no IP address, https://, port or wildcard"),
    }
}

fn directory(text: &str) -> Result<Url, &'static str> {
    let url = text.parse().ok().filter(|url: &Url| url.scheme() == "https");
    url.ok_or("expected an address such as https://ca.example.org/directory")
}

fn redirect(text: &str) -> Result<Redirect, &'static str> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(Redirect::Off);
    }
    text.parse().map(Redirect::From).or(Err("expected an address such as 0.0.0.0:80, or off"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_taken_as_a_certificate_has_it() {
        for (typed, name) in [
            ("Carom.Example.org.", Some("carom.example.org")),
            ("한국.example", Some("xn--3e0b707e.example")),
            ("https://carom.example.org", None),
            ("carom.example.org:443", None),
            ("*.example.org", None),
            ("a.example,b.example", None),
            ("../carom", None),
            ("192.0.2.1", None),
            ("", None),
        ] {
            assert_eq!(domain(typed).ok().as_deref(), name, "{typed}");
        }
    }
}
