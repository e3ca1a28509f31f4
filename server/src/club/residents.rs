//! Bots that stay online, and the calls that bring them to rooms.

use carom_shared::carom::{Discipline, Match};
use carom_shared::club::{Call, MemberId, Objection, Residence, Resident};
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::{Name, Phase, RoomCode, RoomState, Seating};
use serde::Deserialize;
use serde_json::json;

use super::Club;
use super::names::folded;
use crate::clock::now_unix_s;
use crate::limits;
use crate::member::Member;
use crate::store::{Statement, StoreError, from_json, sql, to_json};

const LODGERS: &str = "
    SELECT bots.id, bots.name, bots.owner, owners.name, residence, free, ladder_standings.rating
    FROM residents JOIN members bots ON bots.id = residents.member JOIN members owners ON owners.id = bots.owner
        LEFT JOIN ladder_standings ON ladder_standings.member = bots.id
    WHERE expires_unix_s > $1 AND bots.is_banned = 0 AND owners.is_banned = 0";
const MOST_READ: usize = 1_000;

/// A resident bot, with what only the server needs.
#[derive(Debug, Clone)]
pub(crate) struct Lodger {
    pub(crate) id: MemberId,
    pub(crate) name: Name,
    pub(crate) owner: MemberId,
    pub(crate) shown: Resident,
}

/// Fails its transaction if the bot has no place free.
pub(crate) fn take_place(bot: MemberId) -> Statement {
    sql!("UPDATE residents SET free = free - 1 WHERE member = $1 AND free > 0", bot).required()
}

/// It changes no row for a bot that has been deleted, or that is being called to that room already.
pub(crate) fn call_bot(bot: MemberId, room: RoomCode, expires_unix_s: u64) -> Statement {
    let sql = "INSERT INTO bot_calls SELECT id, $2, $3 FROM members WHERE id = $1
               ON CONFLICT (member, room) DO UPDATE SET expires_unix_s = $3 WHERE bot_calls.expires_unix_s <= $4";
    sql!(sql, bot, room.as_str(), expires_unix_s, now_unix_s())
}

impl Club {
    pub(crate) async fn reside(&self, bot: &Member, residence: &Residence) -> Result<(), Refusal> {
        self.check_every_node_books("resident bots")?;
        if !bot.is_bot_account {
            let message = "only a bot account can stay online as a bot; make one, and use its key";
            return Err(Refusal::new(Code::NOT_ALLOWED, message));
        }
        if residence.games.len() > 2
            || residence.games.iter().any(|game| Discipline::deserialize(json!(game)).is_err())
        {
            return Err(Refusal::out_of_range("games may hold only four-ball and three-cushion"));
        }
        if !(1..=50).contains(&residence.most_scores) || residence.least_clock_s > 600 {
            return Err(Refusal::out_of_range(
                "most_scores must be from 1 to 50, and least_clock_s at most 600",
            ));
        }
        let sql = "INSERT INTO residents SELECT id, $2, $3, $4 FROM members WHERE id = $1
                   ON CONFLICT (member) DO UPDATE SET residence = $2, free = $3, expires_unix_s = $4";
        let residing =
            sql!(sql, bot.id, to_json(residence), residence.free, now_unix_s() + limits::RESIDENCE_S);
        Ok(self.change(vec![residing]).await.map(drop)?)
    }

    pub(crate) async fn move_out(&self, bot: &Member) -> Result<(), StoreError> {
        self.change(vec![sql!("DELETE FROM residents WHERE member = $1", bot.id)]).await.map(drop)
    }

    /// Those that are online, the highest rated first.
    pub(crate) async fn lodgers(&self) -> Result<Vec<Lodger>, StoreError> {
        let sql = format!(
            "{LODGERS} ORDER BY coalesce(ladder_standings.rating, 0) DESC, bots.id LIMIT {MOST_READ}"
        );
        self.read_lodgers(sql!(sql, now_unix_s())).await
    }

    pub(crate) async fn lodger(&self, name: &str) -> Result<Option<Lodger>, StoreError> {
        Ok(self
            .read_lodgers(sql!(format!("{LODGERS} AND bots.folded = $2"), now_unix_s(), folded(name)))
            .await?
            .pop())
    }

