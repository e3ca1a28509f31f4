//! Playing a whole tournament.

use std::time::Duration;

use carom_shared::carom::Match;
use carom_shared::club::{TournamentId, TournamentPhase, TournamentSummary};
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::RoomCode;
use tokio::time::sleep;

use super::booked::Visit;
use super::crew::{Crew, Halt};
use super::player::Robot;
use crate::{Club, Error, Server, printable};

const PATIENCE: Duration = Duration::from_secs(60 * 60);
/// A call ends this wait at once.
const CALL_WAIT: Duration = Duration::from_secs(10);
/// Nothing announces the end, so a bot that has no match looks for it. At the slower rate, 128 bots stay within
/// the requests that one address may make by default.
const FIRST_LOOK: Duration = Duration::from_millis(250);
const SLOWEST_LOOK: Duration = Duration::from_secs(2);
const RETRY_WAIT: Duration = Duration::from_millis(500);
/// What a room says when its call has been withdrawn, or the seat lost. Any call that remains is answered again.
const CALLED_OFF: [Code; 4] = [Code::ROOM_CLOSED, Code::NO_SUCH_ROOM, Code::REMOVED, Code::WRONG_TOKEN];

impl Robot {
    /// Enters the member whose key the server has, if need be, and plays their matches until the tournament is
    /// over. `partner` is for a tournament of pairs. It waits out an outage of up to an hour.
    pub async fn play_tournament<C: Crew<Match>>(
        &self,
        id: TournamentId,
        partner: Option<&str>,
        crew: &C,
    ) -> Result<(), C::Error> {
        let server = self.server.clone().with_patience(self.server.patience.max(PATIENCE));
        self.stopper.unless_stopped(self.compete(&server, id, partner, crew)).await.unwrap_or(Ok(()))
    }

    async fn compete<C: Crew<Match>>(
        &self,
        server: &Server,
        id: TournamentId,
        partner: Option<&str>,
        crew: &C,
    ) -> Result<(), C::Error> {
        let (mut idle_bot, mut played) = (Some(crew.bot()?), None);
        let Some(entered) = self.stopper.unless_finishing(enter(server, id, partner)).await else {
            return Ok(());
        };
        let mut version = entered?;
        loop {
            let room = tokio::select! {
                biased;
                () = self.stopper.finishing() => return Ok(()),
                room = next_call(server, id, played) => room?,
                ended = end(server, id, &mut version) => return Ok(ended?),
            };
            let bot = idle_bot.take().map_or_else(|| crew.bot(), Ok)?;
            let visit = match self.answer(server, room, None).await {
                Ok(client) => self.play_booked(client, bot, crew).await,
                Err(error) => Visit::refused(bot, error),
            };
            idle_bot = visit.bot;
            match visit.result {
                Ok(()) => played = Some(room),
                Err(Halt::Room(Error::Refused(refusal))) if CALLED_OFF.contains(&refusal.code) => {
                    tracing::info!("Room {room}: {}", printable(&refusal.message));
                    sleep(RETRY_WAIT).await;
                }
                Err(halt) => return Err(halt.into_error()),
            }
        }
    }
}

/// Gives the tournament's version.
async fn enter(server: &Server, id: TournamentId, partner: Option<&str>) -> Result<u64, Error> {
    let club = Club::of(server);
    let tournament = server.persist(None, || club.tournament(id)).await?;
    let TournamentSummary { terms, phase, .. } = &tournament.summary;
    if *phase != TournamentPhase::Finished {
        // The member could enter, and would then lose each match by a walkover.
        if !terms.bots {
            let refusal = Refusal::new(Code::NOT_ALLOWED, "this tournament is not open to bots");
            return Err(Error::Refused(refusal));
        }
        server.persist(None, || club.enter_tournament(id, partner)).await?;
        tracing::info!("Entered in {}, and waiting to be called", printable(&terms.name));
    }
    Ok(tournament.version)
}

/// The call to a room that has been `played` stands until its result is counted.
async fn next_call(server: &Server, id: TournamentId, played: Option<RoomCode>) -> Result<RoomCode, Error> {
    let (club, mut known) = (Club::of(server), Vec::from_iter(played));
    loop {
        let calls = server.persist(None, || club.await_call(&known, CALL_WAIT)).await?.calls;
        if let Some(call) = calls.iter().find(|call| call.tournament == Some(id) && Some(call.room) != played)
        {
            return Ok(call.room);
        }
        known = calls.iter().map(|call| call.room).collect();
    }
}

async fn end(server: &Server, id: TournamentId, version: &mut u64) -> Result<(), Error> {
    let (club, mut wait) = (Club::of(server), FIRST_LOOK);
    loop {
        sleep(wait).await;
        wait = SLOWEST_LOOK.min(2 * wait);
        let since = *version;
        let tournament = server.persist(None, || club.tournament_since(id, since)).await?;
        *version = tournament.version;
        let TournamentSummary { terms, phase, winner, cancelled, .. } = tournament.summary;
        if phase == TournamentPhase::Finished {
            let how = if cancelled { "was cancelled" } else { "is over" };
            let won = winner.map(|winner| format!(", and {winner} has won")).unwrap_or_default();
            tracing::info!("{}", printable(&format!("{} {how}{won}", terms.name)));
            return Ok(());
        }
    }
}
