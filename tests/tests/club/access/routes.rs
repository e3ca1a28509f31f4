//! The table of routes, and the check that it has every route in the server's source.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::scene::{Caller, Scene};
use super::{ANYONE, ENDED, OK, Outcomes};

pub(super) struct Access {
    pub(super) outcomes: Outcomes,
    /// Whether a guest must give the server's password.
    pub(super) needs_password: bool,
}

const SIGN_IN: &str = "members-only";
const NOT_ALLOWED: &str = "not-allowed";
/// These look at no key.
const OPEN: Access = gives([OK; 5]);
const IN_CLUB: Access = in_club(ANYONE);
const MEMBERS: Access = gives([SIGN_IN, OK, OK, ENDED, OK]);
const ORGANISERS: Access = gives([SIGN_IN, "not-organiser", "not-organiser", ENDED, OK]);

const fn gives(outcomes: Outcomes) -> Access {
    Access { outcomes, needs_password: false }
}

const fn in_club(outcomes: Outcomes) -> Access {
    Access { outcomes, needs_password: true }
}

const fn only_mina(others: &'static str) -> Access {
    gives([SIGN_IN, OK, others, ENDED, others])
}

const fn no_member(code: &'static str) -> Access {
    gives([SIGN_IN, code, code, ENDED, code])
}

const fn no_organiser(code: &'static str) -> Access {
    gives([SIGN_IN, "not-organiser", "not-organiser", ENDED, code])
}

