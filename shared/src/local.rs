//! Playing a match with no server and no room, as practice and series do.

use crate::base::{Name, PlayerKind, RecordId, Refusal, Seating};
use crate::game::{Actor, Entrant, Game, Lineup, Moment};

/// Makes and checks the lineup of these players, given in seat order. Start the match with [`Game::start`].
pub fn lineup<G: Game>(
    rules: G::Rules,
    seating: Seating,
    players: impl IntoIterator<Item = (Name, PlayerKind, G::Setup)>,
) -> Result<Lineup<G>, Refusal> {
    let entrants =
        players.into_iter().zip(0..).map(|((name, kind, setup), id)| Entrant::new(id, name, kind, setup));
    let lineup = Lineup::new(0, RecordId::from_bits(0), seating, rules, entrants.collect());
    lineup.check().map(|()| lineup)
}

/// Decides a command as a room would, applies what comes of it, and gives those events.
pub fn play<G: Game>(
    game: &mut G,
    moment: Moment,
    actor: Actor,
    command: &G::Command,
) -> Result<Vec<G::Event>, Refusal> {
    let events = game.decide(moment, actor, command)?;
    Ok(applied(game, moment, events))
}

/// Does what falls due for a player who has seen everything so far, such as a turn that opens early or
/// a clock that runs out. Gives the events that it applied.
pub fn keep_time<G: Game>(game: &mut G, moment: Moment) -> Vec<G::Event> {
    let mut events = applied(game, moment, game.hurry(moment));
    if game.deadline_ms().is_some_and(|deadline_ms| deadline_ms <= moment.now_ms) {
        events.extend(applied(game, moment, game.wake(moment)));
    }
    events
}

fn applied<G: Game>(game: &mut G, moment: Moment, events: Vec<G::Event>) -> Vec<G::Event> {
    events.iter().for_each(|event| game.apply(moment.now_ms, event));
    events
}
