//! How a room is listed, queued and kept.

use carom_shared::game::Game;
use carom_shared::protocol::RoomSummary;
use carom_shared::room::{Access, Phase, PlayerKind, RoomState, Seating};

use crate::limits;
use crate::store::Listing;

pub(super) fn listing_of<G: Game>(state: &RoomState<G>) -> Listing {
    let (access, seating) = (state.charter.access, state.charter.seating);
    let first_guest = state.players.iter().find(|player| player.kind != PlayerKind::Ai);
    let awaits_first_guest = first_guest.is_none()
        && state.joined_count as usize == state.players.len()
        && state.phase == Phase::Waiting;
    let is_queueing = access == Access::Quick
        && state.phase == Phase::Waiting
        && state.players.len() < seating.seats().len();
    Listing {
        summary: RoomSummary::of(state),
        listed: match access {
            Access::Public => first_guest.is_some() || awaits_first_guest || state.phase == Phase::Playing,
            Access::Quick => state.phase == Phase::Playing,
            _ => false,
        },
        listed_when_idle: access == Access::Public && awaits_first_guest,
        queue: first_guest
            .filter(|_| is_queueing)
            .map(|guest| queue_of::<G>(seating, guest.kind == PlayerKind::Bot, &state.rules)),
        keep_s: if state.phase == Phase::Playing {
            limits::KEEP_UNFINISHED_MATCH_S
        } else {
            limits::KEEP_IDLE_ROOM_S
        },
    }
}

/// Names the quick-match queue of those who want the same match.
pub(crate) fn queue_of<G: Game>(seating: Seating, bots: bool, rules: &G::Rules) -> String {
    serde_json::json!([G::KIND, seating, bots, G::quick_rules(rules)]).to_string()
}
