//! The matches that a member has played, and what each changed.

use std::collections::BTreeMap;
use std::ops::Range;

use carom_shared::club::{MatchChange, MemberId};
use carom_shared::protocol::{MatchSummary, Page, Refusal};
use carom_shared::room::RecordId;

use super::Club;
use super::ledger::Entry;
use super::result::MembersResult;
use super::standing::discipline_named;
use crate::limits::PAGE_ITEMS;
use crate::member::Member;
use crate::paging::{next_page, number_before};
use crate::store::{StoreError, from_json, sql};

impl Club {
    /// One page, newest first. A private match is listed only to those who played it, since its id opens its record.
    pub(crate) async fn history(
        &self,
        viewer: Option<&Member>,
        name: &str,
        after: Option<&str>,
    ) -> Result<Page<MatchSummary>, Refusal> {
        let before = number_before(after)?;
        let member = self.named(name).await?.id;
        self.catch_up().await;
        let mut found = BTreeMap::new();
        if viewer.is_none_or(|viewer| viewer.id != member) {
            found.extend(self.results_of(member, "own.is_public = 1 AND $3 = 0", 0, 0..before).await?);
        }
        if let Some(viewer) = viewer {
            let shared = "EXISTS (SELECT 1 FROM member_matches theirs WHERE theirs.member = $3 AND theirs.number = own.number)";
            // Nothing older than a full page of public matches can be on this page.
            let oldest = found.keys().next().copied().filter(|_| found.len() == PAGE_ITEMS).unwrap_or(0);
            found.extend(self.results_of(member, shared, viewer.id, oldest..before).await?);
        }
        let page: Vec<(u64, String)> = found.into_iter().rev().take(PAGE_ITEMS).collect();
        let summaries = page.iter().map(|(_, result)| Ok(from_json::<MembersResult>(result)?.summary));
        Ok(Page::new(
            summaries.collect::<Result<_, StoreError>>()?,
            next_page(&page, |(number, _)| number.to_string()),
        ))
    }

    /// It is empty if no member played the match.
    pub(crate) async fn changes(&self, record: RecordId) -> Result<Vec<MatchChange>, Refusal> {
        self.catch_up().await;
        let played =
            self.row(sql!("SELECT number, result FROM played WHERE record = $1", record.to_string())).await?;
        let Some::<(u64, String)>((number, result)) = played else { return Ok(Vec::new()) };
        let mut changes = Vec::new();
        for (_, member) in Vec::from_iter(from_json::<MembersResult>(&result)?.members()) {
            // Someone who has left the club leaves no figures on show.
            let Some((entry, _)) = self.entry(member, number).await?.zip(self.with_id(member).await?) else {
                continue;
            };
            let Entry { seat, game, shots, by_program, before, after, .. } = entry;
            let fixed = self.fixed_target(member, &game).await?;
            let [before, after] = [before, after]
                .map(|totals| totals.shown(discipline_named(&game), self.info.handicap_innings, fixed));
            changes.push(filled!(MatchChange { seat, member, game, shots, by_program, before, after }));
        }
        Ok(changes)
    }

    /// `condition` may ask about the member's row, `own`, and about `other` as `$3`.
    async fn results_of(
        &self,
        member: MemberId,
        condition: &str,
        other: MemberId,
        numbers: Range<u64>,
    ) -> Result<Vec<(u64, String)>, StoreError> {
        let sql = format!(
            "SELECT own.number, (SELECT result FROM played WHERE played.number = own.number) FROM member_matches own
             WHERE own.member = $1 AND own.number < $2 AND own.number >= $4 AND {condition} ORDER BY own.number DESC LIMIT {PAGE_ITEMS}"
        );
        self.rows(sql!(sql, member, numbers.end, other, numbers.start)).await
    }
}
