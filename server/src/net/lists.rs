//! The lists of rooms, queues and matches.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use carom_shared::protocol::{Page, QueueSummary};
use serde::Deserialize;

use super::AppState;
use super::failure::Failure;
use crate::fit::Group;
use crate::limits;
use crate::paging::{next_page, number_before};
use crate::room::Queue;
use crate::store::RoomFilter;

/// Each friend who waits for another has a room, so there can be more rooms than queues.
const QUEUEING_PAGES: usize = 8;

#[derive(Debug, Deserialize)]
pub(super) struct Cursor {
    pub(super) after: Option<String>,
}

pub(super) async fn rooms(
    State(state): State<Arc<AppState>>,
    Query(cursor): Query<Cursor>,
    filter: RoomFilter,
) -> Result<Response, Failure> {
    let after = cursor.after.map(|code| code.parse()).transpose()?;
    let directory = state.node.stores.directory.clone();
    let listing = async move {
        let rooms = directory.rooms(filter, after).await?;
        let next = next_page(&rooms, |room| room.charter.code.to_string());
        Ok(Json(Page::new(rooms, next)).into_response())
    };
    state.errands.run(listing).await
}

/// It names no room, since a code would let a stranger past the matchmaker. So it has one page.
pub(super) async fn queues(State(state): State<Arc<AppState>>) -> Result<Response, Failure> {
    let directory = state.node.stores.directory.clone();
    let listing = async move {
        let mut queues = BTreeMap::new();
        let mut after = None;
        for _ in 0..QUEUEING_PAGES {
            let rooms = directory.rooms(RoomFilter::Queueing, after).await?;
            for (Queue { name, terms }, Group { seekers, .. }) in rooms.iter().filter_map(Queue::waiting_in) {
                // A member counts at the target that they asked for, which is where a guest would meet them.
                for seeker in seekers.iter().filter(|seeker| !seeker.awaits_friend(&seekers)) {
                    let queue = queues
                        .entry((name.clone(), seeker.setup.to_string()))
                        .or_insert_with(|| terms.clone());
                    (queue.setup, queue.waiting) = (seeker.setup.clone(), queue.waiting + 1);
                }
            }
            let Some(last) = next_page(&rooms, |room| room.charter.code) else { break };
            after = Some(last);
        }
        let queues: Vec<QueueSummary> = queues.into_values().take(limits::PAGE_ITEMS).collect();
        Ok(Json(Page::new(queues, None)).into_response())
    };
    state.errands.run(listing).await
}

pub(super) async fn matches(
    State(state): State<Arc<AppState>>,
    Query(cursor): Query<Cursor>,
    with_private: bool,
) -> Result<Response, Failure> {
    let before = number_before(cursor.after.as_deref())?;
    let store = state.node.stores.matches.clone();
    let listing = async move {
        let matches = store.matches(with_private, Some(before)).await?;
        let next = next_page(&matches, |(number, _)| number.to_string());
        Ok(Json(Page::new(matches.into_iter().map(|(_, summary)| summary).collect(), next)).into_response())
    };
    state.errands.run(listing).await
}
