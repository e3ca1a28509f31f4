//! The bots' ladder: it pairs the resident bots that opt in, and rates them. Like the director of tournaments, it
//! runs on every node, and each step can be cut short, repeated or raced.

mod bout;
mod pairing;
mod showing;
mod terms;

use std::sync::Arc;
use std::time::Duration;

use carom_shared::Dice;
use carom_shared::club::MemberId;
use carom_shared::protocol::Refusal;

use self::bout::{Bout, Climb, NEWCOMERS_RATING, booking};
use self::pairing::{Candidate, next_bout};
use crate::booking::{Bookings, Lookout};
use crate::clock::{now_unix_ms, now_unix_s};
use crate::club::{BookedResult, Club, call_bot, folded, take_place};
use crate::limits::{BOT_CALL_S, KEEP_UNFINISHED_MATCH_S, LADDER_MATCHES_AT_ONCE, LADDER_MATCHES_KEPT};
use crate::store::{MatchStore, Statement, StoreError, from_json, sql, to_json};
use crate::task::Services;

const ROUND_PERIOD: Duration = Duration::from_secs(1);
const HOUR_MS: u64 = 60 * 60 * 1_000;

#[derive(Debug)]
pub(crate) struct Ladder {
    pub(crate) services: Arc<Services>,
    pub(crate) records: Arc<dyn MatchStore>,
    pub(crate) bookings: Bookings,
    pub(crate) lookout: Lookout,
    pub(crate) matches_per_hour: u32,
}

impl Ladder {
    /// Runs for ever. What fails is tried again in the next round.
    pub(crate) async fn run(&self) {
        loop {
            tokio::time::sleep(ROUND_PERIOD).await;
            self.round().await.ok();
        }
    }

    fn club(&self) -> &Club {
        &self.services.club
    }

    async fn round(&self) -> Result<(), Refusal> {
        let on = self
            .bouts(sql!("SELECT number, bout FROM ladder_matches WHERE status = 'on' ORDER BY number"))
            .await?;
        self.lookout.watch_only(|room| on.iter().any(|(_, bout)| bout.room == Some(room)));
        let results =
            if on.is_empty() { Vec::new() } else { self.club().booked_results().await.unwrap_or_default() };
        for (number, bout) in &on {
            self.tend(*number, bout.clone(), &results).await.ok();
        }
        if self.matches_per_hour > 0 && on.len() < LADDER_MATCHES_AT_ONCE {
            self.pair().await?;
        }
        Ok(())
    }

    async fn bouts(&self, statement: Statement) -> Result<Vec<(u64, Bout)>, StoreError> {
        let rows: Vec<(u64, String)> = self.club().rows(statement).await?;
        rows.into_iter().map(|(number, bout)| Ok((number, from_json(&bout)?))).collect()
    }

    async fn tend(&self, number: u64, bout: Bout, results: &[BookedResult]) -> Result<(), Refusal> {
        let Some(room) = bout.room else { return self.open_room(number, bout).await };
        let own = |results: &[BookedResult]| results.iter().find(|it| it.booking == booking(number)).copied();
        if let Some(result) = own(results) {
            self.finish(number, bout, &result).await?;
        } else if self.lookout.look(room, Some(Duration::from_secs(BOT_CALL_S))).await.is_some()
            // The match may have ended since the round began, and then the next round takes its result.
            && own(&self.club().booked_results().await?).is_none()
        {
            self.bookings.close(booking(number)).await?;
            self.club().change(ending(number, "void", &bout)).await?;
        }
        Ok(())
    }

    async fn open_room(&self, number: u64, mut bout: Bout) -> Result<(), Refusal> {
        let room = self.bookings.open(&bout.bill(number)).await?;
        bout.room = Some(room);
        let noting = sql!(
            "UPDATE ladder_matches SET bout = $2 WHERE number = $1 AND status = 'on'",
            number,
            to_json(&bout)
        );
        let calls = bout.bots().map(|bot| call_bot(bot, room, now_unix_s() + KEEP_UNFINISHED_MATCH_S));
        let statements = [noting.required()].into_iter().chain(calls).collect();
        if !self.club().change(statements).await? {
            // Another node has ended the bout meanwhile, so nobody will come.
            self.bookings.close(booking(number)).await?;
        }
        Ok(())
    }

    /// A bot is in one bout at a time, so nothing else changes its climb meanwhile.
    async fn finish(&self, number: u64, mut bout: Bout, result: &BookedResult) -> Result<(), StoreError> {
        let mut climbs = [Climb::default(); 2];
        for (climb, climber) in climbs.iter_mut().zip(&bout.climbers) {
            if let Some(bot) = climber.bot() {
                *climb = self.climb_of(bot).await?;
            }
        }
        bout.finish(result, &mut climbs, now_unix_s());
        let mut statements = ending(number, "over", &bout);
        let sql = "INSERT INTO ladder_standings SELECT id, $2, $3 FROM members WHERE id = $1
                   ON CONFLICT (member) DO UPDATE SET rating = $2, standing = $3";
        statements.extend(bout.climbers.iter().zip(&climbs).filter_map(|(climber, climb)| {
            Some(sql!(sql, climber.bot()?, climb.rating?.rating, to_json(climb)))
        }));
        self.club().change(statements).await.map(drop)
    }

