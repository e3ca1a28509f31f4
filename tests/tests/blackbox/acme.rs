//! `--domain`: certificates that the server gets for itself, from Pebble.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use carom_tests::{Carom, Pebble, TestServer, TlsClient, poll, request, tempdir};

const DAY_S: u64 = 24 * 60 * 60;
const ERRORS: &str = "carom_certificate_errors_total";

async fn serve(flags: &[String], folder: &Path) -> TestServer {
    let database = folder.join("carom.db");
    let own = ["--database", database.to_str().unwrap(), "--redirect-listen", "127.0.0.1:0"];
    TestServer::with_admin(&Vec::from_iter(flags.iter().map(String::as_str).chain(own))).await
}

/// Waits for a certificate that can be trusted, other than `earlier`.
async fn next_leaf(pebble: &Pebble, server: &TestServer, earlier: &[u8]) -> Vec<u8> {
    let (client, mut leaf) = (TlsClient::new(&pebble.root(), "localhost"), None);
    let mut errors = Some(0.0);
    poll("a new certificate", async || {
        // On a slow machine an attempt may fail for want of time, and the wait after that grows long.
        let now = server.metric(ERRORS).await;
        if now > std::mem::replace(&mut errors, now) {
            server.signal("HUP").await;
        }
        leaf = client.leaf(&server.address).await.filter(|leaf| leaf != earlier);
        leaf.is_some()
    })
    .await;
    leaf.unwrap()
}

async fn await_errors(server: &TestServer, count: f64) {
    poll("a failed attempt", async || server.metric(ERRORS).await >= Some(count)).await;
}

fn kept(folder: &Path, name: &str) -> PathBuf {
    std::fs::read_dir(folder.join("certificates")).unwrap().next().unwrap().unwrap().path().join(name)
}

#[tokio::test]
async fn a_2v2_is_played_over_wss_on_a_fetched_certificate_and_a_restart_asks_for_nothing() {
    let (pebble, folder) = (Pebble::start(90 * DAY_S, 0).await, tempdir().unwrap());
    let mut server = serve(&pebble.flags(), folder.path()).await;
    pebble.lead_to(Some(&server));
    let leaf = next_leaf(&pebble, &server, &[]).await;

    let (url, record) = (server.url().replace("https:", "wss:"), folder.path().join("match.jsonl"));
    let carom = |words: &str| Carom::at(&url, words).env("SSL_CERT_FILE", pebble.root());
    let bots = carom("bots --targets 10+10,10+10 --level hard --seed 1 --json --save").arg(&record);
    let end = bots.run().await.succeeded().json_lines().pop().unwrap();
    assert!(end["winner"].is_u64() && end["mismatches"] == 0, "{end}");
    Carom::new("verify").arg(&record).run().await.succeeded();

    let printed = server.next_printed().await.unwrap();
    let plain = printed.strip_prefix("Redirecting from http://").unwrap();
    let moved = request(plain, "GET /r/7GQ2M4XD?a=b", &["Host: elsewhere.example"]).await;
    assert_eq!((moved.status, moved.header("location")), (308, Some("https://localhost/r/7GQ2M4XD?a=b")));
    assert_eq!(request(plain, "POST /api/keys", &[]).await.status, 400);
    assert!(server.next_printed().await.unwrap().contains(" https://localhost/"));
    for (name, mode) in [("", 0o700), ("localhost.pem", 0o600), ("account.der", 0o600)] {
        assert_eq!(
            kept(folder.path(), name).metadata().unwrap().permissions().mode() & 0o777,
            mode,
            "{name}"
        );
    }

    let asked = pebble.count("GET /dir");
    server.restart("KILL").await;
    server.signal("HUP").await;
    assert_eq!(next_leaf(&pebble, &server, &[]).await, leaf);
    carom("create").run().await.succeeded();
    assert!(server.metric("carom_certificate_expiry_timestamp_seconds").await > Some(1e9));
    assert!(!server.stop().await.contains("asking"));
    assert!(asked > 0 && pebble.count("GET /dir") == asked);
}

