//! `carom sign-up`, `sign-in` and `sign-out`.

use anyhow::Context;
use carom_client::{AccountLink, Club, Error, Server, printable};
use carom_shared::club::SignedIn;
use carom_shared::protocol::Code;
use carom_shared::room::Name;
use clap::Args;

use super::flags::{ClubFlags, club_of};
use super::password;
use crate::keyring::{self, PASSWORD};
use crate::output;

/// Become a member of a server's club, and sign in
#[derive(Debug, Args)]
#[command(
    after_help = "It asks for a password, or takes it from CAROM_MEMBER_PASSWORD. The sign-in is kept for this server.
With --json it is not kept, and the key is printed for CAROM_KEY.

Examples:
  carom sign-up --server https://carom.example --name Mina
  carom sign-up --name Mina --invite 'https://carom.example/invite#5f0c...'"
)]
pub(crate) struct SignUp {
    /// Your name in the club
    #[arg(long, env = "CAROM_NAME", value_parser = Name::typed)]
    name: Name,
    /// An organiser's invitation, or the link that a new server prints
    #[arg(long, value_name = "LINK")]
    invite: Option<AccountLink>,
    #[command(flatten)]
    flags: ClubFlags,
}

impl SignUp {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let server =
            self.flags.server.server_for_password(self.invite.as_ref().and_then(|it| it.server.as_ref()));
        let password = password::new(PASSWORD, &format!("Choose a password for {} at {server}", self.name))?;
        let invite = self.invite.as_ref().map(|link| &link.secret);
        let signed_in = club_of(&server).sign_up(self.name.as_str(), &password, invite).await?;
        let invited_key = signed_in.key.clone().filter(|_| invite.is_some() && !self.flags.json);
        take_key(&self.flags, &server, signed_in).await?;
        if let Some(key) = invited_key
            && Club::of(&server.with_key(key)).account().await.is_ok_and(|account| account.member.organiser)
        {
            self.flags.done("You are an organiser.")?;
        }
        Ok(())
    }
}

/// Sign in as a member
#[derive(Debug, Args)]
#[command(
    after_help = "It asks for your password, or takes it from CAROM_MEMBER_PASSWORD. The sign-in is kept for this server.
With --json it is not kept, and the key is printed for CAROM_KEY.

Examples:
  carom sign-in --server https://carom.example --name Mina
  export CAROM_KEY=$(carom sign-in --name Mina --json | jq -r .key)"
)]
pub(crate) struct SignIn {
    /// Your name in the club
    #[arg(long, env = "CAROM_NAME", value_parser = Name::typed)]
    name: Name,
    /// The link that a new server prints, to become its first organiser
    #[arg(long, value_name = "LINK")]
    invite: Option<AccountLink>,
    #[command(flatten)]
    flags: ClubFlags,
}

impl SignIn {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let server = self.flags.server.server();
        let password = password::known(PASSWORD, &format!("Password of {} at {server}", self.name))?;
        let signed_in = club_of(&server).sign_in(self.name.as_str(), &password).await?;
        let member = signed_in.key.clone().map(|key| Club::of(&server.clone().with_key(key)));
        take_key(&self.flags, &server, signed_in).await?;
        if let Some((member, link)) = member.zip(self.invite) {
            member.become_organiser(&link.secret).await.context("you are signed in, but the link failed")?;
            self.flags.done("You are an organiser.")?;
        }
        Ok(())
    }
}

/// End your key, and forget the sign-in
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  carom sign-out
  carom sign-out --device 5f0c6d3a9be14427")]
pub(crate) struct SignOut {
    /// Sign out another of the devices that `carom account devices` lists, and stay signed in here
    #[arg(long, value_name = "ID")]
    device: Option<String>,
    #[command(flatten)]
    flags: ClubFlags,
}

impl SignOut {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        match self.flags.signed_in()?.sign_out(self.device.as_deref()).await {
            ended if self.device.is_some() => {
                ended?;
                return self.flags.done("That device is signed out.");
            }
            // The key has ended already.
            Err(Error::Refused(refusal)) if [Code::WRONG_KEY, Code::BANNED].contains(&refusal.code) => {}
            Err(Error::NoClub) => {}
            ended => ended?,
        }
        keyring::forget_used(&self.flags.server.server()).context("cannot forget the sign-in")?;
        self.flags.done("You are signed out.")
    }
}

/// A script is given the key, and a person's is kept.
pub(super) async fn take_key(flags: &ClubFlags, server: &Server, signed_in: SignedIn) -> anyhow::Result<()> {
    let key = signed_in.key.clone().context("the server gave no key")?;
    if flags.json {
        return output::json_line(&signed_in);
    }
    let (name, earlier) = (printable(&signed_in.member), keyring::kept(server));
    keyring::keep(server, key).with_context(|| {
        format!(
            "the server has agreed, but {name}'s key cannot be kept here; `carom sign-in --json` prints one"
        )
    })?;
    if let Some(earlier) = earlier {
        // Nothing holds it any more, so it would only lengthen the list of devices.
        let _ended_or_not = Club::of(&server.clone().with_key(earlier)).sign_out(None).await;
    }
    if keyring::given().is_some() {
        tracing::warn!("CAROM_KEY is set, and will be used in place of this sign-in until you unset it");
    }
    output::line(format!("You are signed in as {name}. To play: carom play --server {server}"))
}
