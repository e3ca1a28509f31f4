//! What an operator sets up: variables, the Compose file and the balancer.

use carom_tests::{Encoding, Nginx, RawSeat, TestServer, binary, request, tempdir};
use serde_json::json;

const HOSTING: &str = include_str!("../../../docs/hosting.md");

/// The manual's text from that heading to the next.
pub(crate) fn section(heading: &str) -> &'static str {
    HOSTING
        .split("\n#")
        .find(|part| part.trim_start_matches('#').starts_with(&format!(" {heading}\n")))
        .unwrap()
}

async fn variables() -> Vec<String> {
    let help =
        String::from_utf8(binary("carom-server").arg("--help").output().await.unwrap().stdout).unwrap();
    let names = help.split("[env:").skip(1).map(|rest| rest.trim_start().split(['=', ']']).next().unwrap());
    let names: Vec<_> = names.map(str::to_owned).collect();
    assert!(names.len() > 10, "{help}");
    names
}

#[tokio::test]
async fn an_empty_variable_is_unset() {
    let (names, folder) = (variables().await, tempdir().unwrap());
    for empty in ["", "\r"] {
        let mut variables: Vec<_> = names.iter().map(|name| (&**name, empty)).collect();
        variables.extend(["HOME", "XDG_DATA_HOME"].map(|name| (name, folder.path().to_str().unwrap())));
        let server = TestServer::with_variables(&["--listen", "127.0.0.1:0"], &variables).await.unwrap();
        let [seat, _other] = RawSeat::pair(&server, Encoding::Json).await;
        assert!(seat.welcome["link"].is_null() && folder.path().join("carom/carom.db").exists());
        server.stop().await;
    }
}

#[tokio::test]
async fn a_value_from_a_file_saved_on_windows_is_read_without_the_return() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("club.db");
    let variables = [
        ("CAROM_DATABASE", &*format!("{}\r", file.display())),
        ("CAROM_PASSWORD", "blue chalk\r"),
        ("CAROM_MAX_ROOMS", "1\r"),
        ("CAROM_TRUSTED_PROXY", "127.0.0.1,10.0.0.0/8\r"),
        ("CAROM_LOG_JSON", "true\r"),
        ("CAROM_PUBLIC_URL", "https://overridden.example\r"),
        ("RUST_LOG", "debug\r"),
    ];
    let flags = ["--public-url", "https://club.example", "--keep-days", "30\r"];
    let server = TestServer::with_variables(&flags, &variables).await.unwrap();
    let create = async |password| server.greet(json!({ "type": "create", "password": password }), &[]).await;
    let (_first, welcome) = create("blue chalk").await;
    assert!(welcome["link"].as_str().unwrap().starts_with("https://club.example/r/") && file.exists());
    assert_eq!(create("blue chalk").await.1["code"], "too-many-rooms");
    assert_eq!(create("red chalk").await.1["code"], "wrong-password");
    assert!(server.stop().await.contains(r#""level":"DEBUG""#));

    let help = binary("carom-server").envs(variables).arg("--help").output().await.unwrap();
    assert!(help.status.success() && !String::from_utf8(help.stdout).unwrap().contains("chalk"));
}

#[tokio::test]
async fn compose_passes_every_setting_on() {
    let compose = include_str!("../../../docker-compose.yml");
    let settings = compose.split("\n\n").find(|block| block.starts_with("x-settings:")).unwrap();
    // The first two follow from the file's own network, and the last is a command.
    let fixed = ["CAROM_LISTEN", "CAROM_ADVERTISE", "CAROM_IMPORT_SQLITE"];
    let is_passed = |name: &str| settings.lines().any(|line| line.starts_with(&format!("  {name}:")));
    let missing: Vec<_> =
        variables().await.into_iter().filter(|name| !fixed.contains(&&**name) && !is_passed(name)).collect();
    assert_eq!(missing, [""; 0], "add these to x-settings in docker-compose.yml");
}

#[tokio::test]
async fn every_metric_in_the_manual_exists_from_the_start() {
    let metrics = TestServer::with_admin(&[]).await.admin("GET /metrics", &[]).await.body;
    let mut served: Vec<_> =
        metrics.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()).collect();
    let mut listed: Vec<_> =
        section("Metrics").lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    served.sort();
    listed.sort();
    assert!(!listed.is_empty());
    assert_eq!(served, listed);
}

#[tokio::test]
async fn the_balancer_finds_a_pages_file_on_whichever_node_has_it() {
    let (folder, mut nodes) = (tempdir().unwrap(), Vec::new());
    for release in ["old", "new"] {
        let page = folder.path().join(release);
        std::fs::create_dir_all(page.join("assets")).unwrap();
        for file in ["index.html", &format!("assets/{release}.js")] {
            std::fs::write(page.join(file), release).unwrap();
        }
        nodes.push(TestServer::with_flags(&["--page-dir", page.to_str().unwrap()]).await);
    }
    let balancer = Nginx::start(&nodes, 60).await;
    for release in ["old", "old", "old", "new", "new", "new"] {
        assert_eq!(request(&balancer.address, &format!("GET /assets/{release}.js"), &[]).await.body, release);
    }
    assert_eq!(request(&balancer.address, "GET /assets/neither.js", &[]).await.status, 404);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_low_limit_on_open_files_is_warned_of() {
    // The admin port is taken, so the server stops by itself just after it has looked at the limit.
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for (files, is_low) in [(4400, true), (4500, false)] {
        let mut limited = tokio::process::Command::new("prlimit");
        limited
            .arg(format!("--nofile={files}"))
            .arg(binary("carom-server").as_std().get_program())
            .env("RUST_LOG", "warn");
        limited.args([
            "--listen",
            "127.0.0.1:0",
            "--database",
            ":memory:",
            "--max-sockets",
            "100",
            "--admin-listen",
        ]);
        let log = limited.arg(taken.local_addr().unwrap().to_string()).output().await.unwrap().stderr;
        let log = String::from_utf8(log).unwrap();
        assert!(log.contains("--admin-listen"), "{log}");
        assert_eq!(log.contains("a full server needs 4452"), is_low, "{log}");
    }
}