#[tokio::test]
async fn a_certificate_is_renewed_and_a_damaged_one_replaced_on_the_same_account() {
    let (pebble, folder) = (Pebble::start(12, 0).await, tempdir().unwrap());
    let mut server = serve(&pebble.flags(), folder.path()).await;
    pebble.lead_to(Some(&server));
    let first = next_leaf(&pebble, &server, &[]).await;
    let second = next_leaf(&pebble, &server, &first).await;

    server.signal("STOP").await;
    std::fs::write(kept(folder.path(), "localhost.pem"), "-----BEGIN CERTIFICATE-----\n").unwrap();
    server.restart("KILL").await;
    // The kill may have cut an attempt short.
    server.signal("HUP").await;
    assert_ne!(next_leaf(&pebble, &server, &second).await, first);
    assert!(server.stop().await.contains("localhost.pem will be replaced"));
    assert_eq!(pebble.count("accounts in memory"), 1);
}

#[tokio::test]
async fn a_certificate_that_could_not_be_saved_is_saved_later() {
    let (pebble, folder) = (Pebble::start(90 * DAY_S, 0).await, tempdir().unwrap());
    pebble.lead_to(None);
    let mut server = serve(&pebble.flags(), folder.path()).await;
    await_errors(&server, 1.0).await;
    let file = kept(folder.path(), "localhost.pem");
    std::fs::create_dir(&file).unwrap();
    pebble.lead_to(Some(&server));
    let leaf = next_leaf(&pebble, &server, &[]).await;

    let asked = pebble.count("GET /dir");
    std::fs::remove_dir(&file).unwrap();
    server.signal("HUP").await;
    poll("the saved certificate", async || file.is_file()).await;
    server.restart("KILL").await;
    assert_eq!(next_leaf(&pebble, &server, &[]).await, leaf);
    assert_eq!(pebble.count("GET /dir"), asked);
}

#[tokio::test]
async fn a_refusal_says_what_to_check_and_a_crash_loop_does_not_ask_again() {
    let (pebble, folder) = (Pebble::start(90 * DAY_S, 0).await, tempdir().unwrap());
    pebble.lead_to(None);
    let server = serve(&pebble.flags(), folder.path()).await;
    // After three attempts the wait is five minutes.
    for count in [1.0, 2.0] {
        await_errors(&server, count).await;
        server.signal("HUP").await;
    }
    await_errors(&server, 3.0).await;
    let log = server.stop().await;
    assert!(["the authority refused", "DNS records", "port 443"].iter().all(|it| log.contains(it)), "{log}");

    let (asked, mut server) = (pebble.count("GET /dir"), serve(&pebble.flags(), folder.path()).await);
    for _ in 0..5 {
        assert_eq!(server.metric(ERRORS).await, Some(0.0));
        server.restart("KILL").await;
    }
    assert!(server.metric(ERRORS).await == Some(0.0) && pebble.count("GET /dir") == asked);
    pebble.lead_to(Some(&server));
    // On a slow machine an attempt may fail for want of time.
    let (client, mut signals) = (TlsClient::new(&pebble.root(), "localhost"), 0);
    poll("a certificate", async || {
        if server.metric(ERRORS).await == Some(signals as f64) {
            server.signal("HUP").await;
            signals += 1;
        }
        client.leaf(&server.address).await.is_some()
    })
    .await;
    assert_eq!(pebble.count("GET /dir"), asked + signals);
    assert!(server.stop().await.contains("did not succeed. The next attempt is at 2"));
}

#[tokio::test]
async fn each_other_failure_has_its_own_advice() {
    let (pebble, folder) = (Pebble::start(90 * DAY_S, 100).await, tempdir().unwrap());
    let not_a_folder = pebble.root().display().to_string();
    let [mut untrusted, mut lost, mut unwritable] = [(); 3].map(|()| pebble.flags());
    untrusted[5] = not_a_folder.clone();
    lost[3] += "/elsewhere";
    unwritable.extend(["--certificate-dir".to_owned(), not_a_folder]);
    for (flags, advice) in
        [(untrusted, "clock"), (lost, "Check --acme-directory"), (unwritable, "cannot write")]
    {
        let own_folder = tempdir().unwrap();
        let server = serve(&flags, own_folder.path()).await;
        await_errors(&server, 1.0).await;
        assert!(server.stop().await.contains(advice), "{advice}");
    }
    assert_eq!(pebble.count("POST /"), 0);

    // A refused nonce is no failed attempt.
    let server = serve(&pebble.flags(), folder.path()).await;
    poll("a second nonce", async || pebble.count("POST /") >= 2).await;
    assert_eq!(server.stop().await.matches("asking").count(), 1);
}
