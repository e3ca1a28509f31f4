//! How a room is listed, queued and kept.

use carom_shared::game::Game;
use carom_shared::protocol::RoomSummary;
use carom_shared::room::{Phase, PlayerKind, RoomState};

use crate::limits;
use crate::room::open_queue;
use crate::store::Listing;

pub(super) fn listing_of<G: Game>(state: &RoomState<G>) -> Listing {
    let policy = state.charter.policy();
    let first_guest = state.players.iter().find(|player| player.kind != PlayerKind::Ai);
    let awaits_first_guest = first_guest.is_none()
        && state.joined_count as usize == state.players.len()
        && state.phase == Phase::Waiting;
    Listing {
        summary: RoomSummary::of(state),
        listed: match state.phase {
            Phase::Playing => policy.is_listed_in_play,
            _ => policy.is_listed_when_waiting && (first_guest.is_some() || awaits_first_guest),
        },
        listed_when_idle: policy.is_listed_when_waiting && awaits_first_guest,
        queue: open_queue(state).map(|queue| queue.name),
        keep_s: if state.phase == Phase::Playing {
            limits::KEEP_UNFINISHED_MATCH_S
        } else if policy.is_booked && state.phase == Phase::Waiting {
            limits::KEEP_BOOKED_ROOM_S
        } else {
            limits::KEEP_IDLE_ROOM_S
        },
    }
}