    async fn climb_of(&self, bot: MemberId) -> Result<Climb, StoreError> {
        let stored =
            self.club().row(sql!("SELECT standing FROM ladder_standings WHERE member = $1", bot)).await?;
        stored.map_or(Ok(Climb::default()), |(climb,): (String,)| from_json(&climb))
    }

    /// The bout takes the number after the last one read, so of two nodes that pair at once, one fails.
    async fn pair(&self) -> Result<(), Refusal> {
        let mut lodgers = self.club().lodgers().await?;
        lodgers.retain(|bot| bot.shown.residence.ladder && bot.shown.residence.free > 0);
        if lodgers.is_empty() {
            return Ok(());
        }
        let last = self
            .bouts(sql!("SELECT number, bout FROM ladder_matches ORDER BY number DESC LIMIT 1"))
            .await?
            .pop();
        let now_unix_ms = now_unix_ms();
        let period_ms = HOUR_MS / u64::from(self.matches_per_hour);
        // Either way, so that a clock that is put back does not stop the ladder.
        if last.as_ref().is_some_and(|(_, last)| last.called_unix_ms.abs_diff(now_unix_ms) < period_ms) {
            return Ok(());
        }
        let sql =
            "SELECT number, status, first_player, second_player FROM ladder_matches ORDER BY number DESC";
        let kept: Vec<(u64, String, String, String)> = self.club().rows(sql!(sql)).await?;
        // Another node may have paired since this round began.
        if kept.iter().filter(|(_, status, ..)| status == "on").count() >= LADDER_MATCHES_AT_ONCE {
            return Ok(());
        }
        let candidates = lodgers.into_iter().filter_map(|bot| {
            let name = folded(bot.name.as_str());
            let latest = kept.iter().find(|(_, _, first, second)| *first == name || *second == name);
            let rating = bot.shown.rating.map_or(NEWCOMERS_RATING, f64::from);
            let last_match = latest.map_or(0, |(number, ..)| *number);
            let is_free = latest.is_none_or(|(_, status, ..)| status != "on");
            is_free.then_some(Candidate { id: bot.id, name: bot.name, owner: bot.owner, rating, last_match })
        });
        let mut dice = Dice::new((self.services.random_bits)() as u64);
        let Some(climbers) = next_bout(&Vec::from_iter(candidates), &mut dice) else { return Ok(()) };
        let number = last.map_or(1, |(number, _)| number + 1);
        let [first, second] = climbers.each_ref().map(|climber| match climber.bot() {
            Some(_) => folded(&climber.name()),
            // A bot may take a level's name, but no folded name has a capital letter.
            None => climber.name(),
        });
        let bout = Bout { called_unix_ms: now_unix_ms, climbers, room: None, end: None };
        let sql = "INSERT INTO ladder_matches VALUES ($1, 'on', $2, $3, $4) ON CONFLICT DO NOTHING";
        let calling = sql!(sql, number, first, second, to_json(&bout)).required();
        let statements = [calling].into_iter().chain(bout.bots().map(take_place)).collect();
        if self.club().change(statements).await? {
            self.open_room(number, bout).await?;
            self.forget_up_to(number.saturating_sub(LADDER_MATCHES_KEPT)).await?;
        }
        Ok(())
    }

    async fn forget_up_to(&self, number: u64) -> Result<(), StoreError> {
        let old =
            sql!("SELECT number, bout FROM ladder_matches WHERE number <= $1 AND status <> 'on'", number);
        for (number, bout) in self.bouts(old).await? {
            if let Some(end) = bout.end {
                self.records.delete_match(end.record).await?;
            }
            self.club()
                .change(vec![sql!("DELETE FROM ladder_matches WHERE number = $1", number), unbook(number)])
                .await?;
        }
        Ok(())
    }
}

/// It fails if another node has ended the bout.
fn ending(number: u64, status: &str, bout: &Bout) -> Vec<Statement> {
    let sql = "UPDATE ladder_matches SET status = $2, bout = $3 WHERE number = $1 AND status = 'on'";
    let room = bout.room.map(String::from).unwrap_or_default();
    vec![
        sql!(sql, number, status, to_json(bout)).required(),
        sql!("DELETE FROM bot_calls WHERE room = $1", room),
        unbook(number),
    ]
}

fn unbook(number: u64) -> Statement {
    BookedResult::take(booking(number))
}
