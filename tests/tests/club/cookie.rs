//! The page's key, which is in a cookie that counts only for the server's own page.

use carom_tests::{Answer, Encoding, RawSocket, TestMember, TestServer, request_with_body};
use serde_json::{Value, json};

use crate::reading::outcome;

const FRIEND: &str = "http://friend.example";

struct Site {
    server: TestServer,
    /// The origins of the server's own page.
    plain: String,
    secure: String,
}

impl Site {
    async fn with_a_member() -> Self {
        let server = TestServer::with_flags(&["--allow-origin", FRIEND]).await;
        TestMember::sign_up(&server, ["Mina"]).await;
        Self { plain: server.url(), secure: format!("https://{}", server.address), server }
    }

    /// Empty headers are left out.
    async fn ask(&self, line: &str, [page, origin, cookie]: [&str; 3], body: Value) -> Answer {
        let named = [("X-Carom-Page", page), ("Origin", origin), ("Cookie", cookie)];
        let headers = named
            .iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| format!("{name}: {value}"));
        let headers: Vec<String> = headers.collect();
        request_with_body(
            &self.server.address,
            line,
            &Vec::from_iter(headers.iter().map(String::as_str)),
            &body,
        )
        .await
    }

    async fn sign_in(&self, page: &str) -> Answer {
        self.ask("POST /api/keys", [page, page, ""], TestMember::credentials("Mina")).await
    }

    async fn cookie(&self, page: &str) -> String {
        self.sign_in(page).await.header("set-cookie").unwrap().split(';').next().unwrap().to_owned()
    }

    /// The member's name, `guest`, or why the socket was refused.
    async fn on_a_socket(&self, origin: &str, cookie: &str) -> String {
        let headers = [("Cookie", cookie), ("Origin", origin)];
        let headers = &headers[..if origin.is_empty() { 1 } else { 2 }];
        match RawSocket::open(&self.server.address, Encoding::Json, headers).await {
            Ok(mut socket) => match socket.greet(json!({ "type": "create" })).await {
                welcome if welcome["type"] == "welcome" => {
                    welcome["member"].as_str().unwrap_or("guest").to_owned()
                }
                closed => outcome(&closed),
            },
            Err(status) => status.to_string(),
        }
    }
}

#[tokio::test]
async fn the_page_gets_its_key_where_no_script_can_read_it_and_a_program_gets_no_cookie() {
    let site = Site::with_a_member().await;
    for (page, name, is_secure) in
        [(&site.plain, "carom-key-", false), (&site.secure, "__Host-carom-key-", true)]
    {
        let answer = site.sign_in(page).await;
        assert_eq!(answer.json(), json!({ "member": "Mina", "key": null }));
        assert_eq!(answer.header("cache-control"), Some("no-store"));
        let parts: Vec<_> = answer.header("set-cookie").unwrap().split("; ").collect();
        assert!(
            parts[0].starts_with(name) && parts.contains(&"HttpOnly") && parts.contains(&"SameSite=Strict"),
            "{parts:?}"
        );
        assert_eq!(parts.contains(&"Secure"), is_secure);
    }
    let to_a_program = site.sign_in("").await;
    assert!(to_a_program.json()["key"].is_string() && to_a_program.header("set-cookie").is_none());
    assert_eq!(site.sign_in(FRIEND).await.outcome(), "not-allowed");
}

#[tokio::test]
async fn the_cookie_counts_only_for_the_origin_and_the_scheme_that_it_was_given_to() {
    let site = Site::with_a_member().await;
    for (own, other_scheme) in [(&*site.plain, &*site.secure), (&site.secure, &site.plain)] {
        let cookie = format!("language=ko; {}", site.cookie(own).await);
        let other_port = format!("{}:1", own.rsplit_once(':').unwrap().0);
        for (page, origin, in_a_request, on_a_socket) in [
            (own, own, "ok", "Mina"),
            (own, "", "ok", "guest"),
            ("", own, "members-only", "Mina"),
            ("", "", "members-only", "guest"),
            (other_scheme, other_scheme, "members-only", "guest"),
            (own, other_scheme, "members-only", "guest"),
            (FRIEND, FRIEND, "members-only", "guest"),
            (own, FRIEND, "members-only", "guest"),
            (&other_port, &other_port, "members-only", "403"),
            (own, "null", "members-only", "403"),
        ] {
            let answer = site.ask("GET /api/me", [page, origin, &cookie], Value::Null).await;
            let got = [answer.outcome(), site.on_a_socket(origin, &cookie).await];
            assert_eq!(
                got,
                [in_a_request, on_a_socket],
                "given to {own}, with page {page:?} and origin {origin:?}"
            );
        }
    }
}

