//! Finding members by name, and listing them.

use carom_shared::club::{MemberId, MemberSummary};
use carom_shared::protocol::{Code, Page, Refusal};
use serde::Deserialize;

use super::Club;
use super::names::folded;
use crate::clock::now_unix_s;
use crate::limits::{self, PAGE_ITEMS};
use crate::member::Member;
use crate::paging::next_page;
use crate::store::{StoreError, sql};

const MEMBERS: &str = "
    SELECT m.id, m.name, m.folded, m.password, m.owner, owners.name, m.is_organiser, m.is_muted, m.is_banned,
        m.joined_unix_s, m.seen_unix_s
    FROM members m LEFT JOIN members owners ON owners.id = m.owner";

/// It has no `Debug`, because of the password's hash.
#[derive(Deserialize)]
pub(super) struct MemberRow {
    pub(super) id: MemberId,
    pub(super) name: String,
    pub(super) folded: String,
    pub(super) password_hash: String,
    pub(super) owner: Option<MemberId>,
    owner_name: Option<String>,
    is_organiser: u8,
    is_muted: u8,
    is_banned: u8,
    joined_unix_s: u64,
    pub(super) seen_unix_s: u64,
}

/// Which members a list shows.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct MemberFilter {
    /// The start of their names.
    search: String,
    online: bool,
    after: String,
}

impl MemberRow {
    pub(super) fn is_organiser(&self) -> bool {
        self.is_organiser > 0
    }

    pub(super) fn is_banned(&self) -> bool {
        self.is_banned > 0
    }

    pub(super) fn is_online(&self) -> bool {
        !self.is_banned() && self.seen_unix_s + limits::ONLINE_S > now_unix_s()
    }

    pub(super) fn as_seen_by(&self, viewer: Option<&Member>) -> MemberSummary {
        let is_trusted = viewer.is_some_and(|viewer| viewer.is_organiser || viewer.id == self.id);
        filled!(MemberSummary {
            id: self.id,
            name: self.name.clone(),
            owner: self.owner_name.clone(),
            organiser: self.is_organiser(),
            online: self.is_online(),
            muted: is_trusted && self.is_muted > 0,
            banned: is_trusted && self.is_banned(),
            joined_unix_s: self.joined_unix_s,
        })
    }
}

pub(super) fn no_such_member() -> Refusal {
    Refusal::new(Code::NO_SUCH_MEMBER, "there is no member of that name")
}

impl Club {
    pub(super) async fn find(&self, name: &str) -> Result<Option<MemberRow>, StoreError> {
        self.row(sql!(format!("{MEMBERS} WHERE m.folded = $1"), folded(name))).await
    }

    pub(super) async fn named(&self, name: &str) -> Result<MemberRow, Refusal> {
        self.find(name).await?.ok_or_else(no_such_member)
    }

    /// The member of that name, and whether they are banned.
    pub(crate) async fn look_up(&self, name: &str) -> Result<Option<(Member, bool)>, StoreError> {
        Ok(self.find(name).await?.and_then(|row| {
            let member = Member {
                id: row.id,
                name: row.name.parse().ok()?,
                is_bot_account: row.owner.is_some(),
                is_organiser: row.is_organiser(),
                is_muted: row.is_muted > 0,
            };
            Some((member, row.is_banned()))
        }))
    }

    pub(super) async fn with_id(&self, id: MemberId) -> Result<Option<MemberRow>, StoreError> {
        self.row(sql!(format!("{MEMBERS} WHERE m.id = $1"), id)).await
    }

    pub(super) async fn owned_by(&self, owner: MemberId) -> Result<Vec<MemberRow>, StoreError> {
        self.rows(sql!(format!("{MEMBERS} WHERE m.owner = $1 ORDER BY m.id"), owner)).await
    }

    /// One page, in the order of their names.
    pub(crate) async fn members(
        &self,
        viewer: Option<&Member>,
        filter: &MemberFilter,
    ) -> Result<Page<MemberSummary>, Refusal> {
        // The few who are online are found by that, and then sorted.
        let among =
            if filter.online { "m.id IN (SELECT id FROM members WHERE seen_unix_s > $4)" } else { "$4 > 0" };
        let sql = format!(
            "{MEMBERS} WHERE m.folded >= $1 AND m.folded < $2 AND m.folded > $3 AND {among} ORDER BY m.folded LIMIT {PAGE_ITEMS}"
        );
        let (start, since_unix_s) = (folded(&filter.search), now_unix_s().saturating_sub(limits::ONLINE_S));
        let end = format!("{start}{}", char::MAX);
        let rows: Vec<MemberRow> =
            self.rows(sql!(sql, start, end, folded(&filter.after), since_unix_s)).await?;
        let shown = rows.iter().filter(|row| !filter.online || row.is_online());
        Ok(Page::new(
            shown.map(|row| row.as_seen_by(viewer)).collect(),
            next_page(&rows, |row| row.folded.clone()),
        ))
    }
}
