//! Carrying a ban, a mute or a deletion into the rooms in which the member sits, and their tournaments.

use carom_shared::club::MemberId;
use carom_shared::protocol::Refusal;

use crate::club::{Authority, Mark};
use crate::mailbox::Request;
use crate::node::Node;
use crate::room::Order;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Measure {
    Remove,
    Mute(bool),
}

pub(crate) async fn mark(
    node: &Node,
    by: Authority<'_>,
    name: &str,
    mark: Mark,
    holds: bool,
) -> Result<(), Refusal> {
    let members = node.club.mark(by, name, mark, holds).await?;
    match (mark, holds) {
        (Mark::Ban, true) => apply(node, &members, Measure::Remove).await,
        (Mark::Mute, _) => apply(node, &members, Measure::Mute(holds)).await,
        _ => {}
    }
    Ok(())
}

/// A room that cannot be reached is left out. The member's sockets to it close all the same, or if they are
/// muted, the room hears of that when they next connect.
pub(crate) async fn apply(node: &Node, members: &[MemberId], measure: Measure) {
    for member in members {
        if matches!(measure, Measure::Remove)
            && let Err(refusal) = node.director.withdraw_everywhere(*member).await
        {
            tracing::warn!(member, %refusal, "a member could not be withdrawn from tournaments");
        }
        for room in node.stores.directory.rooms_of(*member).await.unwrap_or_default() {
            let Some(seat) = room.players.iter().find(|seat| seat.member == Some(*member)) else { continue };
            let order = match measure {
                Measure::Remove => Order::Remove(seat.player),
                Measure::Mute(holds) => Order::Mute(seat.player, holds),
            };
            if let Err(refusal) = node.registry.send(room.charter.code, &Request::Order(order)).await {
                tracing::warn!(room = %room.charter.code, ?order, %refusal, "a room could not be told");
            }
        }
    }
}
