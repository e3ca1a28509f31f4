//! Links that begin as a room's invitation does, since that has the server's public address.

use carom_shared::game::Game;

use crate::Client;

/// The server's public address.
pub fn site<G: Game>(client: &Client<G>) -> Option<&str> {
    client.invitation().rsplit_once("/r/").map(|(site, _)| site)
}

/// Where the room's last match can be seen again, once it is over.
pub fn replay_link<G: Game>(client: &Client<G>) -> Option<String> {
    let play = client.state().play.as_ref().filter(|play| play.outcome.is_some())?;
    Some(format!("{}/m/{}", site(client)?, play.lineup.record))
}
