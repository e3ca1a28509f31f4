//! HTTPS on the operator's own certificate, and the headers of every response.

use std::path::PathBuf;

use carom_tests::{Authority, Issued, TestMember, TestServer, TlsClient, expect, poll, request, tempdir};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const NAME: &str = "DNS:localhost";

struct Site {
    authority: Authority,
    issued: Issued,
    client: TlsClient,
    files: [PathBuf; 2],
}

impl Site {
    async fn new() -> Self {
        let authority = Authority::create().await;
        let files = ["chain.pem", "key.pem"].map(|name| authority.root().with_file_name(name));
        let (client, issued) =
            (TlsClient::new(&authority.root(), "localhost"), authority.issue(NAME, 30).await);
        let site = Self { authority, issued, client, files };
        site.write(&site.issued.chain, &site.issued.key);
        site
    }

    fn write(&self, chain: impl AsRef<[u8]>, key: impl AsRef<[u8]>) {
        std::fs::write(&self.files[0], chain).and(std::fs::write(&self.files[1], key)).unwrap();
    }

    async fn serve(&self, flags: &[&str]) -> Result<TestServer, String> {
        let [chain, key] = self.files.each_ref().map(|file| file.to_str().unwrap());
        let own = ["--tls-cert", chain, "--tls-key", key, "--admin-listen", "127.0.0.1:0"];
        TestServer::launch(&[&own, flags].concat(), "info").await
    }
}

#[tokio::test]
async fn new_files_are_taken_up_and_bad_ones_are_not() {
    let site = Site::new().await;
    let server = site.serve(&["--public-url", "https://localhost"]).await.unwrap();
    let foreign = site.authority.issue("DNS:other.example", 30).await;
    let (old, new, expired) =
        (&site.issued, site.authority.issue(NAME, 30).await, site.authority.issue(NAME, 0).await);
    let errors = async || server.metric("carom_certificate_errors_total").await.unwrap();
    for (chain, key, is_signalled) in [
        (&*expired.chain, &expired.key, false),
        (&new.chain, &old.key, true),
        (&foreign.chain, &foreign.key, true),
        (&new.chain[..new.chain.len() - 100], &new.key, true),
    ] {
        let before = errors().await;
        site.write(chain, key);
        if is_signalled {
            server.signal("HUP").await;
        }
        poll("the files to be refused", async || errors().await > before).await;
        assert_eq!(site.client.leaf(&server.address).await, Some(old.leaf()));
    }
    // Only the signal has files read again that have not changed.
    let before = errors().await;
    server.signal("HUP").await;
    poll("the files to be read again", async || errors().await > before).await;

    site.write(&new.chain, &new.key);
    poll("the new certificate", async || site.client.leaf(&server.address).await == Some(new.leaf())).await;
    let log = server.stop().await;
    let causes = ["expired at", "not that of the first", "does not name the host", "cut short"];
    assert!(causes.iter().all(|it| log.contains(it)), "{log}");
}

#[tokio::test]
async fn files_are_read_as_people_save_them_or_refused_with_the_cause() {
    let site = Site::new().await;
    let Issued { chain, key } = &site.issued;
    let from_windows = |text: &str| text.replace("-----BEGIN", "\u{feff}-----BEGIN").replace('\n', "\r\n");
    let both = format!("Bag Attributes\n{key}\n\n{chain}");
    for (chain, key) in [(from_windows(chain), from_windows(key)), (both.clone(), both)] {
        site.write(chain, key);
        let server = site.serve(&[]).await.unwrap();
        assert_eq!(site.client.leaf(&server.address).await, Some(site.issued.leaf()));
    }
    let lines: Vec<_> = chain.lines().collect();
    for (chain, secret, cause) in [
        (key.clone().into_bytes(), chain.clone(), "chain.pem: it holds no certificate"),
        (chain.clone().into(), String::new(), "key.pem: it holds no private key"),
        (chain.clone().into(), key.replace("PRIVATE", "ENCRYPTED PRIVATE"), "passphrase"),
        (chain.clone().into(), key.replace('\n', " "), "key.pem: it is cut short"),
        (chain.replace("-\n-", "--").into(), key.clone(), "a line of its own"),
        ([&lines[..2], &lines[3..]].concat().join("\n").into(), key.clone(), "damaged"),
        (site.issued.leaf(), key.clone(), "binary"),
        (chain.repeat(2_000).into(), key.clone(), "larger than 1 MiB"),
    ] {
        site.write(chain, secret);
        let log = site.serve(&[]).await.unwrap_err();
        assert!(log.contains(cause) && !log.contains(key.lines().nth(1).unwrap()), "{cause}: {log}");
    }
}

