//! `carom account`.

use anyhow::{Context, ensure};
use carom_client::{AccountLink, printable};
use carom_shared::club::{self, Device, SignedIn};
use carom_shared::room::Name;
use clap::{Args, Subcommand};

use super::flags::{ClubFlags, club_of};
use super::password;
use super::signing::take_key;
use super::table::{self, table, time};
use crate::keyring::{self, NEW_PASSWORD, PASSWORD};
use crate::names::{marked, unmarked};

/// Show who is signed in, or look after your devices, bot accounts and password
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  carom account
  carom account add-bot Robot
  carom account password --link 'https://carom.example/new-password#5f0c...'")]
pub(crate) struct Account {
    #[command(subcommand)]
    errand: Option<Errand>,
    #[command(flatten)]
    flags: ClubFlags,
}

#[derive(Debug, Subcommand)]
enum Errand {
    /// List where you are signed in. `carom sign-out --device ID` ends one
    Devices,
    /// List your bot accounts
    Bots,
    /// Make a bot account, and print its key
    AddBot {
        #[arg(value_parser = Name::typed)]
        name: Name,
    },
    /// End a bot account's key, and print a new one
    BotKey {
        #[arg(value_parser = Name::typed)]
        name: Name,
    },
    /// Delete a bot account
    DeleteBot {
        #[arg(value_parser = Name::typed)]
        name: Name,
    },
    /// Set a new password, which ends all your keys. It asks, or takes CAROM_MEMBER_PASSWORD and CAROM_NEW_PASSWORD
    Password {
        /// An organiser's link, in place of the password that you have lost
        #[arg(long)]
        link: Option<AccountLink>,
    },
    /// Delete your account and your bot accounts, for good. It needs your password
    Delete {
        /// Your own name, to show that you mean it
        #[arg(value_parser = Name::typed)]
        name: Name,
    },
}

impl Account {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let flags = &self.flags;
        match &self.errand {
            None => {
                let account = flags.signed_in()?.account().await?;
                flags.show(&[&account], overview(&account))
            }
            Some(Errand::Devices) => {
                let devices = flags.signed_in()?.devices().await?;
                let headings = ["ID", "Signed in (UTC)", "Last used", "Device", ""];
                flags.show(
                    &devices,
                    table(headings, devices.iter().map(device_row), "No device is signed in."),
                )
            }
            Some(Errand::Bots) => {
                let bots = flags.signed_in()?.bots().await?;
                flags.show(&bots, table::members(&bots, "You have no bot account."))
            }
            Some(Errand::AddBot { name }) => self.show_key(flags.signed_in()?.add_bot(name.as_str()).await?),
            Some(Errand::BotKey { name }) => {
                self.show_key(flags.signed_in()?.renew_bot_key(name.as_str()).await?)
            }
            Some(Errand::DeleteBot { name }) => {
                flags.signed_in()?.delete_bot(name.as_str()).await?;
                flags.done(&format!("{name} is deleted."))
            }
            Some(Errand::Password { link: Some(link) }) => {
                let server = flags.server.server_for_password(link.server.as_ref());
                // Another server's operator could take the account with this secret.
                let linked = flags.server.server_of(link.server.as_ref());
                anyhow::ensure!(
                    linked.to_string() == server.to_string(),
                    "that link is for {linked}, and CAROM_SERVER is {server}; choose with --server"
                );
                let new = password::new(NEW_PASSWORD, &format!("New password at {server}"))?;
                take_key(flags, &server, club_of(&server).reset_password(&link.secret, &new).await?).await
            }
            Some(Errand::Password { link: None }) => {
                let club = flags.signed_in()?;
                let old = password::known(PASSWORD, "Your password")?;
                let new = password::new(NEW_PASSWORD, "New password")?;
                take_key(flags, &flags.server.server(), club.change_password(&old, &new).await?).await
            }
            Some(Errand::Delete { name }) => self.delete(name).await,
        }
    }

    fn show_key(&self, bot: SignedIn) -> anyhow::Result<()> {
        let key = bot.key.as_ref().context("the server gave no key")?;
        tracing::info!("The key of {} is shown only this once", printable(&bot.member));
        self.flags.show(&[&bot], format!("CAROM_KEY={}", printable(key.secret())))
    }

    async fn delete(&self, name: &Name) -> anyhow::Result<()> {
        let club = self.flags.signed_in()?;
        let own = club.account().await?.member.name;
        ensure!(own == name.as_str(), "you are signed in as {own}, not {name}; nothing was deleted");
        club.delete_account(&password::known(PASSWORD, &format!("Password, to delete {name} for good"))?)
            .await?;
        keyring::forget_used(&self.flags.server.server())
            .context("the account is deleted, but its file stays")?;
        self.flags.done(&format!("{name} is deleted."))
    }
}

fn overview(account: &club::Account) -> String {
    let seats = account.rooms.iter().map(|room| format!("You have a seat in room {}.", room.charter.code));
    let challenges = account.challenges.iter().filter(|it| !it.declined).filter_map(|challenge| {
        let (from, to) = (marked(&challenge.from, true), marked(&challenge.to, true));
        Some(format!("{from} has challenged {to} in room {}.", challenge.room.as_ref()?.charter.code))
    });
    let calls = account.calls.iter().map(|call| {
        let by = call.name.as_deref().map(|name| format!(" by {}", unmarked(name))).unwrap_or_default();
        format!("You are called to room {}{by}.", call.room)
    });
    let lines = [table::heading(&account.member)].into_iter().chain(calls).chain(seats).chain(challenges);
    Vec::from_iter(lines).join("\n")
}

fn device_row(device: &Device) -> [String; 5] {
    let note = if device.current { "this one" } else { "" };
    [
        device.id.clone(),
        time(device.made_unix_s),
        time(device.used_unix_s),
        device.name.clone(),
        note.to_owned(),
    ]
}