#[tokio::test]
async fn no_other_site_may_send_the_pages_header_or_a_body_that_is_taken() {
    let site = Site::with_a_member().await;
    let preflight = site.ask("OPTIONS /api/me", ["", FRIEND, ""], Value::Null).await;
    assert!(!preflight.head.contains("access-control-"), "{preflight:?}");
    let (form, body) = (["Content-Type: text/plain"], TestMember::credentials("Mina"));
    assert_eq!(
        request_with_body(&site.server.address, "POST /api/keys", &form, &body).await.outcome(),
        "malformed"
    );
}

#[tokio::test]
async fn signing_out_ends_the_key_as_well_as_the_cookie() {
    let site = Site::with_a_member().await;
    let (page, cookie) = (&site.plain, site.cookie(&site.plain).await);
    let emptied = format!("{}=; Path=/; Max-Age=0", cookie.split_once('=').unwrap().0);
    let answer = site.ask("DELETE /api/me/keys/current", [page, page, &cookie], Value::Null).await;
    assert_eq!(answer.outcome(), "ok");
    assert!(answer.header("set-cookie").unwrap().starts_with(&emptied), "{answer:?}");
    assert_eq!(site.on_a_socket(page, &cookie).await, "wrong-key");
    site.ask("POST /api/keys", [page, page, &cookie], TestMember::credentials("Mina")).await.succeeded();
}

#[tokio::test]
async fn a_refusal_sets_an_ended_key_aside_and_spares_a_newer_one() {
    let site = Site::with_a_member().await;
    let (page, old, new) = (&site.plain, site.cookie(&site.plain).await, site.cookie(&site.plain).await);
    site.ask("DELETE /api/me/keys/current", [page, page, &old], Value::Null).await;
    let refusal = site.ask("GET /api/ranking", [page, page, &old], Value::Null).await;
    assert_eq!(refusal.outcome(), "wrong-key");
    assert!(!refusal.head.contains("carom-key"), "{refusal:?}");
    let note = refusal.header("set-cookie").unwrap().split(';').next().unwrap();
    for (key, in_a_request, on_a_socket) in [(old, "members-only", "guest"), (new, "ok", "Mina")] {
        let cookies = format!("{key}; {note}");
        assert_eq!(
            site.ask("GET /api/me", [page, page, &cookies], Value::Null).await.outcome(),
            in_a_request
        );
        assert_eq!(site.on_a_socket(page, &cookies).await, on_a_socket);
    }
}

#[tokio::test]
async fn a_browser_that_has_signed_in_before_is_not_shut_out_by_a_guesser_at_its_address() {
    let site = Site::with_a_member().await;
    let (page, head) = (&site.plain, site.sign_in(&site.plain).await.head);
    let mark = head
        .lines()
        .find_map(|line| line.strip_prefix("set-cookie: ").filter(|it| it.starts_with("carom-known")));
    let mark = mark.unwrap().split(';').next().unwrap();
    for _ in 0..5 {
        site.server.ask("POST /api/keys", json!({ "name": "Mina", "password": "a guess" })).await;
    }
    for (cookie, outcome) in
        [("", "too-many-guesses"), (&format!("{mark}0"), "too-many-guesses"), (mark, "ok")]
    {
        let answer = site.ask("POST /api/keys", [page, page, cookie], TestMember::credentials("Mina")).await;
        assert_eq!(answer.outcome(), outcome);
    }
    assert_eq!(site.ask("GET /api/me", [page, page, mark], Value::Null).await.outcome(), "members-only");
}
