//! The route by which a client reaches this node through a balancer.
//!
//! A route is a number in the socket's URL, which the balancer hashes to choose a node. No node knows that hash.
//! Each only notes a route that has reached it, so whatever a client dials with, the note is true.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue};
use parking_lot::Mutex;

/// Both ends of a relay name their own route, if they know one.
const ROUTE_HEADER: &str = "x-carom-route";

#[derive(Debug, Default)]
pub(crate) struct OwnRoute(Mutex<Option<u32>>);

impl OwnRoute {
    /// Only the form that clients are told to use, since the balancer might read any other differently.
    fn note(&self, query: &str) {
        let route = query.strip_prefix("route=").and_then(|route| route.parse().ok());
        if route.is_some_and(|route: u32| query == format!("route={route}")) {
            *self.0.lock() = route;
        }
    }

    pub(super) fn tell(&self, headers: &mut HeaderMap) {
        if let Some(route) = *self.0.lock() {
            headers.insert(ROUTE_HEADER, HeaderValue::from(route));
        }
    }

    /// A route that has reached another node too is stale: it came here while that node was down, or the
    /// balancer ignores routes.
    pub(super) fn compare(&self, caller: &HeaderMap) {
        self.0.lock().take_if(|route| Some(*route) == route_in(caller));
    }
}

/// Middleware for the players' sockets.
pub(super) async fn note(State(own): State<Arc<OwnRoute>>, request: Request) -> Request {
    own.note(request.uri().query().unwrap_or_default());
    request
}

/// The owner's route, or else a guess. Whichever node a guess reaches then has a route to tell.
pub(super) fn route_to(owner: &HeaderMap) -> u32 {
    route_in(owner).unwrap_or_else(rand::random)
}

fn route_in(headers: &HeaderMap) -> Option<u32> {
    headers.get(ROUTE_HEADER)?.to_str().ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(own: &OwnRoute) -> HeaderMap {
        let mut headers = HeaderMap::new();
        own.tell(&mut headers);
        headers
    }

    fn reached_by(query: &str) -> OwnRoute {
        let own = OwnRoute::default();
        own.note(query);
        own
    }

    #[test]
    fn a_route_is_noted_only_as_a_client_would_dial_it() {
        let own = reached_by("route=7");
        for query in [
            "",
            "route=",
            "route=08",
            "route=+8",
            "route=%38",
            "route=8&route=9",
            "ROUTE=9&route=8",
            "route=4294967296",
        ] {
            own.note(query);
            assert_eq!(route_to(&told(&own)), 7, "{query}");
        }
        own.note("route=4294967295");
        assert_eq!(route_to(&told(&own)), u32::MAX);
    }

    #[test]
    fn a_route_is_forgotten_once_it_has_reached_another_node() {
        let own = reached_by("route=7");
        for (query, kept) in [("", Some(7)), ("route=8", Some(7)), ("route=7", None)] {
            own.compare(&told(&reached_by(query)));
            assert_eq!(route_in(&told(&own)), kept, "{query}");
        }
    }
}
