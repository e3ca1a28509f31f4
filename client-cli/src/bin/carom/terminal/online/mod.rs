//! `carom play` and `carom watch`.

mod calls;
mod entering;
mod listing;
mod lobby;
mod members;
mod options;
mod presence;
mod refusals;
mod residents;
mod room;
mod search;
mod seats;
mod standing;
mod terms;
mod waiting;

use anyhow::ensure;
use carom_client::{PairLink, RoomLink};
use carom_shared::carom::{Rules, Setup};
use carom_shared::protocol::{Entry, Guest};
use carom_shared::room::{Name, Seating};
use clap::Args;
use serde_json::json;

use super::LanguageFlag;
use super::words::t;
use crate::flags::ServerFlags;
use crate::keyring::Who;
use crate::rule_flags::RuleFlags;
use entering::{join, join_friend, visit};
use lobby::Lobby;
use refusals::with_reason_for_keeping_out;

/// Play online in the terminal: join or create a room, or find a quick match
#[derive(Debug, Args)]
#[command(
    after_help = "Without --room it opens the lobby, set to the rules that you give. If you still hold a seat, it returns there.
After `carom sign-in`, or with a key in CAROM_KEY, you play as that member.

Examples:
  carom play --server https://carom.example --name Mina
  carom play --preset federation
  carom play --room https://carom.example/r/7GQ2M4XD"
)]
pub(crate) struct Play {
    /// A room's code or link
    #[arg(long, value_name = "CODE")]
    room: Option<RoomLink>,
    /// A friend's link, to search for a 2v2 as their partner
    #[arg(long, value_name = "LINK", conflicts_with = "room")]
    pair: Option<PairLink>,
    /// Your name, unless you are a member [default: Guest and a number]
    #[arg(long, env = "CAROM_NAME", value_parser = Name::typed)]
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
    rules: RuleFlags,
    #[command(flatten)]
    server: ServerFlags,
}

impl Play {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let rules = self.rules.rules(Seating::default())?;
        ensure!(
            self.room.is_none() || rules == Rules::default(),
            "a room has its own rules: leave out --room to make one with these"
        );
        ensure!(
            self.pair.is_none() || rules == Rules::default(),
            "with --pair, your friend chooses the rules"
        );
        self.language.apply();
        let number = 100 + getrandom::u32().unwrap_or(0) % 900;
        let name =
            self.name.clone().map_or_else(|| format!("{} {number}", t("Guest", "손님")).parse(), Ok)?;
        super::on_console(async |console| match (&self.room, &self.pair) {
            (Some(link), _) => {
                let mut guest = Guest::new(name);
                (guest.side, guest.setup) = (self.side, self.target.map(|target| json!(Setup::new(target))));
                join(
                    console,
                    &self.server.member_of(Who::Person, link.server.as_ref()),
                    link.code,
                    link.token,
                    guest,
                )
                .await
            }
            (_, Some(link)) => {
                join_friend(console, &self.server.member_of(Who::Person, link.server.as_ref()), link, name)
                    .await
            }
            (None, None) => Lobby::new(&self.server, name, rules).run(console).await,
        })
        .await
        .map_err(with_reason_for_keeping_out)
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
        let (server, entry) = (
            self.server.member_of(Who::Person, self.room.server.as_ref()),
            Entry::Watch { room: self.room.code },
        );
        super::on_console(async |console| visit(console, &server, entry).await)
            .await
            .map_err(with_reason_for_keeping_out)
    }
}
