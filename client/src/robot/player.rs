//! Who plays, and what every way of playing does with a seat.

use std::time::Duration;

use carom_shared::game::Game;
use carom_shared::protocol::Guest;
use carom_shared::room::{Command, Phase, RoomCommand};
use tokio::time::{Instant, timeout, timeout_at};

use super::crew::{Crew, Halt};
use super::stopper::Stopper;
use crate::{Bot, Client, Runner, Server, Update};

/// A seat that cannot be given up in this time is left to its grace period.
pub(super) const LEAVING_LIMIT: Duration = Duration::from_secs(2);
const IDLE_LIMIT: Duration = Duration::from_secs(180);

/// Finds matches for the bots of a [`Crew`], and plays them to their end through lost connections and restarts.
///
/// ```no_run
/// use carom_client::shared::carom::Match;
/// use carom_client::shared::club::Residence;
/// use carom_client::shared::protocol::Guest;
/// use carom_client::shared::room::Level;
/// use carom_client::{Ai, Crew, Error, Robot, Server};
///
/// struct Hard;
///
/// impl Crew<Match> for Hard {
///     type Bot = Ai;
///     type Error = Error;
///
///     fn bot(&self) -> Result<Ai, Error> {
///         Ok(Ai::new(Level::Hard, 1))
///     }
/// }
///
/// # async fn example(key: String) -> Result<(), Box<dyn std::error::Error>> {
/// let server = "http://127.0.0.1:8080".parse::<Server>()?.with_key(key);
/// Robot::new(&server, Guest::new("Robot".parse()?)).stay(&Residence::default(), &Hard).await?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct Robot {
    pub(super) server: Server,
    pub(super) guest: Guest,
    pub(super) idle_limit: Duration,
    pub(super) stopper: Stopper,
    pace: Duration,
}

impl Robot {
    /// `guest` gives the name, and any side or setup that is wanted in a room or a quick match. If the server has
    /// a key, the robot sits as that member.
    pub fn new(server: &Server, mut guest: Guest) -> Self {
        (guest.bot, guest.ready) = (true, true);
        let (server, stopper) = (server.clone(), Stopper::new());
        Self { server, guest, idle_limit: IDLE_LIMIT, stopper, pace: Duration::ZERO }
    }

    /// Waits this long after a turn opens, so that people can follow.
    pub fn with_pace(self, pace: Duration) -> Self {
        Self { pace, ..self }
    }

    /// How long a challenger may take to get ready, or over a shot that has no clock; 180 s by default.
    pub fn with_idle_limit(self, idle_limit: Duration) -> Self {
        Self { idle_limit, ..self }
    }

    /// For ending its runs.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    pub(super) fn runner<G: Game, B: Bot<G>>(&self, client: Client<G>, bot: B) -> Runner<G, B> {
        Runner::new(client, bot).with_pace(self.pace)
    }

    /// Plays the room's next match to its end. A robot that is finishing waits for its start only if it `must`.
    pub(super) async fn play_match<G: Game, C: Crew<G>>(
        &self,
        seat: &mut Runner<G, C::Bot>,
        must: bool,
        crew: &C,
    ) -> Result<(), Halt<C::Error>> {
        crew.seated(seat.client());
        loop {
            let may_go = !must && seat.client().state().phase != Phase::Playing;
            let update = tokio::select! {
                // The end of a match is told first.
                biased;
                update = seat.next() => update?,
                () = self.stopper.finishing(), if may_go => {
                    if stand_down(seat.client_mut(), crew).await? {
                        return Ok(());
                    }
                    continue;
                }
            };
            match update {
                Some(update) => crew.update(seat.client(), &update).map_err(Halt::Crew)?,
                None => return crew.ended(seat.client()).await.map_err(Halt::Crew),
            }
        }
    }
}

/// Takes back its readiness, since leaving would resign a match that has started unseen. False if one has.
pub(super) async fn stand_down<G: Game, C: Crew<G>>(
    client: &mut Client<G>,
    crew: &C,
) -> Result<bool, Halt<C::Error>> {
    if client.awaits_answer() || client.player().is_some_and(|me| me.ready) {
        client.send(Command::Room(RoomCommand::Unready))?;
    }
    let give_up_at = Instant::now() + LEAVING_LIMIT;
    while client.awaits_answer()
        && let Ok(update) = timeout_at(give_up_at, client.next()).await
    {
        match update? {
            Update::Refused { .. } => {}
            update => crew.update(client, &update).map_err(Halt::Crew)?,
        }
    }
    Ok(client.state().phase != Phase::Playing)
}

/// So that nobody waits for a bot that will not return.
pub(super) async fn leave<G: Game>(client: Client<G>) {
    let _left_or_not = timeout(LEAVING_LIMIT, client.leave()).await;
}
