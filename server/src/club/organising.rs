//! What organisers and the server's operator can do to members. Each act is logged in its own transaction.

use carom_shared::carom::Discipline;
use carom_shared::club::{Act, Key, Link, LinkPurpose, MemberId};
use carom_shared::protocol::{Code, Page, Refusal};

use super::directory::MemberRow;
use super::keys::end_all_keys;
use super::links::{dead_link, end_organiser_links, spend};
use super::{Club, count_up};
use crate::clock::now_unix_s;
use crate::limits::PAGE_ITEMS;
use crate::member::Member;
use crate::paging::{next_page, number_before};
use crate::store::{Statement, from_json, sql, to_json};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Authority<'a> {
    /// Whoever can reach the admin port, or read what the server prints.
    Operator,
    Organiser(&'a Member),
}

impl<'a> Authority<'a> {
    fn member(self) -> Option<&'a Member> {
        if let Self::Organiser(member) = self { Some(member) } else { None }
    }
}

/// What a member can be marked as.
#[derive(Debug, Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mark {
    Organiser,
    Mute,
    Ban,
}

pub(crate) fn log(by: Authority<'_>, act: &str, subject: &str, detail: &str) -> [Statement; 2] {
    let by = by.member().map(|member| member.name.to_string());
    let act = filled!(Act {
        at_unix_s: now_unix_s(),
        by,
        act: act.to_owned(),
        subject: subject.to_owned(),
        detail: detail.to_owned()
    });
    [
        count_up("acts"),
        sql!("INSERT INTO acts SELECT value, $1 FROM counters WHERE name = 'acts'", to_json(&act)),
    ]
}

impl Club {
    /// Gives the ids of those whom it concerns: the member, and their bot accounts.
    pub(crate) async fn mark(
        &self,
        by: Authority<'_>,
        name: &str,
        mark: Mark,
        holds: bool,
    ) -> Result<Vec<MemberId>, Refusal> {
        self.check_no_earlier_node("members")?;
        let is_harmless = holds && mark == Mark::Organiser;
        let member = if is_harmless { self.named(name).await? } else { self.subject_to(by, name).await? };
        if mark == Mark::Organiser && holds && (member.owner.is_some() || member.is_banned()) {
            return Err(Refusal::new(
                Code::NOT_ALLOWED,
                "neither a bot account nor a banned member can be an organiser",
            ));
        }
        let (column, acts) = match mark {
            Mark::Organiser => ("is_organiser", ["unmake-organiser", "make-organiser"]),
            Mark::Mute => ("is_muted", ["unmute", "mute"]),
            Mark::Ban => ("is_banned", ["unban", "ban"]),
        };
        let mut statements =
            vec![sql!(format!("UPDATE members SET {column} = $2 WHERE id = $1"), member.id, holds)];
        let end_links = sql!("DELETE FROM links WHERE member = $1 OR maker = $1", member.id);
        match (mark, holds) {
            (Mark::Ban, true) => statements.extend([
                sql!("UPDATE members SET is_organiser = 0 WHERE id = $1", member.id),
                end_all_keys(member.id),
                end_links,
            ]),
            // Another organiser may hold a link to this one's password.
            (Mark::Organiser, true) => statements.extend([
                end_organiser_links(),
                sql!("DELETE FROM links WHERE member = $1 AND purpose = 'password'", member.id),
            ]),
            (Mark::Organiser, false) => statements.push(end_links),
            _ => {}
        }
        statements.extend(log(by, acts[usize::from(holds)], &member.name, ""));
        self.change_keys(statements).await?;
        self.with_bots(member.id).await
    }

