//! A resident bot in a challenger's room, where the host may change the terms, dawdle or walk away.

use std::time::Duration;

use carom_shared::carom::Match;
use carom_shared::club::{Objection, Residence};
use carom_shared::game::Game;
use carom_shared::room::{Change, Command, Phase, Player, RoomCommand};
use tokio::time::{Instant, sleep};

use super::booked::Visit;
use super::crew::{Crew, Halt};
use super::player::{LEAVING_LIMIT, Robot, leave, stand_down};
use crate::{Client, Error, Runner, Update};

const REMATCH_LIMIT: Duration = Duration::from_secs(60);

impl Robot {
    /// Plays for as long as the challenger wants to, and then leaves.
    pub(super) async fn play_challenger<C: Crew<Match>>(
        &self,
        client: Client<Match>,
        bot: C::Bot,
        terms: &Residence,
        crew: &C,
    ) -> Visit<C> {
        let mut seat = self.runner(client, bot);
        let result = self.keep_company(&mut seat, terms, crew).await;
        let (client, bot) = seat.into_parts();
        leave(client).await;
        Visit { bot, result }
    }

    async fn keep_company<C: Crew<Match>>(
        &self,
        seat: &mut Runner<Match, C::Bot>,
        terms: &Residence,
        crew: &C,
    ) -> Result<(), Halt<C::Error>> {
        let (mut wait, mut bargain) = (Wait::new(seat.client()), Bargain::default());
        let mut has_resigned = false;
        crew.seated(seat.client());
        loop {
            seat.leave_readiness_alone();
            let (room, phase) = (seat.client().state().charter.code, seat.client().state().phase);
            if phase != Phase::Playing && !self.stopper.is_finishing() {
                bargain.answer(seat.client_mut(), terms)?;
            }
            let left =
                if has_resigned { Some(LEAVING_LIMIT) } else { wait.left(seat.client(), self.idle_limit) };
            let update = tokio::select! {
                // The end of a match is told first.
                biased;
                update = seat.next() => update?,
                () = self.stopper.finishing(), if phase != Phase::Playing => {
                    if stand_down(seat.client_mut(), crew).await? {
                        return Ok(());
                    }
                    wait = Wait::new(seat.client());
                    continue;
                }
                () = sleep(left.unwrap_or_default()), if left.is_some() => {
                    if phase != Phase::Finished && !has_resigned {
                        tracing::info!("Leaving room {room}, whose challenger is idle or gone");
                    }
                    if has_resigned || phase != Phase::Playing && stand_down(seat.client_mut(), crew).await? {
                        return Ok(());
                    }
                    if phase != Phase::Playing {
                        wait = Wait::new(seat.client());
                        continue;
                    }
                    // Leaving would resign too, but the crew would hear of no result.
                    seat.client_mut().send(Command::Room(RoomCommand::Resign))?;
                    has_resigned = true;
                    continue;
                }
            };
            match update {
                Some(update) => {
                    wait.note(seat.client(), &update);
                    crew.update(seat.client(), &update).map_err(Halt::Crew)?;
                }
                None => {
                    crew.ended(seat.client()).await.map_err(Halt::Crew)?;
                    if has_resigned {
                        return Ok(());
                    }
                    crew.seated(seat.client());
                }
            }
        }
    }
}

/// How long the challenger has kept the bot waiting. Only play or a new phase counts as an end to that, so
/// that chatting or changing options holds no place for ever.
struct Wait {
    phase: Phase,
    /// None during an outage.
    since: Option<Instant>,
}

impl Wait {
    fn new(client: &Client<Match>) -> Self {
        Self { phase: client.state().phase, since: Some(Instant::now()) }
    }

    fn note(&mut self, client: &Client<Match>, update: &Update<Match>) {
        let is_progress = match update {
            Update::Reconnecting(_) => return self.since = None,
            Update::Event { event, .. } => matches!(event.change, Change::Game(_)),
            update => matches!(update, Update::Resumed { .. }),
        };
        if is_progress || self.phase != client.state().phase {
            *self = Self::new(client);
        }
    }

    /// None if the bot has no cause to give up.
    fn left(&self, client: &Client<Match>, idle_limit: Duration) -> Option<Duration> {
        let waited = self.since?.elapsed();
        let left = match (client.state().game(), challenger(client)) {
            // A shot clock puts an idle player out by itself.
            (Some(game), challenger) => {
                let opens_at_ms =
                    game.awaits_from_ms(challenger?.seat).filter(|_| game.rules.clock_s.is_none())?;
                let rolling = Duration::from_millis(opens_at_ms.saturating_sub(client.state().at_ms));
                idle_limit.saturating_add(rolling)
            }
            (None, None) => Duration::ZERO,
            (None, Some(_)) if self.phase == Phase::Finished => idle_limit.min(REMATCH_LIMIT),
            (None, Some(_)) => idle_limit,
        };
        Some(left.saturating_sub(waited))
    }
}

/// What the bot has said between matches.
#[derive(Default)]
struct Bargain {
    /// The last event that it answered. A refused answer is not repeated.
    seq: Option<u64>,
    objection: Option<Objection>,
}

impl Bargain {
    /// Plays to the challenger's target, and is ready only on its own terms.
    fn answer(&mut self, client: &mut Client<Match>, terms: &Residence) -> Result<(), Error> {
        let state = client.state();
        let Some((me, other)) = client.player().zip(challenger(client)) else { return Ok(()) };
        if client.awaits_answer() || self.seq.replace(state.seq) == Some(state.seq) {
            return Ok(());
        }
        let objection = Objection::to(state, other, terms);
        if objection != self.objection {
            objection.iter().filter_map(|it| in_words(*it).parse().ok()).for_each(|text| client.chat(text));
            self.objection = objection;
        }
        let command = match (self.objection.is_some(), me.ready) {
            (true, true) => RoomCommand::Unready,
            // A new target would make a challenger who is ready say so again.
            (false, _) if me.setup != other.setup && !other.ready => {
                RoomCommand::Setup { setup: other.setup }
            }
            (false, false) if state.phase == Phase::Waiting => RoomCommand::Ready,
            _ => return Ok(()),
        };
        client.send(Command::Room(command)).map(drop)
    }
}

pub(super) fn challenger(client: &Client<Match>) -> Option<&Player<Match>> {
    let own = client.player().map(|me| me.id);
    client.state().players.iter().find(|player| Some(player.id) != own)
}

/// In both of the page's languages, since chat is not translated.
fn in_words(objection: Objection) -> String {
    match objection {
        Objection::Rated => "레이팅 경기는 치지 않습니다. / I play no rated challenges.".to_owned(),
        Objection::Guest => "회원하고만 칩니다. / I play members only.".to_owned(),
        Objection::Game => "이 종목은 치지 않습니다. / I do not play this game.".to_owned(),
        Objection::TargetOver(most_points) => {
            format!("목표는 {most_points}점까지만 칩니다. / I play to at most {most_points}.")
        }
        Objection::ClockUnder(least_s) => {
            format!(
                "제한 시간이 {least_s}초 이상이어야 합니다. / I need a shot clock of at least {least_s} s."
            )
        }
    }
}