/// In order, since the last row deletes the callers.
#[rustfmt::skip]
pub(super) const ROUTES: &[(&str, &str, Access)] = &[
    ("GET /healthz", "", OPEN),
    // Neither is a plain request. The socket's messages have a table of their own.
    ("GET /ws", "", gives(["400"; 5])),
    ("GET /cluster/{room}", "", gives(["400"; 5])),
    ("GET /api/schema/{carom}/{client}", "", OPEN),
    ("GET /api/matches/{record}", "", OPEN),
    ("GET /api/club", "", OPEN),
    ("POST /api/keys", r#"{"name": "Subject", "password": "{password}"}"#, OPEN),
    ("POST /api/keys", r#"{"name": "Banned", "password": "{password}"}"#, gives(["banned"; 5])),
    ("POST /api/keys", r#"{"name": "{new-name}", "password": "{password}"}"#, gives(["wrong-sign-in"; 5])),
    ("POST /api/links/check", r#"{"secret": "{invitation}"}"#, OPEN),
    ("POST /api/links/password", r#"{"secret": "{password-secret}", "password": "{password}"}"#, OPEN),
    ("POST /api/links/password", r#"{"secret": "{invitation}", "password": "{password}"}"#, gives(["dead-link"; 5])),

    ("GET /api/rooms", "", IN_CLUB),
    ("GET /api/queues", "", IN_CLUB),
    ("GET /api/matches", "", IN_CLUB),
    ("GET /api/matches?member=Mina", "", IN_CLUB),
    ("GET /api/matches/{record}/changes", "", IN_CLUB),
    ("GET /api/members", "", IN_CLUB),
    ("POST /api/members", r#"{"name": "{new-name}", "password": "{password}"}"#, IN_CLUB),
    ("GET /api/members/{Mina}", "", IN_CLUB),
    ("GET /api/ranking", "", IN_CLUB),
    ("GET /api/handicaps?members=1,2", "", IN_CLUB),
    ("GET /api/tournaments", "", IN_CLUB),
    ("GET /api/tournaments/{tournament}", "", IN_CLUB),
    ("GET /api/tournaments/{tournament}/matches.csv", "", IN_CLUB),
    ("GET /api/tournaments/{tournament}/standings.csv", "", IN_CLUB),
    ("GET /api/bots", "", IN_CLUB),
    ("GET /api/ladder", "", IN_CLUB),
    ("GET /api/ladder/matches", "", IN_CLUB),
    ("POST /api/challenges", r#"{"member": "{resident}", "room": "{guests-room}"}"#, IN_CLUB),
    ("POST /api/challenges", r#"{"member": "{resident}", "room": "{room}"}"#, in_club([NOT_ALLOWED, OK, NOT_ALLOWED, ENDED, NOT_ALLOWED])),
    ("POST /api/challenges", r#"{"member": "{online}", "room": "{room}"}"#, in_club([SIGN_IN, OK, NOT_ALLOWED, ENDED, NOT_ALLOWED])),

    ("POST /api/tournaments", r#"{"name": "Friday"}"#, ORGANISERS),
    ("POST /api/tournaments/{tournament}/list", r#""Subject""#, ORGANISERS),
    ("POST /api/tournaments/{tournament}/acts", r#"{"type": "withdraw", "entrant": "Subject"}"#, ORGANISERS),
    ("PUT /api/tournaments/{tournament}/entry", "{}", MEMBERS),
    ("DELETE /api/tournaments/{tournament}/entry", "", MEMBERS),
    ("PUT /api/tournaments/{closed-tournament}/entry", "{}", no_member(NOT_ALLOWED)),

    ("POST /api/club/invitations", "", ORGANISERS),
    ("POST /api/club/members/{Subject}/password-link", "", ORGANISERS),
    ("POST /api/club/members/{Organiser}/password-link", "", no_organiser(NOT_ALLOWED)),
    ("PUT /api/club/members/{Mina}/handicaps/{four-ball}", r#"{"target": 80}"#, ORGANISERS),
    ("DELETE /api/club/members/{Mina}/handicaps/{four-ball}", "", ORGANISERS),
    ("PUT /api/club/members/{Subject}/{mute}", "", ORGANISERS),
    ("DELETE /api/club/members/{Subject}/{mute}", "", ORGANISERS),
    ("PUT /api/club/members/{Subject}/{ban}", "", ORGANISERS),
    ("DELETE /api/club/members/{Subject}/{ban}", "", ORGANISERS),
    ("PUT /api/club/members/{Subject}/{organiser}", "", ORGANISERS),
    ("DELETE /api/club/members/{Subject}/{organiser}", "", no_organiser(NOT_ALLOWED)),
    ("PUT /api/club/members/{Subject}/{ban}", "", no_organiser(NOT_ALLOWED)),
    ("PUT /api/club/members/{Subject}/{mute}", "", no_organiser(NOT_ALLOWED)),
    ("GET /api/club/rooms", "", ORGANISERS),
    ("DELETE /api/club/rooms/{room}", "", ORGANISERS),
    ("DELETE /api/club/rooms/{room}/players/{0}", "", ORGANISERS),
    ("PUT /api/club/rooms/{room}/players/{0}/mute", "", ORGANISERS),
    ("DELETE /api/club/rooms/{room}/players/{0}/mute", "", ORGANISERS),
    ("GET /api/club/acts", "", ORGANISERS),

    ("GET /api/me", "", MEMBERS),
    ("GET /api/me/history.csv", "", MEMBERS),
    ("POST /api/me/organiser", r#"{"secret": "{invitation}"}"#, no_member("dead-link")),
    ("GET /api/me/keys", "", MEMBERS),
    ("DELETE /api/me/keys/{device}", "", only_mina("no-such-device")),
    ("GET /api/me/bots", "", MEMBERS),
    ("POST /api/me/bots", r#"{"name": "{new-name}"}"#, MEMBERS),
    ("POST /api/me/bots/{bot}/key", "", only_mina("no-such-member")),
    ("DELETE /api/me/bots/{bot}", "", only_mina("no-such-member")),
    ("DELETE /api/me/bots/{Subject}", "", no_member("no-such-member")),
    // None of the callers is a bot account.
    ("PUT /api/me/residence", "{}", no_member(NOT_ALLOWED)),
    ("DELETE /api/me/residence", "", MEMBERS),
    ("DELETE /api/challenges/{room}", "", MEMBERS),
    ("PUT /api/me/password", r#"{"password": "a guess", "new_password": "{password}"}"#, no_member("wrong-sign-in")),
    ("PUT /api/me/password", r#"{"password": "{password}", "new_password": "{password}"}"#, MEMBERS),
    ("DELETE /api/me/keys/current", "", MEMBERS),
    ("DELETE /api/me", r#"{"password": "a guess"}"#, no_member("wrong-sign-in")),
    ("DELETE /api/me", r#"{"password": "{password}"}"#, MEMBERS),
];

/// The admin port's, which ask nobody who they are.
const CONTROLS: &[&str] = &[
    "GET /rooms",
    "DELETE /rooms/{7GQ2M4XD}",
    "DELETE /rooms/{7GQ2M4XD}/players/{0}",
    "PUT /rooms/{7GQ2M4XD}/players/{0}/mute",
    "DELETE /rooms/{7GQ2M4XD}/players/{0}/mute",
    "GET /matches",
    "GET /matches/{record}",
    "DELETE /matches/{record}",
    "POST /members/{Mina}/password-link",
    "PUT /members/{Mina}/{organiser}",
    "DELETE /members/{Banned}/{ban}",
];

pub(super) async fn request(scene: &mut Scene, caller: Caller, line: &str, body: &str) -> String {
    let (line, body) = (scene.fill(line).await, scene.fill(body).await);
    let body = if body.is_empty() { Default::default() } else { body.parse().unwrap() };
    let outcome = scene.ask(caller, &line, body).await.outcome();
    if outcome == OK && ["PUT /api/me/password", "DELETE /api/me/keys/current"].contains(&&*line) {
        scene.sign_in_again(caller).await;
    }
    outcome
}

#[tokio::test]
async fn the_controls_answer_neither_on_the_players_port_nor_to_a_web_page() {
    let mut scene = Scene::new(false).await;
    for line in CONTROLS {
        let line = scene.fill(line).await;
        let public = scene.ask(Caller::Organiser, &line, Default::default()).await;
        assert!([404, 405].contains(&public.status), "{line}: {public:?}");
        assert_eq!(
            scene.server.admin(&line, &["Origin: http://127.0.0.1"]).await.outcome(),
            "not-allowed",
            "{line}"
        );
    }
}

#[test]
fn every_route_in_the_source_has_a_row() {
    let lines = ROUTES.iter().map(|(line, ..)| *line).chain(CONTROLS.iter().copied()).chain(["GET /metrics"]);
    let rows: BTreeSet<String> = lines.map(pattern).collect();
    let mut served = BTreeSet::new();
    find_routes(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../server/src"), &mut served);
    assert_eq!(Vec::from_iter(served.symmetric_difference(&rows)), [""; 0], "only one of the two has these");
}

/// Without its query, or the words in its braces.
fn pattern(line: &str) -> String {
    let parts = line.split('?').next().unwrap().split('/');
    Vec::from_iter(parts.map(|part| if part.starts_with('{') { "{}" } else { part })).join("/")
}

/// A router cannot list its routes, so this reads each call of `route`.
fn find_routes(folder: &Path, found: &mut BTreeSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            find_routes(&path, found);
            continue;
        }
        let prefix = if path.ends_with("net/mod.rs") || path.ends_with("net/admin.rs") { "" } else { "/api" };
        for call in fs::read_to_string(&path).unwrap().split(".route(").skip(1) {
            let (route, handlers) = call.split_once(',').unwrap();
            let route = route.trim().trim_matches('"').replace("SOCKET_PATH", "/ws");
            found
                .extend(methods(handlers).iter().map(|method| pattern(&format!("{method} {prefix}{route}"))));
        }
    }
}

/// `get(list).post(add))` gives GET and POST.
fn methods(handlers: &str) -> Vec<String> {
    let (mut depth, mut outer) = (0, String::new());
    for c in handlers.chars() {
        depth += i32::from(c == '(');
        outer.extend((depth == 0 && (c.is_alphabetic() || c == '.')).then_some(c));
        depth -= i32::from(c == ')');
        if depth < 0 {
            break;
        }
    }
    outer.split('.').filter(|method| *method != "layer").map(str::to_uppercase).collect()
}
