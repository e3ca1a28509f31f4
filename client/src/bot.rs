//! Programs that play a seat.

use std::panic::resume_unwind;
use std::time::Duration;

use carom_shared::Dice;
use carom_shared::game::Game;
use carom_shared::room::{Command, Level, Phase, Player, PlayerKind, RoomCommand, Seat};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::sleep;

use crate::{Client, Error, Update};

/// Decides what a seat does.
pub trait Bot<G: Game>: Send + 'static {
    /// Called when the match waits for `seat`, on a thread where it may take its time. After `None`, it
    /// is asked again when something has happened.
    fn choose(&mut self, game: &G, seat: Seat) -> Option<G::Command>;

    /// Called when another player has asked something of the bot's side, such as to take a shot back. It must
    /// return at once. By default the bot gives [`Game::usual_answer`], and so agrees.
    fn answer(&mut self, game: &G, seat: Seat) -> Option<G::Command> {
        game.usual_answer(seat)
    }
}

/// The game's own AI. The same seed makes the same choices.
#[derive(Debug, Clone)]
pub struct Ai {
    level: Level,
    dice: Dice,
}

impl Ai {
    /// Give each seat its own seed.
    pub fn new(level: Level, seed: u64) -> Self {
        Self { level, dice: Dice::new(seed) }
    }
}

impl<G: Game> Bot<G> for Ai {
    fn choose(&mut self, game: &G, seat: Seat) -> Option<G::Command> {
        game.think(seat, self.level, &mut self.dice)
    }
}

/// Plays a client's seat with a bot, for as long as [`Runner::next`] is called.
#[derive(Debug)]
pub struct Runner<G: Game, B> {
    client: Client<G>,
    /// None while it thinks.
    bot: Option<B>,
    thought: Option<JoinHandle<(B, Option<G::Command>)>>,
    /// The last event that the bot had seen when it was last asked, and the room time then.
    asked: Option<(u64, u64)>,
    plan: Option<G::Command>,
    pace_ms: u64,
    /// The first event of the last match that is over and done with.
    done_with: Option<u64>,
    has_said_ready: bool,
}

impl<G: Game, B: Bot<G>> Runner<G, B> {
    /// The client must have a seat.
    pub fn new(client: Client<G>, bot: B) -> Self {
        Self {
            done_with: finished_match(&client),
            client,
            bot: Some(bot),
            thought: None,
            asked: None,
            plan: None,
            pace_ms: 0,
            has_said_ready: false,
        }
    }

    /// Waits this long after a turn opens, so that people can follow.
    pub fn with_pace(self, pace: Duration) -> Self {
        Self { pace_ms: pace.as_millis().try_into().unwrap_or(u64::MAX), ..self }
    }

    /// For the room's state and the count of mismatches.
    pub fn client(&self) -> &Client<G> {
        &self.client
    }

    /// For sending a command between matches, such as a new target.
    pub fn client_mut(&mut self) -> &mut Client<G> {
        &mut self.client
    }

    /// Stops playing, and keeps the seat.
    pub fn into_client(self) -> Client<G> {
        self.client
    }

    /// The bot is None while it thinks.
    pub(crate) fn into_parts(self) -> (Client<G>, Option<B>) {
        (self.client, self.bot)
    }

    /// It does not get ready for the next match by itself.
    pub(crate) fn leave_readiness_alone(&mut self) {
        self.has_said_ready = true;
    }

    /// Gets ready, thinks and plays until there is an update. Gives `None` when a match has ended; a
    /// further call asks for a rematch. Cancel-safe.
    pub async fn next(&mut self) -> Result<Option<Update<G>>, Error> {
        let finished = finished_match(&self.client);
        if finished.is_some() && finished != self.done_with {
            (self.done_with, self.has_said_ready) = (finished, false);
            return Ok(None);
        }
        self.get_ready()?;
        loop {
            self.answer()?;
            let wait = self.prepare();
            tokio::select! {
                // News first, so that a plan is never sent into a state known to be old.
                biased;
                update = self.client.next() => return self.review(update?).map(Some),
                thought = async { self.thought.as_mut().expect("checked").await }, if self.thought.is_some() => {
                    let (bot, plan) = thought.unwrap_or_else(|failure| resume_unwind(failure.into_panic()));
                    (self.bot, self.plan, self.thought) = (Some(bot), plan, None);
                }
                () = pause(wait), if self.plan.is_some() => {
                    if let Some(command) = self.plan.take() {
                        self.client.send(Command::Game(command))?;
                    }
                }
            }
        }
    }

