//! Links that work once. The secret is in the fragment, which a browser sends to no server or log.

use carom_shared::club::{Key, Link, LinkPurpose, MemberId};
use carom_shared::protocol::{Code, Refusal};

use super::Club;
use super::keys::{hash_of, new_secret};
use crate::clock::now_unix_s;
use crate::site::link_to;
use crate::store::{Statement, StoreError, sql};

const HOUR_S: u64 = 60 * 60;

/// How the purpose is stored, the page that its link opens, and how long that lasts.
fn terms_of(purpose: LinkPurpose) -> (&'static str, &'static str, u64) {
    match purpose {
        LinkPurpose::Organiser => ("organiser", "invite", HOUR_S),
        LinkPurpose::Password => ("password", "new-password", 24 * HOUR_S),
        _ => ("invitation", "invite", 7 * 24 * HOUR_S),
    }
}

pub(super) fn spend(secret: &Key, purpose: LinkPurpose) -> Statement {
    let sql = "DELETE FROM links WHERE hash = $1 AND purpose = $2 AND expires_unix_s > $3";
    sql!(sql, hash_of(secret.secret()), terms_of(purpose).0, now_unix_s()).required()
}

/// Each start may have printed one, and only the first may be used.
pub(super) fn end_organiser_links() -> Statement {
    sql!("DELETE FROM links WHERE purpose = 'organiser'")
}

pub(super) fn dead_link() -> Refusal {
    Refusal::new(Code::DEAD_LINK, "that link has been used or has expired; ask an organiser for another")
}

impl Club {
    /// What a link would do.
    pub(crate) async fn link(&self, secret: &Key) -> Result<Link, Refusal> {
        self.check_no_earlier_node("members")?;
        let sql = "SELECT purpose, name, expires_unix_s FROM links LEFT JOIN members ON id = member
                   WHERE hash = $1 AND expires_unix_s > $2";
        let (purpose, member, expires_unix_s) =
            self.row(sql!(sql, hash_of(secret.secret()), now_unix_s())).await?.ok_or_else(dead_link)?;
        Ok(filled!(Link { purpose, member, expires_unix_s }))
    }

    /// Makes the link by which the first organiser is made, unless there is one.
    pub(crate) async fn first_organiser_link(&self) -> Result<Option<String>, StoreError> {
        if self.exists(sql!("SELECT id FROM members WHERE is_organiser = 1 LIMIT 1")).await? {
            return Ok(None);
        }
        let (link, keeping) = self.new_link(LinkPurpose::Organiser, None, None);
        self.change(vec![keeping]).await.map(|_| link.link)
    }

    pub(super) fn new_link(
        &self,
        purpose: LinkPurpose,
        member: Option<MemberId>,
        maker: Option<MemberId>,
    ) -> (Link, Statement) {
        let ((stored, page, life_s), (hash, secret)) = (terms_of(purpose), new_secret());
        let link = link_to(self.public_url.as_ref(), &format!("/{page}#{secret}"));
        let expires_unix_s = now_unix_s() + life_s;
        let keeping = sql!(
            "INSERT INTO links VALUES ($1, $2, nullif($3, 0), nullif($4, 0), $5)",
            hash,
            stored,
            member.unwrap_or(0),
            maker.unwrap_or(0),
            expires_unix_s
        );
        (filled!(Link { purpose, link: Some(link), expires_unix_s }), keeping)
    }
}
