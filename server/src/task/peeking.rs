//! Reading a billiards room from the store, on any node, without loading it or asking its task.

use carom_shared::carom::Match;
use carom_shared::game::Game;
use carom_shared::room::{Event, RoomCode, RoomState};

use super::Services;
use super::opening::rebuild;
use crate::packing::unpack;
use crate::store::StoreError;

/// None if there is no such room of billiards. With a state that was read before, it reads only what has happened
/// since, and then cannot tell a quiet room from one that has gone.
pub(crate) async fn peek(
    services: &Services,
    code: RoomCode,
    known: Option<RoomState<Match>>,
) -> Result<Option<RoomState<Match>>, StoreError> {
    if let Some(mut state) = known {
        let events = services.store.events_after(code, state.seq).await?;
        if events.is_empty() {
            return Ok(Some(state));
        }
        let following = move || {
            for bytes in events {
                // The earliest may have been pruned.
                state.apply(&unpack::<Event<Match>>(&bytes).ok().filter(|event| event.seq == state.seq + 1)?);
            }
            Some(state)
        };
        if let Some(state) = services.loading_threads.run(following).await {
            return Ok(Some(state));
        }
    }
    let Some(stored) = services.store.load(code).await?.filter(|stored| stored.kind == Match::KIND) else {
        return Ok(None);
    };
    // One that cannot be read is as good as gone.
    Ok(services.loading_threads.run(move || Some(rebuild::<Match>(&stored).ok()?.state().clone())).await)
}
