//! PostgreSQL as hosts hand it out: its URLs, certificates, poolers, defaults and locks.

use std::collections::BTreeSet;

use carom_tests::{Encoding, PgBouncer, Postgres, RawSeat, TestServer, poll, tempdir};
use futures_util::future::join_all;
use serde_json::json;

use crate::health::await_health;

const OURS: &str = "FROM pg_stat_activity WHERE application_name = 'carom-server'";

async fn refusal(url: &str) -> String {
    let log = TestServer::launch(&["--database", url], "trace").await.expect_err(url);
    assert!(!log.contains("chalk"), "{log}");
    log
}

fn with_password(postgres: &Postgres) -> String {
    postgres.url().replace("carom@", "carom:chalk@")
}

/// Runs a script of `openssl` commands, and gives what it prints.
async fn openssl(script: &str) -> String {
    let folder = tempdir().unwrap();
    let made =
        tokio::process::Command::new("sh").args(["-ec", script]).current_dir(&folder).output().await.unwrap();
    assert!(made.status.success(), "{made:?}");
    String::from_utf8(made.stdout).unwrap()
}

async fn restart_with_tls(postgres: &mut Postgres, pem: &str) -> String {
    let file = postgres.give("server.pem", pem);
    postgres.stop().await;
    postgres
        .start_again(&["ssl=on", &format!("ssl-cert-file={file}"), &format!("ssl-key-file={file}")])
        .await;
    file
}

async fn self_signed(is_authority: &str) -> String {
    openssl(&format!(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=test \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:{is_authority}"
    ))
    .await
}

