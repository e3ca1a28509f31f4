//! Serving the browser's page from a folder, and the protocol's schemas.

use carom_tests::{TestServer, tempdir};

#[tokio::test]
async fn a_server_without_the_page_says_how_to_get_it() {
    let server = TestServer::start().await;
    for path in ["/", "/r/7GQ2M4XD"] {
        assert!(server.get(path, &[]).await.body.contains("scripts/run"));
    }
}

#[tokio::test]
async fn a_folder_is_served_precompressed_and_nothing_beside_it() {
    let folder = tempdir().unwrap();
    let dir = folder.path().join("dist");
    std::fs::create_dir_all(dir.join("assets")).unwrap();
    for (name, text) in
        [("index.html", "page"), ("assets/a.js", "plain"), ("assets/a.js.br", "small"), ("../secret", "no")]
    {
        std::fs::write(dir.join(name), text).unwrap();
    }
    let server = TestServer::with_flags(&["--page-dir", dir.to_str().unwrap()]).await;
    let screen = server.get("/r/7GQ2M4XD", &[]).await;
    assert!(screen.body == "page" && screen.head.contains("no-cache"), "{screen:?}");
    assert_eq!(server.get("/assets/a.js", &[]).await.body, "plain");
    let asset = server.get("/assets/a.js", &["Accept-Encoding: gzip, br"]).await;
    assert!(asset.body == "small" && asset.head.contains("immutable"), "{asset:?}");
    for path in ["/assets/b.js", "/assets/..%2f..%2fsecret", "/secret"] {
        let missing = server.get(path, &[]).await;
        assert!(missing.status == 404 && !missing.head.contains("immutable"), "{missing:?}");
    }
}

#[tokio::test]
async fn the_schemas_describe_each_direction() {
    let server = TestServer::start().await;
    let client = server.get("/api/schema/carom/client", &[]).await.json();
    assert_eq!(client["definitions"]["Shot"]["required"], serde_json::json!(["aim_mdeg", "power_permille"]));
    assert!(server.get("/api/schema/carom/server", &[]).await.json()["definitions"]["Played"].is_object());
    assert_eq!(server.get("/api/schema/darts/server", &[]).await.status, 404);
}
