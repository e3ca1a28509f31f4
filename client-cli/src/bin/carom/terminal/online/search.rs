//! A search for a quick match, and who else is searching.

use std::time::Duration;

use carom_client::tools::site;
use carom_client::{Client, PairLink, Server};
use carom_shared::carom::Match;
use carom_shared::game::Game;
use carom_shared::protocol::QueueSummary;
use carom_shared::room::{Phase, Token};

use crate::terminal::words::tr;

pub(super) const COUNT_EVERY: Duration = Duration::from_secs(3);

pub(super) fn is_searching(client: &Client<Match>) -> bool {
    let state = client.state();
    let has_free_seat = state.players.len() < state.charter.seating.seats().len();
    state.charter.policy().is_matchmade && state.phase == Phase::Waiting && has_free_seat
}

pub(super) fn awaits_friend(client: &Client<Match>) -> bool {
    let Some(pair) = client.player().and_then(|me| me.pair) else { return false };
    is_searching(client)
        && client.state().players.iter().filter(|player| player.pair == Some(pair)).count() == 1
}

pub(super) fn pair_link(client: &Client<Match>, secret: Token) -> Option<String> {
    let (server, target) = (site(client)?.parse().ok(), client.player()?.setup.target);
    Some(PairLink::new(server, secret, client.state().rules, target).to_string())
}

/// None if the server does not say, which does not stop the search.
pub(super) async fn queues(server: Server, delay: Duration) -> Option<Vec<QueueSummary>> {
    tokio::time::sleep(delay).await;
    server.queues().await.ok()
}

/// Counts people only, since bots meet only bots.
pub(super) fn who_waits(client: &Client<Match>, queues: &[QueueSummary]) -> Option<String> {
    let (state, me) = (client.state(), client.player()?);
    let own = QueueSummary::of::<Match>(state.charter.seating, false, &state.rules, &me.setup);
    let is_own =
        |it: &QueueSummary| (it.seating, &it.rules, &it.setup) == (own.seating, &own.rules, &own.setup);
    let count = |of_own: bool| -> u64 {
        let people = queues.iter().filter(|queue| queue.kind == Match::KIND && !queue.bots);
        people.filter(|queue| is_own(queue) == of_own).map(|queue| u64::from(queue.waiting)).sum()
    };
    let (same, other) = (count(true), count(false));
    Some(tr!(
        "Searching now: {same} for this match, {other} for other billiards matches.",
        "지금 찾는 사람: 이 경기 {same}명, 다른 당구 경기 {other}명"
    ))
}