    fn get_ready(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_said_ready, true) {
            return Ok(());
        }
        let command = match (self.client.state().phase, self.client.player().ok_or(Error::NotSeated)?.ready) {
            (Phase::Finished, _) => RoomCommand::Rematch,
            (Phase::Waiting, false) => RoomCommand::Ready,
            _ => return Ok(()),
        };
        self.client.send(Command::Room(command)).map(drop)
    }

    /// An answer may undo the turn, so any plan is made again after it.
    fn answer(&mut self) -> Result<(), Error> {
        let (state, now_ms) = (self.client.state(), self.client.now_ms());
        let Some((game, me)) = state.game().zip(self.client.player()) else { return Ok(()) };
        // One answer binds a side. It is a person's to give, or else the first bot's.
        let seating = state.charter.seating;
        let comes_first = |other: &Player<G>| {
            let is_partner = other.id != me.id && seating.side_of(other.seat) == seating.side_of(me.seat);
            let ranks_higher =
                other.kind == PlayerKind::Person || other.kind == PlayerKind::Bot && other.seat < me.seat;
            is_partner && ranks_higher && other.away_since_ms.is_none()
        };
        let is_due = game.usual_answer(me.seat).is_some()
            && !self.client.awaits_answer()
            && !state.players.iter().any(comes_first);
        if let Some(answer) = self.bot.as_mut().filter(|_| is_due).and_then(|bot| bot.answer(game, me.seat)) {
            (self.asked, self.plan) = (Some((state.seq, now_ms)), None);
            self.client.send(Command::Game(answer))?;
        }
        Ok(())
    }

    /// Sets the bot thinking if it is due to, and gives the time left before it may act.
    fn prepare(&mut self) -> Duration {
        let state = self.client.state();
        let turn = self
            .client
            .player()
            .zip(state.game())
            .and_then(|(player, game)| Some((game, player.seat, game.awaits_from_ms(player.seat)?)));
        let Some((game, seat, opens_at_ms)) = turn else {
            self.plan = None;
            return Duration::ZERO;
        };
        let is_due = self.plan.is_none() && !self.client.awaits_answer() && self.has_news();
        if let Some(mut bot) = self.bot.take_if(|_| is_due) {
            let game = game.clone();
            self.asked = Some((state.seq, self.client.now_ms()));
            self.thought = Some(spawn_blocking(move || {
                let plan = bot.choose(&game, seat);
                (bot, plan)
            }));
        }
        // After an outage room time may be behind the reading taken when the bot was asked.
        let asked_at_ms = self.asked.map_or(0, |(_, at_ms)| at_ms).min(self.client.now_ms());
        self.client.time_until(opens_at_ms.max(asked_at_ms).saturating_add(self.pace_ms))
    }

    /// A refusal that no event explains would only be repeated, so it ends the run.
    fn review(&self, update: Update<G>) -> Result<Update<G>, Error> {
        match update {
            Update::Refused { n: Some(_), refusal } if !self.has_news() => Err(Error::Refused(refusal)),
            update => Ok(update),
        }
    }

    fn has_news(&self) -> bool {
        self.asked.is_none_or(|(seq, _)| seq != self.client.state().seq)
    }
}

fn finished_match<G: Game>(client: &Client<G>) -> Option<u64> {
    client.state().play.as_ref().filter(|play| play.outcome.is_some()).map(|play| play.first_seq)
}

/// Even a sleep of no length waits for the timer's next millisecond.
async fn pause(wait: Duration) {
    if !wait.is_zero() {
        sleep(wait).await;
    }
}
