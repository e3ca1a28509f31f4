//! When to dial again, so as to reach the node of a cluster that owns the room.

use carom_shared::game::Game;
use carom_shared::room::{Access, Change, Event, Phase, RoomEvent, RoomState};

/// For each room and each outage. The first route may be stale, and the second a guess.
const TRIES: u8 = 3;

#[derive(Debug)]
pub(super) struct Shortcuts {
    route: Option<u32>,
    tries_left: u8,
    /// Quick match may yet move the client to another node.
    is_searching: bool,
    /// One has cost the connection, so trying another might never end.
    has_failed: bool,
    /// Its hello may yet arrive, and take the seat from the socket that came after it.
    has_stray_hello: bool,
}

impl Shortcuts {
    pub(super) fn new<G: Game>(state: &RoomState<G>) -> Self {
        Self {
            route: None,
            tries_left: TRIES,
            is_searching: is_searching(state),
            has_failed: false,
            has_stray_hello: false,
        }
    }

    /// The route to dial now, if there is one.
    pub(super) fn take(&mut self) -> Option<u32> {
        let route = self.route.take_if(|_| self.tries_left > 0 && !self.is_searching && !self.has_failed)?;
        self.tries_left -= 1;
        Some(route)
    }

    pub(super) fn note_route(&mut self, route: u32) {
        self.route = Some(route);
    }

    /// `is_new` if the client was in another room before.
    pub(super) fn note_room<G: Game>(&mut self, state: &RoomState<G>, is_new: bool) {
        self.is_searching = is_searching(state);
        if is_new {
            self.tries_left = TRIES;
        }
    }

    pub(super) fn note_event<G: Game>(&mut self, event: &Event<G>) {
        self.is_searching &= !matches!(event.change, Change::Room(RoomEvent::Started { .. }));
    }

    /// A new socket is told its own route, if it needs one.
    pub(super) fn note_new_socket(&mut self) {
        self.route = None;
    }

    pub(super) fn note_outage(&mut self) {
        self.tries_left = TRIES;
    }

    pub(super) fn note_failure(&mut self) {
        (self.has_failed, self.has_stray_hello) = (true, true);
    }

    /// True once after a failure. If another device has the seat after all, the server refuses the return.
    pub(super) fn take_blame(&mut self) -> bool {
        std::mem::take(&mut self.has_stray_hello)
    }
}

fn is_searching<G: Game>(state: &RoomState<G>) -> bool {
    state.charter.access == Access::Quick && state.phase == Phase::Waiting
}
