//! `carom bot --stay`.

use std::cell::Cell;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use carom_client::tools::replay_link;
use carom_client::{Client, Crew, Robot, Update};
use carom_shared::carom::{Discipline, Match};
use carom_shared::club::Residence;
use carom_shared::room::Phase;
use clap::{Args, value_parser};
use serde_json::json;
use tokio::sync::mpsc;

use super::seat::{self, PlayFlags, last_match};
use crate::engine::{Engine, Fault, Player, Seated, TRIAL_TURNS, Trial};
use crate::failure::Interrupted;
use crate::output;
use crate::scoreboard::side_name;

#[derive(Debug, Args)]
#[group(multiple = true, requires = "stay", conflicts_with_all = ["room", "quick", "tournament"])]
#[command(next_help_heading = "With --stay")]
pub(super) struct StayFlags {
    /// How many matches to play at once, 1 to 32
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=32))]
    at_once: u32,
    /// Play on the ladder
    #[arg(long)]
    ladder: bool,
    /// The highest target to accept, in scoring shots, 1 to 50
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..=50))]
    most_scores: u32,
    /// The shortest shot clock to accept, up to 600. A room with no clock is always accepted
    #[arg(long, value_name = "SECONDS", default_value_t = 0, value_parser = value_parser!(u32).range(..=600))]
    least_clock_s: u32,
    /// Take no challenges from guests
    #[arg(long)]
    members_only: bool,
    /// Take no challenges at all
    #[arg(long, conflicts_with_all = ["game", "most_scores", "least_clock_s", "members_only"])]
    no_challenges: bool,
    /// Leave a challenger who does not get ready, or does not shoot, for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 180, value_parser = value_parser!(u32).range(1..))]
    idle_s: u32,
}

impl StayFlags {
    /// The first signal lets the matches in play finish, and the second does not.
    pub(super) async fn run(
        &self,
        robot: Robot,
        game: Option<Discipline>,
        play: &PlayFlags,
        engine: Option<&str>,
    ) -> anyhow::Result<()> {
        let robot = robot.with_idle_limit(Duration::from_secs(self.idle_s.into()));
        let (first_seed, (alarm, mut alarms)) = (play.seed()?, mpsc::channel(1));
        let crew =
            Staying { play, engine, first_seed, bot_count: Cell::new(0), alarm, trial: Arc::default() };
        let (terms, mut signals) = (self.terms(game), Signals::new().context("cannot listen for signals")?);
        let mut staying = pin!(async {
            let mut playing = pin!(robot.stay(&terms, &crew));
            let fault = tokio::select! {
                played = &mut playing => return played,
                Some(fault) = alarms.recv() => fault,
            };
            robot.stopper().stop();
            playing.await?;
            Err(fault).context(format!("the engine failed in each of its first {TRIAL_TURNS} turns"))
        });
        tokio::select! {
            stayed = &mut staying => return stayed,
            () = signals.next() => robot.stopper().finish(),
        }
        tracing::info!("Taking no new matches, and finishing those in play. Signal again to stop at once");
        tokio::select! {
            stayed = staying => stayed,
            () = signals.next() => Err(Interrupted.into()),
        }
    }

    fn terms(&self, game: Option<Discipline>) -> Residence {
        let mut terms = Residence::default();
        terms.games.retain(|name| !self.no_challenges && game.is_none_or(|game| game.to_string() == *name));
        (terms.most_scores, terms.least_clock_s) = (self.most_scores, self.least_clock_s);
        (terms.members_only, terms.ladder, terms.free) = (self.members_only, self.ladder, self.at_once);
        terms
    }
}

/// Tells only how each match ends, since several are in play.
struct Staying<'a> {
    play: &'a PlayFlags,
    engine: Option<&'a str>,
    first_seed: u64,
    bot_count: Cell<u64>,
    alarm: mpsc::Sender<Fault>,
    trial: Arc<Trial>,
}

impl Crew<Match> for Staying<'_> {
    type Bot = Seated;
    type Error = anyhow::Error;

    /// Only the first engine is watched, or the matches in play would wait for each.
    fn bot(&self) -> anyhow::Result<Seated> {
        let earlier = self.bot_count.replace(self.bot_count.get() + 1);
        let player = match self.engine {
            Some(command) if earlier == 0 => Player::Engine(Engine::start_and_watch(command)?),
            Some(command) => Player::Engine(Engine::start(command)),
            None => Player::Ai(self.play.ai(self.first_seed.wrapping_add(earlier))),
        };
        Ok(Seated { player, alarm: self.alarm.clone(), trial: Some(self.trial.clone()) })
    }

    fn seated(&self, client: &Client<Match>) {
        let state = client.state();
        if let Some(me) = client.player().filter(|_| state.phase != Phase::Finished) {
            tracing::info!("{} sits in room {}", me.name, state.charter.code);
        }
    }

    fn update(&self, client: &Client<Match>, update: &Update<Match>) -> anyhow::Result<()> {
        seat::log_trouble(format_args!("Room {}", client.state().charter.code), update, None);
        Ok(())
    }

    async fn ended(&self, client: &Client<Match>) -> anyhow::Result<()> {
        let (charter, play) = (&client.state().charter, last_match(client.state())?);
        let (lineup, scores) = (&play.lineup, play.game.position.scores());
        let own_side = client.player().map(|me| lineup.seating.side_of(me.seat));
        let winner = play.outcome.as_ref().and_then(|outcome| outcome.winner);
        let kind = match charter.booking {
            Some(booking) if booking.tournament.is_some() => "tournament",
            Some(_) => "ladder",
            None => "challenge",
        };
        if self.play.json {
            let players = Vec::from_iter(lineup.entrants.iter().map(|entrant| &entrant.name));
            return output::json_line(&json!({
                "type": "end",
                "for": kind,
                "room": charter.code,
                "record": lineup.record,
                "players": players,
                "own_side": own_side,
                "winner": winner,
                "scores": scores,
                "mismatches": client.mismatches(),
            }));
        }
        let result = match winner {
            None => "drew",
            winner if winner == own_side => "won",
            Some(_) => "lost",
        };
        let sides =
            scores.iter().zip(0..).map(|(score, side)| format!("{} {score}", side_name(lineup, side)));
        let link = replay_link(client).unwrap_or_default();
        output::line(format!("{result:<4}  {kind:<10}  {}  {link}", Vec::from_iter(sides).join(", ")))
    }
}

/// Ctrl-C, and what a service manager sends.
#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
