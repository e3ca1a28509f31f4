//! Getting into a room, or back to a seat.

use carom_client::{Client, Error, PairLink, Server, new_token};
use carom_shared::carom::{Match, Setup};
use carom_shared::protocol::{Code, Entry, Guest, Quick};
use carom_shared::room::{Name, RoomCode, Seating, Token};
use serde_json::json;

use super::refusals::ends_the_seat;
use super::room::Room;
use super::seats::{KeptSeat, identity};
use crate::terminal::console::Console;
use crate::terminal::words::t;

/// `token` comes from a personal link, which moves its seat here.
pub(super) async fn join(
    console: &mut Console,
    server: &Server,
    room: RoomCode,
    token: Option<Token>,
    player: Guest,
) -> anyhow::Result<()> {
    if let Some(token) = token {
        visit(console, server, Entry::Resume { room, token }).await?;
    } else if !resume(console, server, Some(room)).await? {
        visit(console, server, Entry::Join { room, token: new_token(), player }).await?;
    }
    Ok(())
}

/// Stays in the room until the player leaves it.
pub(super) async fn visit(console: &mut Console, server: &Server, entry: Entry) -> anyhow::Result<()> {
    let Some(room) = open(console, server, entry).await? else { return Ok(()) };
    stay(console, server, room).await
}

/// Goes on to each room that a tournament calls the player to, until they leave one.
pub(super) async fn stay(console: &mut Console, server: &Server, mut room: Room) -> anyhow::Result<()> {
    while let Some(called) = room.run(console).await? {
        // A member sits under their own name, whatever is asked for.
        let entry = Entry::Join { room: called, token: new_token(), player: Guest::new("Member".parse()?) };
        let Some(next) = open(console, server, entry).await? else { break };
        room = next;
    }
    Ok(())
}

/// Searches for a 2v2 with whoever else has this link.
pub(super) async fn join_friend(
    console: &mut Console,
    server: &Server,
    link: &PairLink,
    name: Name,
) -> anyhow::Result<()> {
    let mut guest = Guest::new(name);
    guest.setup = Some(json!(Setup::new(link.target)));
    let mut quick = Quick::new(new_token(), Seating::TwoVsTwo, guest);
    (quick.rules, quick.pair) = (Some(json!(link.rules)), Some(link.secret));
    let Some(mut room) = open(console, server, Entry::Quick(quick)).await? else { return Ok(()) };
    room.offer_pair(link.secret);
    stay(console, server, room).await
}

/// None if the player gave up waiting.
pub(super) async fn open(
    console: &mut Console,
    server: &Server,
    entry: Entry,
) -> anyhow::Result<Option<Room>> {
    let Some(client) = enter(console, server, entry).await?.transpose()? else { return Ok(None) };
    let seat = client.token().map(|token| KeptSeat::keep(server, client.state().charter.code, token));
    Ok(Some(Room::new(client, server, seat)))
}

/// Returns to a seat that an earlier run left behind. False if there is none.
pub(super) async fn resume(
    console: &mut Console,
    server: &Server,
    room: Option<RoomCode>,
) -> anyhow::Result<bool> {
    for seat in KeptSeat::unattended(server, room) {
        match enter(console, server, seat.entry()).await? {
            Some(Ok(client)) => stay(console, server, Room::new(client, server, Some(Ok(seat)))).await?,
            Some(Err(error)) if ends_the_seat(&error) => {
                seat.forget();
                continue;
            }
            // It waits for the member who took it to sign in again.
            Some(Err(Error::Refused(refusal))) if refusal.code == Code::MEMBERS_ONLY => continue,
            Some(Err(error)) => return Err(error.into()),
            None => {}
        }
        return Ok(true);
    }
    Ok(false)
}

/// None if the player gave up waiting.
async fn enter(
    console: &mut Console,
    server: &Server,
    entry: Entry,
) -> anyhow::Result<Option<Result<Client<Match>, Error>>> {
    // Where nothing can be saved the player still plays, and is warned about the seat.
    let server =
        identity().map_or_else(|_| server.clone(), |identity| server.clone().with_identity(identity));
    console.wait(t("Connecting…", "연결하는 중…"), Client::enter(&server, entry)).await
}
