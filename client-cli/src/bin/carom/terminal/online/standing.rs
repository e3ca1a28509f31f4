//! What a room needs its players to know just now: who is away, and what follows a match.

use carom_client::Client;
use carom_shared::carom::Match;
use carom_shared::game::Game;
use carom_shared::room::{Phase, Player, PlayerId, PlayerKind};

use crate::terminal::words::tr;

pub(super) fn is_host(client: &Client<Match>) -> bool {
    client.player().is_some_and(|me| client.state().host == Some(me.id))
}

/// Someone whose grace period is over, if this player is the one to choose for them.
pub(super) fn to_choose_for(client: &Client<Match>) -> Option<PlayerId> {
    let is_gone = |player: &&Player<Match>| player.gone_at_ms().is_some_and(|at_ms| at_ms <= client.now_ms());
    absent(client).find(is_gone).filter(|_| is_host(client)).map(|player| player.id)
}

pub(super) fn absences(client: &Client<Match>) -> Vec<String> {
    let chosen_for = to_choose_for(client);
    let mut absent = Vec::from_iter(absent(client));
    // The question goes last, where it is never scrolled away.
    absent.sort_by_key(|player| Some(player.id) == chosen_for);
    let line = |player: &Player<Match>| {
        let name = &player.name;
        match player.gone_at_ms().map(|at_ms| at_ms.saturating_sub(client.now_ms()).div_ceil(1000)) {
            None => tr!("The AI stands in for {name}.", "{name} 님 대신 AI가 칩니다."),
            Some(0) => tr!("{name} has not come back.", "{name} 님이 돌아오지 않았습니다."),
            Some(left_s) => tr!(
                "{name} is away. Waiting {left_s} s.",
                "{name} 님이 자리를 비웠습니다. {left_s}초 더 기다립니다."
            ),
        }
    };
    let choices = chosen_for
        .map(|_| tr!("1 Wait  2 Let the AI play  3 Forfeit", "1 더 기다리기  2 AI가 대신 치기  3 기권 처리"));
    absent.into_iter().map(line).chain(choices).collect()
}

/// Where the last match can be seen again, once it is over.
pub(super) fn replay_link(client: &Client<Match>, server: &str) -> Option<String> {
    let record =
        client.state().play.as_ref().filter(|_| client.state().phase == Phase::Finished)?.lineup.record;
    Some(tr!("Replay: {server}/m/{record}", "다시 보기: {server}/m/{record}"))
}

fn absent(client: &Client<Match>) -> impl Iterator<Item = &Player<Match>> {
    let is_playing = |seat| client.state().game().is_some_and(|game| game.is_playing(seat));
    let players = client.state().players.iter();
    players.filter(move |player| {
        player.kind != PlayerKind::Ai && player.away_since_ms.is_some() && is_playing(player.seat)
    })
}
