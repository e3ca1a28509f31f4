//! `carom bot`.

use anyhow::ensure;
use carom_client::{Client, RoomLink, Runner};
use carom_shared::game::Game;
use carom_shared::room::Name;
use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::commentary::Commentary;
use super::game::{AnyGame, GameName, run_for_kind};
use super::journal::Journal;
use super::seat::{self, Narrator, PlayFlags};
use crate::engine::{Engine, Player};
use crate::flags::ServerFlags;

/// Take one seat in a room that exists, and play
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  carom bot --room 7GQ2M4XD --level hard --target 100
  carom bot --room http://club:8080/r/7GQ2M4XD --engine 'python3 examples/bots/engine.py'")]
pub(crate) struct Bot {
    /// The room's code or link
    #[arg(long, value_name = "CODE")]
    room: RoomLink,
    /// The room's game, if it is not billiards: building or arena
    #[arg(long)]
    game: Option<GameName>,
    /// The name on the scoreboard
    #[arg(long, default_value = "Bot")]
    name: Name,
    /// The side to join, counted from 0 [default: any with a free seat]
    #[arg(long, value_name = "N")]
    side: Option<u8>,
    /// The bot's own target [default: 30 in four-ball, 3 in three-cushion]
    #[arg(long, value_name = "POINTS")]
    target: Option<u32>,
    /// Let this program choose the shots. It speaks like `carom solve`, and a shell starts it
    #[arg(long, value_name = "COMMAND", conflicts_with = "level", value_parser = NonEmptyStringValueParser::new())]
    engine: Option<String>,
    /// Ask for rematches until this many have been played
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    server: ServerFlags,
}

impl Bot {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        if let Some(GameName::Other(kind)) = &self.game {
            ensure!(self.target.is_none() && self.engine.is_none(), "{kind} takes no --target or --engine");
            return run_for_kind(kind, &self).await;
        }
        self.sit::<_, _, Commentary>(|seed| match &self.engine {
            Some(command) => Player::Engine(Engine::start(command)),
            None => Player::Ai(self.play.ai(seed)),
        })
        .await
    }

    async fn sit<G: Game, B: carom_client::Bot<G>, N: Narrator<G>>(
        &self,
        player: impl FnOnce(u64) -> B,
    ) -> anyhow::Result<()> {
        let seed = self.play.seed()?;
        let mut guest = seat::guest(self.name.clone(), self.target);
        guest.side = self.side;
        let client = Client::join(&self.server.server_of(&self.room), self.room.code, guest).await?;
        let means = self.engine.as_ref().map_or(format!("seed {seed}"), |_| "its engine".to_owned());
        tracing::info!("{} is ready in room {}, with {means}", self.name, self.room.code);
        let mut seat = self.play.seat(client, player(seed));
        let played = seat::until_interrupted(self.play_matches::<G, B, N>(&mut seat)).await;
        let mismatches = seat.client().mismatches();
        seat::leave(seat).await;
        seat::ensure_agreement(mismatches).and(played)
    }

    async fn play_matches<G: Game, B: carom_client::Bot<G>, N: Narrator<G>>(
        &self,
        seat: &mut Runner<G, B>,
    ) -> anyhow::Result<()> {
        for _ in 0..self.matches {
            let (mut commentary, earlier_mismatches) = (N::new(self.play.json), seat.client().mismatches());
            seat::play_match(seat, |client, update| commentary.update(client.state(), update)).await?;
            let mismatches =
                commentary.catch_up(&self.server.server_of(&self.room), seat.client().state()).await?;
            commentary
                .end(seat.client().state(), mismatches + seat.client().mismatches() - earlier_mismatches)?;
            seat::ensure_agreement(mismatches)?;
        }
        Ok(())
    }
}

impl AnyGame for Bot {
    async fn run_for<G: Game>(&self) -> anyhow::Result<()> {
        self.sit::<G, _, Journal>(|seed| self.play.ai(seed)).await
    }
}
