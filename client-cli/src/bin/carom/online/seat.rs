//! What `bot` and `bots` do alike for a seat.

use std::fmt::Display;
use std::time::Duration;

use anyhow::{Context, ensure};
use carom_client::tools::replay_link;
use carom_client::{Ai, Bot, Client, Runner, Server, Update, printable};
use carom_shared::carom::Setup;
use carom_shared::game::{Check, Game};
use carom_shared::protocol::Guest;
use carom_shared::room::{Level, Name, Play, RoomCode, RoomState};
use clap::Args;
use serde_json::json;
use tokio::time::timeout;

use crate::flags::{level, seed_or_random};
use crate::output::counted;

/// A seat that cannot be given up in this time is left to its grace period.
const LEAVING_LIMIT: Duration = Duration::from_secs(2);

/// Tells one match, to people or as JSON.
pub(super) trait Narrator<G: Game> {
    fn new(as_json: bool) -> Self;

    /// `state` already includes the update.
    fn update(&mut self, state: &RoomState<G>, update: &Update<G>) -> anyhow::Result<()>;

    /// Tells what a gap held back. Gives the number of mismatches in it.
    async fn catch_up(&mut self, server: &Server, state: &RoomState<G>) -> anyhow::Result<u64>;

    fn end(&self, state: &RoomState<G>, mismatches: u64) -> anyhow::Result<()>;
}

pub(super) fn last_match<G: Game>(state: &RoomState<G>) -> anyhow::Result<&Play<G>> {
    state.play.as_ref().context("the room has held no match")
}

#[derive(Debug, Args)]
pub(super) struct PlayFlags {
    /// How well to play
    #[arg(long, default_value = "normal", value_parser = level())]
    level: Level,
    /// The same seed plays the same shots [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Wait this long before each shot
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pace_ms: u32,
    /// Print a line of JSON for each shot, and one at the end
    #[arg(long)]
    pub(super) json: bool,
}

impl PlayFlags {
    pub(super) fn seed(&self) -> anyhow::Result<u64> {
        seed_or_random(self.seed)
    }

    pub(super) fn ai(&self, seed: u64) -> Ai {
        Ai::new(self.level, seed)
    }

    pub(super) fn seat<G: Game, B: Bot<G>>(&self, client: Client<G>, player: B) -> Runner<G, B> {
        Runner::new(client, player).with_pace(self.pace())
    }

    pub(super) fn pace(&self) -> Duration {
        Duration::from_millis(self.pace_ms.into())
    }
}

pub(super) fn guest(name: Name, target: Option<u32>) -> Guest {
    let mut guest = Guest::new(name);
    (guest.bot, guest.ready) = (true, true);
    guest.setup = target.map(|target| json!(Setup::new(target)));
    guest
}

/// Plays to the end of a match, logging trouble and showing each update to `watch`.
pub(super) async fn play_match<G: Game, B: Bot<G>>(
    seat: &mut Runner<G, B>,
    mut watch: impl FnMut(&Client<G>, &Update<G>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let name = seat.client().player().context("the server gave the bot no seat")?.name.clone();
    let mut room = seat.client().state().charter.code;
    while let Some(update) = seat.next().await.with_context(|| format!("{name} had to stop"))? {
        let earlier_room = std::mem::replace(&mut room, seat.client().state().charter.code);
        log_trouble(&name, &update, Some(room).filter(|room| *room != earlier_room));
        watch(seat.client(), &update)?;
    }
    Ok(())
}

/// `new_room` is where quick match has just moved the seat.
pub(super) fn log_trouble<G: Game>(name: impl Display, update: &Update<G>, new_room: Option<RoomCode>) {
    match (update, new_room) {
        (Update::Event { event, check: Check::Differs(mismatch), .. }, _) => {
            tracing::warn!("{name}: mismatch in event {}: {}", event.seq, printable(&mismatch.to_string()))
        }
        (Update::Event { event, check: Check::OtherPhysics(version), .. }, _) => {
            tracing::warn!("{name}: event {} has physics {version} and cannot be replayed", event.seq)
        }
        (Update::Refused { refusal, .. }, _) => tracing::warn!("{name}: {}", printable(&refusal.message)),
        (Update::Resumed { .. }, Some(room)) => tracing::info!("{name} has moved to room {room}"),
        (Update::Resumed { skipped: 0, .. }, _) => tracing::info!("{name} is back"),
        (Update::Resumed { skipped, .. }, _) => {
            tracing::warn!("{name} is back, and has skipped {}", counted(*skipped, "event"))
        }
        _ => {}
    }
}

pub(super) fn log_replay_link<G: Game>(client: &Client<G>) {
    replay_link(client).into_iter().for_each(|link| tracing::info!("Replay: {link}"));
}

/// A mismatch may be an event that could not be played again, so none is then said to have been.
pub(super) fn checked(count: u64, noun: &str, mismatches: u64) -> String {
    let replayed = if mismatches == 0 { " replayed" } else { "" };
    format!("{}{replayed}, {}.", counted(count, noun), counted(mismatches, "mismatch"))
}

/// So that nobody waits for a bot that will not return.
pub(super) async fn leave<G: Game, B: Bot<G>>(seat: Runner<G, B>) {
    let _left_or_not = timeout(LEAVING_LIMIT, seat.into_client().leave()).await;
}

pub(super) fn ensure_agreement(mismatches: u64) -> anyhow::Result<()> {
    ensure!(mismatches == 0, "the server and the replay disagree: {}", counted(mismatches, "mismatch"));
    Ok(())
}
