//! What a room needs its players to know just now: who is away, and what follows a match.

use carom_client::{Client, tools};
use carom_shared::carom::Match;
use carom_shared::game::Game;
use carom_shared::room::{Phase, Player, PlayerId, PlayerKind, Seat};

use crate::terminal::words::{self, tr};

pub(super) fn is_host(client: &Client<Match>) -> bool {
    client.player().is_some_and(|me| client.state().host == Some(me.id))
}

/// This player's, if the match allows the coach. docs/coach.md has the rule, which the page follows too.
pub(super) fn coached_seat(client: &Client<Match>) -> Option<Seat> {
    let lineup = &client.state().play.as_ref()?.lineup;
    let players = Vec::from_iter(lineup.entrants.iter().filter(|entrant| entrant.kind != PlayerKind::Ai));
    // A member's match counts toward a handicap, whoever it is against.
    let is_lone_guest = matches!(players[..], [player] if player.member.is_none());
    client.player().filter(|_| lineup.rules.hints || is_lone_guest).map(|me| me.seat)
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
        let name = name_of(client, player.id).unwrap_or_default();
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

/// As the scoreboard has it, if that is showing, although someone of the same name may have left since.
pub(super) fn name_of(client: &Client<Match>, id: PlayerId) -> Option<String> {
    let state = client.state();
    let on_the_board = state.play.as_ref().filter(|_| state.phase != Phase::Waiting).and_then(|play| {
        let seat = play.lineup.entrants.iter().position(|entrant| entrant.player == id)?;
        Some(words::seat_name(&play.lineup, seat as u8))
    });
    on_the_board.or_else(|| words::player_name(state, id))
}

/// Where the last match can be seen again, once it is over.
pub(super) fn replay_link(client: &Client<Match>) -> Option<String> {
    tools::replay_link(client).map(|link| tr!("Replay: {link}", "다시 보기: {link}"))
}

fn absent(client: &Client<Match>) -> impl Iterator<Item = &Player<Match>> {
    let is_playing = |seat| client.state().game().is_some_and(|game| game.is_playing(seat));
    let players = client.state().players.iter();
    players.filter(move |player| {
        player.kind != PlayerKind::Ai && player.away_since_ms.is_some() && is_playing(player.seat)
    })
}
