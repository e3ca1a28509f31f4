//! The routes of the players' port and of the admin port, each requested from a real server.

use carom_tests::{Answer, ENCODINGS, Encoding, RawSeat, RawSocket, TestServer, request, tempdir};
use serde_json::{Value, json};

use crate::release::{Release, assert_kept, losses, planted};

pub(crate) const FILE: &str = "routes.json";

const PLAYER_ROUTES: &[&str] = &[
    "GET /",
    "GET /new",
    "GET /new/arena",
    "GET /r/{room}",
    "GET /m/{record}",
    "GET /practice",
    "GET /practice/compare",
    "GET /help",
    "GET /assets/page.js",
    "GET /healthz",
    "GET /api/rooms",
    "GET /api/rooms?after={room}",
    "GET /api/matches",
    "GET /api/matches?after=1",
    "GET /api/matches?after=soon",
    "GET /api/matches/{record}",
    "GET /api/schema/carom/client",
    "GET /api/schema/carom/server",
    "GET /api/schema/darts/server",
];

/// In order: the later ones find that the earlier ones have deleted their match or room.
const ADMIN_ROUTES: &[&str] = &[
    "GET /metrics",
    "GET /rooms",
    "GET /matches",
    "GET /matches/{record}",
    "DELETE /matches/{record}",
    "GET /matches/{record}?deleted",
    "PUT /rooms/{room}/players/1/mute",
    "DELETE /rooms/{room}/players/1/mute",
    "DELETE /rooms/{room}/players/1",
    "DELETE /rooms/{room}/players/9",
    "DELETE /rooms/{room}",
    "DELETE /rooms/{room}?closed",
];

/// Maps each port and request to the answer's status, its type and any refusal's code.
pub(crate) async fn describe() -> Value {
    let page = tempdir().unwrap();
    std::fs::create_dir(page.path().join("assets")).unwrap();
    for file in ["index.html", "assets/page.js"] {
        std::fs::write(page.path().join(file), "").unwrap();
    }
    let server = TestServer::with_admin(&["--page-dir", page.path().to_str().unwrap()]).await;
    let mut pair = RawSeat::pair(&server, Encoding::Json).await;
    let record = pair[0].resign(&server).await.replace("/matches/", "");
    let filled = |route: &str| route.replace("{room}", pair[0].room()).replace("{record}", &record);

    let mut ports = json!({});
    for route in PLAYER_ROUTES {
        ports["player"][route] = describe_answer(request(&server.address, &filled(route), &[]).await);
    }
    for encoding in ENCODINGS {
        let status = RawSocket::open(&server.address, encoding, &[]).await.map(|_| 101);
        ports["player"][format!("GET /ws as {}", encoding.subprotocol())] =
            json!({ "status": status.unwrap_or_else(|status| status) });
    }
    // Only another node gets further, and it is told apart from a missing route by the status.
    let route = "GET /cluster/{room}";
    ports["player"][route] = json!({ "status": request(&server.address, &filled(route), &[]).await.status });
    for route in ADMIN_ROUTES {
        ports["admin"][route] = describe_answer(server.admin(&filled(route), &[]).await);
    }
    ports
}

fn describe_answer(answer: Answer) -> Value {
    let mut described = json!({ "status": answer.status });
    let head = answer.head.to_lowercase();
    if let Some(media_type) = head.lines().find_map(|line| line.strip_prefix("content-type: ")) {
        described["type"] = json!(media_type.split(';').next());
        if answer.status >= 400 && media_type.starts_with("application/json") {
            described["code"] = answer.json()["code"].take();
        }
    }
    described
}

#[tokio::test]
async fn every_released_route_is_kept() {
    assert_kept(FILE, &describe().await);
}

#[tokio::test]
async fn a_planted_break_in_the_routes_is_named() {
    let (released, today) = (Release::first().json(FILE), describe().await);
    for (pointer, value, complaint) in [
        (
            "/player/GET ~1healthz/status",
            Some(json!(404)),
            "player GET /healthz status was 200 and is now 404",
        ),
        ("/admin/DELETE ~1rooms~1{room}", None, "admin DELETE /rooms/{room} is gone"),
    ] {
        assert_eq!(losses(&released, &planted(&today, pointer, value)), [complaint]);
    }
}