#[tokio::test]
async fn flags_that_cannot_go_together_are_refused() {
    let (own, fetched) =
        ("--tls-cert a --tls-key b", "--domain localhost --acme-directory https://127.0.0.1:1");
    for (flags, cause) in [
        ("--tls-cert a".to_owned(), "go together"),
        ("--acme-root a".to_owned(), "need --domain"),
        (own.to_owned(), "cannot use --tls-cert a"),
        (format!("{fetched} --acme-root a"), "cannot use --acme-root a"),
        (format!("{fetched} {own}"), "gets a certificate itself"),
        (format!("{own} --public-url http://localhost"), "must begin with https://"),
        (format!("{own} --redirect-listen 127.0.0.1:0"), "--redirect-listen needs"),
        (format!("{own} --database postgres://127.0.0.1:1/carom"), "end TLS at the load balancer"),
        (format!("{fetched} --database postgres://127.0.0.1:1/carom"), "end TLS at the load balancer"),
    ] {
        let log = TestServer::launch(&Vec::from_iter(flags.split(' ')), "info").await.unwrap_err();
        assert!(log.contains(cause), "{flags}: {log}");
    }
}

#[tokio::test]
async fn every_response_has_the_headers_and_over_tls_cookies_are_secure() {
    let (site, page) = (Site::new().await, tempdir().unwrap());
    std::fs::write(page.path().join("index.html"), "page").unwrap();
    let flags = ["--page-dir", page.path().to_str().unwrap()];
    let (plain, secure) = (TestServer::with_admin(&flags).await, site.serve(&flags).await.unwrap());
    let ask = async |line: &str, headers: &[&str], body: &Value| {
        site.client.request(&secure.address, line, headers, body).await.unwrap()
    };
    for line in ["GET /", "GET /healthz", "GET /api/rooms", "GET /api/darts", "GET /ws", "PUT /"] {
        let answers = [
            (ask(line, &[], &Value::Null).await, true),
            (request(&plain.address, line, &[]).await, false),
            (secure.admin(line, &[]).await, false),
        ];
        for (answer, is_tls) in answers {
            let policy = answer.header("content-security-policy").unwrap();
            assert!(policy.starts_with("default-src 'none'") && policy.ends_with("frame-ancestors 'none'"));
            assert_eq!(policy.contains("script-src"), answer.body == "page", "{answer:?}");
            assert_eq!(answer.header("x-content-type-options"), Some("nosniff"));
            assert_eq!(answer.header("referrer-policy"), Some("same-origin"));
            assert_eq!(answer.header("strict-transport-security").is_some(), is_tls, "{answer:?}");
        }
    }
    let [own_page, plain_page] =
        ["https", "http"].map(|it| format!("X-Carom-Page: {it}://{}", secure.address));
    let mina = TestMember::credentials("Mina");
    assert_eq!(ask("POST /api/members", &[&plain_page], &mina).await.outcome(), "not-allowed");
    let signed_up = ask("POST /api/members", &[&own_page], &mina).await;
    let cookie = signed_up.header("set-cookie").unwrap();
    assert!(cookie.starts_with("__Host-carom-key") && cookie.ends_with("; Secure"), "{cookie}");
}

#[tokio::test]
async fn a_client_is_told_to_use_https_and_how_to_trust_the_root() {
    let site = Site::new().await;
    let server = site.serve(&[]).await.unwrap();
    let answer = server.get("/healthz", &[]).await;
    assert!(answer.status == 400 && answer.body.contains("https://"), "{answer:?}");
    let plain = carom_tests::Carom::at(&server.url().replace("https:", "http:"), "create").run().await;
    assert!(plain.code != Some(0) && plain.stderr.contains("https://"), "{plain:?}");
    let other = Authority::create().await;
    let distrustful = server.carom("create").env("SSL_CERT_FILE", other.root()).run().await;
    assert!(distrustful.code != Some(0) && distrustful.stderr.contains("SSL_CERT_FILE"), "{distrustful:?}");
    let created = server.carom("create").env("SSL_CERT_FILE", site.authority.root()).run().await.succeeded();
    assert!(created.stdout.contains(&format!("{}/r/", server.url())), "{created:?}");
}

#[tokio::test]
async fn a_stalled_handshake_counts_against_its_address_until_it_is_closed() {
    let site = Site::new().await;
    let server = site.serve(&["--max-connections-per-address", "2"]).await.unwrap();
    let mut stalled = Vec::new();
    for sent in [&[][..], &[22, 3, 1]] {
        stalled.push(TcpStream::connect(&server.address).await.unwrap());
        stalled.last_mut().unwrap().write_all(sent).await.unwrap();
    }
    assert_eq!(site.client.leaf(&server.address).await, None);
    for mut stream in stalled {
        assert_eq!(expect("the server to hang up", stream.read(&mut [0])).await.unwrap_or(0), 0);
    }
    poll("a free place", async || site.client.leaf(&server.address).await.is_some()).await;
}