    async fn read_lodgers(&self, statement: Statement) -> Result<Vec<Lodger>, StoreError> {
        type Row = (MemberId, Name, MemberId, String, String, u32, Option<f64>);
        let lodger = |(id, name, owner, owner_name, residence, free, rating): Row| {
            let mut residence: Residence = from_json(&residence)?;
            residence.free = free;
            let rating = rating.map(|rating| rating.round() as u32);
            let shown = filled!(Resident { name: name.to_string(), owner: owner_name, residence, rating });
            Ok(Lodger { id, name, owner, shown })
        };
        self.rows(statement).await?.into_iter().map(lodger).collect()
    }

    /// Calls a resident bot to a room in which someone waits, if that is within its terms. A second tap does nothing.
    pub(crate) async fn challenge_bot(
        &self,
        sender: Option<&Member>,
        bot: &Lodger,
        room: &RoomState<Match>,
    ) -> Result<(), Refusal> {
        if room.players.iter().any(|player| player.member == Some(bot.id)) {
            return Ok(());
        }
        check_terms(&bot.shown.residence, sender, room)?;
        let code = room.charter.code;
        let calling = call_bot(bot.id, code, now_unix_s() + limits::BOT_CALL_S).required();
        if self.change(vec![take_place(bot.id), calling]).await?
            || self.calls_to_bot(bot.id).await?.iter().any(|call| call.room == code)
        {
            return Ok(());
        }
        Err(declined(
            "that bot is busy; try again soon",
            "봇이 다른 경기를 하고 있습니다. 잠시 후 다시 신청하세요.",
        ))
    }

    pub(super) async fn calls_to_bot(&self, bot: MemberId) -> Result<Vec<Call>, StoreError> {
        let sql =
            "SELECT room FROM bot_calls WHERE member = $1 AND expires_unix_s > $2 ORDER BY expires_unix_s";
        Ok(self
            .rows(sql!(sql, bot, now_unix_s()))
            .await?
            .into_iter()
            .map(|(room,)| Call::new(room))
            .collect())
    }
}

fn check_terms(terms: &Residence, sender: Option<&Member>, room: &RoomState<Match>) -> Result<(), Refusal> {
    let is_open = room.charter.policy().has_host && room.phase != Phase::Playing && !room.locked;
    let ([challenger], Seating::Two, true) = (&room.players[..], room.charter.seating, is_open) else {
        return Err(Refusal::new(
            Code::NOT_ALLOWED,
            "a bot is challenged to a room of two in which one player waits",
        )
        .with_korean("봇에게는 한 사람이 기다리는 1:1 방에서만 신청할 수 있습니다."));
    };
    // A guest's request cannot show which seat is theirs.
    if challenger.member.is_some_and(|member| sender.is_none_or(|sender| sender.id != member)) {
        return Err(Refusal::new(
            Code::NOT_ALLOWED,
            "only the member who waits in that room can call a bot to it",
        )
        .with_korean("그 방에서 기다리는 회원만 봇을 부를 수 있습니다."));
    }
    let Some(objection) = Objection::to(room, challenger, terms) else { return Ok(()) };
    Err(match objection {
        Objection::Rated => {
            declined("that bot plays no rated challenges", "봇은 레이팅 경기 신청을 받지 않습니다.")
        }
        Objection::Guest => declined("that bot plays members only", "회원의 신청만 받는 봇입니다."),
        Objection::Game => {
            declined(&format!("that bot does not play {}", room.rules.game), "이 종목은 치지 않는 봇입니다.")
        }
        Objection::TargetOver(most_points) => {
            let korean = format!("이 봇은 {most_points}점까지만 칩니다.");
            declined(&format!("that bot plays to at most {most_points}"), &korean)
        }
        Objection::ClockUnder(least_s) => {
            let korean = format!("이 봇은 제한 시간이 {least_s}초 이상이어야 칩니다.");
            declined(&format!("that bot needs a shot clock of at least {least_s} s"), &korean)
        }
    })
}

fn declined(english: &str, korean: &str) -> Refusal {
    Refusal::new(Code::DECLINED, english).with_korean(korean)
}
