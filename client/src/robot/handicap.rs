//! A member's bot plays to the member's handicap.

use carom_shared::carom::{Match, Rules, Setup};
use carom_shared::game::Game;
use carom_shared::protocol::Encoding;
use carom_shared::room::{Command, Phase, RoomCommand};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Client, Club, Error, Server};

/// Sets the target for the next match, against the members who are seated now. Only billiards has handicaps,
/// and rated and booked rooms set the targets themselves.
pub(super) async fn take<G: Game>(server: &Server, client: &mut Client<G>) -> Result<(), Error> {
    let state = client.state();
    let is_free = !state.rated && !state.charter.policy().is_booked && state.phase != Phase::Playing;
    let Some(me) = client.player().filter(|_| G::KIND == Match::KIND && is_free) else { return Ok(()) };
    let members = Vec::from_iter(state.players.iter().filter_map(|player| player.member));
    let rules: Rules = recast(&state.rules)?;
    let handicaps = Club::of(server).handicaps(&members, &rules).await?;
    let Some(own) = handicaps.iter().find(|handicap| Some(handicap.member) == me.member) else {
        return Ok(());
    };
    tracing::info!("{} plays to a handicap of {}", me.name, own.target);
    let setup = recast(&Setup::new(own.target))?;
    client.send(Command::Room(RoomCommand::Setup { setup })).map(drop)
}

/// Between the types of billiards and those of a game that is known to be billiards.
fn recast<T: DeserializeOwned>(value: &impl Serialize) -> Result<T, Error> {
    Ok(Encoding::Json.decode(&Encoding::Json.encode(value))?)
}
