//! What a member's open screen asks for again and again: their seats, and challenges. Asking is what makes
//! them online, on whichever node they ask.

use carom_shared::club::{Account, Challenge, MemberId};
use carom_shared::protocol::{Code, Refusal, RoomSummary};
use carom_shared::room::{Phase, RoomCode};

use super::Club;
use super::keys::wrong_key;
use crate::clock::now_unix_s;
use crate::limits;
use crate::member::Member;
use crate::store::{StoreError, sql};

const SHOWN: usize = 8;

impl Club {
    pub(crate) async fn account(&self, member: &Member) -> Result<Account, Refusal> {
        let (mut row, now_unix_s) = (self.with_id(member.id).await?.ok_or_else(wrong_key)?, now_unix_s());
        if now_unix_s >= row.seen_unix_s + limits::ONLINE_S / 3 {
            row.seen_unix_s = now_unix_s;
            self.change(vec![sql!(
                "UPDATE members SET seen_unix_s = $2 WHERE id = $1",
                member.id,
                now_unix_s
            )])
            .await
            .ok();
        }
        let sql = format!(
            "SELECT senders.id, senders.name, challenged.id, challenged.name, room, is_declined
             FROM challenges JOIN members senders ON senders.id = sender JOIN members challenged ON challenged.id = member
             WHERE (member = $1 AND is_declined = 0 OR sender = $1) AND expires_unix_s > $2
             ORDER BY expires_unix_s DESC LIMIT {SHOWN}"
        );
        let mut challenges = Vec::new();
        for (sender, from, challenged, to, code, is_declined) in
            self.rows::<(_, _, _, _, _, u8)>(sql!(sql, member.id, now_unix_s)).await?
        {
            if let Some(room) = self.awaiting(sender, challenged, code).await? {
                challenges.push(filled!(Challenge { from, to, room: Some(room), declined: is_declined > 0 }));
            }
        }
        Ok(filled!(Account {
            member: row.as_seen_by(Some(member)),
            rooms: self.rooms.rooms_of(member.id).await?,
            challenges,
            calls: if member.is_bot_account { self.calls_to_bot(member.id).await? } else { Vec::new() },
        }))
    }

    pub(crate) async fn has_booked_seat(&self, member: &Member, room: RoomCode) -> Result<bool, StoreError> {
        let seats = self.rooms.rooms_of(member.id).await?;
        Ok(seats.iter().any(|seat| seat.charter.code == room && seat.charter.policy().is_booked))
    }

    pub(crate) async fn challenge(&self, sender: &Member, name: &str, room: RoomCode) -> Result<(), Refusal> {
        let refuse = |message: &str| Err(Refusal::new(Code::NOT_ALLOWED, message));
        let (challenged, now_unix_s) = (self.named(name).await?, now_unix_s());
        if sender.is_muted {
            return Err(Refusal::new(Code::MUTED, "a member who is muted cannot send a challenge"));
        }
        if !challenged.is_online() {
            return Err(Refusal::new(Code::NOT_ONLINE, "that member is not online"));
        }
        if self.awaiting(sender.id, challenged.id, room).await?.is_none() {
            return refuse(
                "a challenge is to a room in which you are waiting, and which has a seat for the other",
            );
        }
        let sql = "INSERT INTO challenges VALUES ($1, $2, $3, $4, 0) ON CONFLICT (member, sender)
                   DO UPDATE SET room = $3, expires_unix_s = $4, is_declined = 0
                   WHERE challenges.is_declined = 0 OR challenges.expires_unix_s <= $5";
        let sending =
            sql!(sql, challenged.id, sender.id, room.as_str(), now_unix_s + limits::CHALLENGE_S, now_unix_s);
        if !self.change(vec![sending.required()]).await? {
            return Err(Refusal::new(
                Code::DECLINED,
                "that member has just declined; ask again in a few minutes",
            ));
        }
        Ok(())
    }

    /// Declines the challenges to this room that the member has received, and withdraws any that they sent.
    pub(crate) async fn end_challenges(&self, member: &Member, room: RoomCode) -> Result<(), Refusal> {
        let statements = [
            "UPDATE challenges SET is_declined = 1 WHERE member = $1 AND room = $2",
            "DELETE FROM challenges WHERE sender = $1 AND room = $2 AND is_declined = 0",
        ];
        Ok(self.change(statements.map(|sql| sql!(sql, member.id, room.as_str())).into()).await.map(drop)?)
    }

    /// The room, if a challenge to it can still be taken up.
    async fn awaiting(
        &self,
        sender: MemberId,
        challenged: MemberId,
        code: RoomCode,
    ) -> Result<Option<RoomSummary>, StoreError> {
        Ok(self.rooms.rooms_of(sender).await?.into_iter().find(|room| {
            room.charter.code == code
                && room.charter.policy().has_host
                && room.phase == Phase::Waiting
                && room.players.len() < room.charter.seating.seats().len()
                && room.players.iter().all(|seat| seat.member != Some(challenged))
        }))
    }
}
