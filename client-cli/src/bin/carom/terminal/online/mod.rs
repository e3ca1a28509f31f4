//! `carom play` and `carom watch`.

mod lobby;
mod options;
mod refusals;
mod room;
mod seats;
mod standing;
mod waiting;

use carom_cli::{Client, Error, RoomLink, Server, new_token};
use carom_shared::carom::{Match, Setup};
use carom_shared::protocol::{Code, Entry, Guest};
use carom_shared::room::{Name, RoomCode, Token};
use clap::Args;
use serde_json::json;

use super::LanguageFlag;
use super::console::Console;
use super::words::t;
use crate::flags::ServerFlags;
use lobby::Lobby;
use room::Room;
use seats::KeptSeat;

/// Play online in the terminal: join or create a room, or find a quick match
#[derive(Debug, Args)]
#[command(after_help = "Without --room it opens the lobby. If you still hold a seat, it returns there.

Examples:
  carom play --server https://carom.example --name Mina
  carom play --room https://carom.example/r/7GQ2M4XD")]
pub(crate) struct Play {
    /// A room's code or link
    #[arg(long, value_name = "CODE")]
    room: Option<RoomLink>,
    /// Your name [default: Guest and a number]
    #[arg(long, env = "CAROM_NAME")]
    name: Option<Name>,
    /// The side to join, counted from 0 [default: any with a free seat]
    #[arg(long, value_name = "N", requires = "room")]
    side: Option<u8>,
    /// Your target [default: 30 in four-ball, 3 in three-cushion]
    #[arg(long, value_name = "POINTS", requires = "room")]
    target: Option<u32>,
    #[command(flatten)]
    language: LanguageFlag,
    #[command(flatten)]
    server: ServerFlags,
}

impl Play {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        self.language.apply();
        let number = 100 + getrandom::u32().unwrap_or(0) % 900;
        let name =
            self.name.clone().map_or_else(|| format!("{} {number}", t("Guest", "손님")).parse(), Ok)?;
        super::on_console(async |console| match &self.room {
            Some(link) => {
                let mut guest = Guest::new(name);
                (guest.side, guest.setup) = (self.side, self.target.map(|target| json!(Setup::new(target))));
                join(console, &self.server.server_of(link), link.code, link.token, guest).await
            }
            None => Lobby::new(&self.server, name).run(console).await,
        })
        .await
    }
}

/// Watch a room in the terminal
#[derive(Debug, Args)]
#[command(after_help = "Example:
  carom watch --room https://carom.example/r/7GQ2M4XD")]
pub(crate) struct Watch {
    /// The room's code or link
    #[arg(long, value_name = "CODE")]
    room: RoomLink,
    #[command(flatten)]
    language: LanguageFlag,
    #[command(flatten)]
    server: ServerFlags,
}

impl Watch {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        self.language.apply();
        let (server, entry) = (self.server.server_of(&self.room), Entry::Watch { room: self.room.code });
        super::on_console(async |console| visit(console, &server, entry).await).await
    }
}

/// `token` comes from a personal link, which moves its seat here.
async fn join(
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
async fn visit(console: &mut Console, server: &Server, entry: Entry) -> anyhow::Result<()> {
    let Some(client) = enter(console, server, entry).await?.transpose()? else { return Ok(()) };
    let seat = client.token().map(|token| KeptSeat::keep(server, client.state().charter.code, token));
    Room::new(client, server, seat).run(console).await
}

/// Returns to a seat that an earlier run left behind. False if there is none.
async fn resume(console: &mut Console, server: &Server, room: Option<RoomCode>) -> anyhow::Result<bool> {
    for seat in KeptSeat::unattended(server, room) {
        match enter(console, server, seat.entry()).await? {
            Some(Ok(client)) => Room::new(client, server, Some(Ok(seat))).run(console).await?,
            Some(Err(error)) if ends_the_seat(&error) => {
                seat.forget();
                continue;
            }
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
    console.wait(t("Connecting…", "연결하는 중…"), Client::enter(server, entry)).await
}

/// A seat that has moved to another device counts too: it must not be taken back unasked.
fn ends_the_seat(error: &Error) -> bool {
    let codes =
        [Code::WRONG_TOKEN, Code::NO_SUCH_ROOM, Code::LEFT, Code::REMOVED, Code::ROOM_CLOSED, Code::REPLACED];
    matches!(error, Error::Refused(refusal) if codes.contains(&refusal.code))
}