#[tokio::test]
async fn a_url_works_or_is_refused_with_what_to_do() {
    let postgres = Postgres::start().await;
    let (url, host) = (with_password(&postgres), format!("127.0.0.1:{}", postgres.port));
    let query =
        "channel_binding=prefer&connect_timeout=30&target_session_attrs=read-write&application_name=club";
    let _node = TestServer::with_flags(&["--database", &format!("{url}?{query}")]).await;
    assert_ne!(
        postgres.sql("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'club'").await,
        "0"
    );

    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let silent_url = url.replace(&host, &silent.local_addr().unwrap().to_string());
    for (url, advice) in [
        (format!("{url}?sslmode=require&channel_binding=require"), "channel_binding; remove that parameter"),
        (format!("{url}?connect_timeout=soon"), "connect_timeout takes whole seconds"),
        (format!("{silent_url}?connect_timeout=1"), "did not answer within 1 s"),
        (format!("{url}?target_session_attrs=standby"), "target_session_attrs must be"),
        (format!("{url}?sslrootcert=system&sslmode=require"), "needs sslmode=verify-full"),
        (format!("{url}?sslmode=require"), "TLS"),
        (format!("{url}?pgbouncer=true"), r#"unknown parameter "pgbouncer"; remove it"#),
        (format!("{url}?sslpassword=chalk"), "unknown parameter"),
        (url.replace(&host, &format!("{host},{host}")), "several hosts"),
        (format!("{url}?host=127.0.0.1,127.0.0.1"), "several hosts"),
        (format!("{url}?password=blue&chalk"), "%26"),
        (url.replace("chalk", "chalk#1"), "%23"),
        (url.replace("chalk", "1?chalk"), "%3F"),
        (format!("jdbc:{url}"), "a postgres:// URL"),
        (format!("host=127.0.0.1 port={} password=chalk", postgres.port), "a postgres:// URL"),
    ] {
        let log = refusal(&url).await;
        assert!(log.contains(advice), "{url}: {log}");
    }
}

#[tokio::test]
async fn tls_is_used_where_the_url_asks_and_no_password_is_logged() {
    let mut postgres = Postgres::start().await;
    let (url, file) =
        (with_password(&postgres), restart_with_tls(&mut postgres, &self_signed("FALSE").await).await);
    for query in ["sslmode=verify-full", "sslrootcert=system"] {
        assert!(
            refusal(&format!("{url}?{query}")).await.contains("name that authority's file in sslrootcert")
        );
    }
    for (query, variable) in [
        (format!("sslmode=verify-full&sslrootcert={file}"), ("RUST_LOG", "trace")),
        ("sslrootcert=system".to_owned(), ("SSL_CERT_FILE", &*file)),
    ] {
        let node = TestServer::with_variables(&["--database", &format!("{url}?{query}")], &[variable])
            .await
            .unwrap();
        let secured = format!("SELECT bool_and(ssl) FROM pg_stat_ssl WHERE pid IN (SELECT pid {OURS})");
        assert_eq!(postgres.sql(&secured).await, "t");
        assert!(!node.stop().await.contains("chalk"));
    }
}

#[tokio::test]
async fn a_certificate_that_cannot_be_used_is_named() {
    let mut postgres = Postgres::start().await;
    let url = with_password(&postgres);
    let file = restart_with_tls(&mut postgres, &self_signed("TRUE").await).await;
    assert!(refusal(&format!("{url}?sslmode=verify-full&sslrootcert={file}")).await.contains("CA:FALSE"));

    // Only OpenSSL 3.2 and later have that flag, and need it.
    let version_1 = "old=$(openssl req -help 2>&1 | grep -o -e -x509v1 || true); : >empty.cnf
        openssl req -x509 $old -config empty.cnf -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=test";
    restart_with_tls(&mut postgres, &openssl(version_1).await).await;
    for mode in ["prefer", "require", "verify-full"] {
        assert!(refusal(&format!("{url}?sslmode={mode}")).await.contains("X.509 version 1"));
    }
    TestServer::with_flags(&["--database", &format!("{url}?sslmode=disable")]).await;
}

#[tokio::test]
async fn postgres_variables_from_a_file_saved_on_windows_are_read_without_the_return() {
    let postgres = Postgres::start().await;
    let rules = postgres.sql("SHOW hba_file").await;
    postgres.sql("CREATE ROLE club SUPERUSER LOGIN PASSWORD 'blue chalk+'").await;
    std::fs::write(rules, "host all club 127.0.0.1/32 scram-sha-256\nhost all carom 127.0.0.1/32 trust\n")
        .unwrap();
    postgres.sql("SELECT pg_reload_conf()").await;
    let port = format!("{}\r", postgres.port);
    let launch = async |more| {
        let variables = [
            ("CAROM_DATABASE", "postgres://\r"),
            ("PGHOST", "127.0.0.1\r"),
            ("PGPORT", &port),
            ("PGUSER", "club\r"),
            ("PGDATABASE", "postgres\r"),
            ("PGPASSWORD", "blue chalk+\r"),
            more,
        ];
        TestServer::with_variables(&[], &variables).await
    };
    poll("the password to be needed", async || launch(("PGPASSWORD", "wrong")).await.is_err()).await;
    assert!(launch(("PGSSLMODE", "require\r")).await.unwrap_err().contains("TLS"));
    launch(("PGSSLMODE", "\r")).await.unwrap();
}

#[tokio::test]
async fn commits_are_durable_and_statements_limited_directly_and_through_pgbouncer() {
    let mut postgres = Postgres::start().await;
    postgres.stop().await;
    postgres.start_again(&["synchronous-commit=off", "fsync=off"]).await;
    let bouncer = PgBouncer::start(&postgres, "pool_mode = session").await;
    for url in [postgres.url(), bouncer.url.clone()] {
        let node = TestServer::with_flags(&["--database", &url]).await;
        let settings = "current_setting('synchronous_commit') || ' ' || current_setting('lock_timeout')";
        postgres.sql(&format!("ALTER TABLE events ADD settings text; ALTER TABLE events ALTER settings SET DEFAULT {settings}")).await;
        let mut seats = RawSeat::pair(&node, Encoding::Json).await;
        assert_eq!(seats[0].miss(1).await["game"]["type"], "shot");
        let record = seats[0].resign(&node).await;
        assert_eq!(node.get(&format!("/api{record}"), &[]).await.status, 200);
        assert_eq!(
            postgres.sql("SELECT DISTINCT settings FROM events WHERE settings IS NOT NULL").await,
            "on 2s"
        );
        assert!(node.stop().await.contains("fsync = off"));
        postgres.sql("ALTER TABLE events DROP settings").await;
    }
    assert!(refusal(&format!("{}?options=-cjit%3Doff", bouncer.url)).await.contains("remove them"));
}

#[tokio::test]
async fn a_pgbouncer_that_shares_sessions_is_refused_before_anything_is_written() {
    let postgres = Postgres::start().await;
    for settings in [
        "pool_mode = transaction",
        "pool_mode = statement",
        "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 2",
    ] {
        let bouncer = PgBouncer::start(&postgres, settings).await;
        let log = refusal(&bouncer.url).await;
        assert!(log.contains("PgBouncer") && log.contains("pool_mode = session"), "{settings}: {log}");
    }
    assert_eq!(postgres.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'").await, "0");
}

#[tokio::test]
async fn a_locked_table_costs_no_connections_and_no_shot() {
    let postgres = Postgres::start().await;
    let [node] = postgres.nodes().await;
    let [mut seat, _other] = RawSeat::pair(&node, Encoding::Json).await;
    let asking = async {
        let hellos = (0..24).map(|_| node.greet(json!({ "type": "create" }), &[]));
        let (shot, hellos) = tokio::join!(seat.miss(1), join_all(hellos));
        assert_eq!(shot["code"], "unavailable");
        assert!(hellos.iter().all(|(_, answer)| answer["retry_after_ms"].is_u64()), "{hellos:?}");
        await_health(&node, 503, "lock timeout").await;
        assert_eq!(postgres.sql(&format!("SELECT count(*) <= 10 {OURS}")).await, "t");
    };
    postgres.while_locked("LOCK rooms", asking).await;
    await_health(&node, 200, "ok").await;
    assert_eq!(seat.miss(1).await["game"]["turn"], 1);
}

#[tokio::test]
async fn commits_that_wait_for_a_lost_standby_do_not_pile_up() {
    let postgres = Postgres::start().await;
    let [_node] = postgres.nodes().await;
    postgres.sql("ALTER SYSTEM SET synchronous_standby_names = 'lost'").await;
    postgres.sql("SELECT pg_reload_conf()").await;
    let mut seen = BTreeSet::new();
    poll("a second commit to wait alone", async || {
        let waiting = postgres.sql(&format!("SELECT pid {OURS} AND wait_event = 'SyncRep'")).await;
        seen.extend(waiting.lines().map(str::to_owned));
        seen.len() >= 2 && waiting.lines().count() == 1
    })
    .await;
}

#[tokio::test]
async fn rebuilding_totals_makes_no_database_of_a_mistyped_name() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("typo.db");
    let launched =
        TestServer::launch(&["--database", path.to_str().unwrap(), "--rebuild-totals"], "info").await;
    assert!(launched.unwrap_err().contains("there is no database at"));
    assert!(!path.exists());
}