    /// For a member who signed up before they had the link.
    pub(crate) async fn become_organiser(&self, member: &Member, secret: &Key) -> Result<(), Refusal> {
        let making = sql!("UPDATE members SET is_organiser = 1 WHERE id = $1 AND owner IS NULL", member.id);
        // Sign-ups take this turn too, so two links cannot both be used.
        let turn = sql!("UPDATE counters SET value = value WHERE name = 'members'");
        let mut statements =
            vec![turn, spend(secret, LinkPurpose::Organiser), making.required(), end_organiser_links()];
        statements.extend(log(Authority::Operator, "make-organiser", member.name.as_str(), ""));
        if self.change(statements).await? { Ok(()) } else { Err(dead_link()) }
    }

    pub(crate) async fn invite(&self, by: &Member) -> Result<Link, Refusal> {
        let (link, keeping) = self.new_link(LinkPurpose::Invitation, None, Some(by.id));
        self.act(keeping, log(Authority::Organiser(by), "invite", "", "")).await.map(|()| link)
    }

    pub(crate) async fn password_link(&self, by: Authority<'_>, name: &str) -> Result<Link, Refusal> {
        let member = self.subject_to(by, name).await?;
        if member.owner.is_some() || member.is_banned() {
            return Err(Refusal::new(
                Code::NOT_ALLOWED,
                "neither a bot account nor a banned member can get a password",
            ));
        }
        let (mut link, keeping) =
            self.new_link(LinkPurpose::Password, Some(member.id), by.member().map(|it| it.id));
        self.act(keeping, log(by, "password-link", &member.name, "")).await?;
        link.member = Some(member.name);
        Ok(link)
    }

    /// Without a target, the handicap follows the member's shots again.
    pub(crate) async fn fix_handicap(
        &self,
        by: Authority<'_>,
        name: &str,
        game: Discipline,
        target: Option<u32>,
    ) -> Result<(), Refusal> {
        let member = self.named(name).await?;
        let Some(target) = target else {
            let freeing = sql!(
                "DELETE FROM fixed_handicaps WHERE member = $1 AND game = $2",
                member.id,
                game.to_string()
            );
            return self.act(freeing, log(by, "free-handicap", &member.name, &game.to_string())).await;
        };
        game.check_target(target)?;
        let sql = "INSERT INTO fixed_handicaps VALUES ($1, $2, $3) ON CONFLICT (member, game) DO UPDATE SET target = $3";
        let fixing = sql!(sql, member.id, game.to_string(), target);
        self.act(fixing, log(by, "fix-handicap", &member.name, &format!("{game} {target}"))).await
    }

    /// For an act that is stored elsewhere, such as closing a room.
    pub(crate) async fn log_act(
        &self,
        by: Authority<'_>,
        act: &str,
        subject: &str,
        detail: &str,
    ) -> Result<(), Refusal> {
        Ok(self.change(log(by, act, subject, detail).into()).await.map(drop)?)
    }

    /// One page of the log, newest first.
    pub(crate) async fn acts(&self, after: Option<&str>) -> Result<Page<Act>, Refusal> {
        let before = number_before(after)?;
        let sql =
            format!("SELECT number, act FROM acts WHERE number < $1 ORDER BY number DESC LIMIT {PAGE_ITEMS}");
        let rows: Vec<(u64, String)> = self.rows(sql!(sql, before)).await?;
        let acts = rows.iter().map(|(_, act)| from_json(act)).collect::<Result<_, _>>()?;
        Ok(Page::new(acts, next_page(&rows, |(number, _)| number.to_string())))
    }

    async fn act(&self, statement: Statement, logging: [Statement; 2]) -> Result<(), Refusal> {
        Ok(self.change([statement].into_iter().chain(logging).collect()).await.map(drop)?)
    }

    /// No organiser can take over or shut out another.
    async fn subject_to(&self, by: Authority<'_>, name: &str) -> Result<MemberRow, Refusal> {
        let member = self.named(name).await?;
        if member.is_organiser() && matches!(by, Authority::Organiser(_)) {
            return Err(Refusal::new(
                Code::NOT_ALLOWED,
                "only the server's operator can do that to an organiser",
            ));
        }
        Ok(member)
    }
}
