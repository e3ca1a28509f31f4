//! Working every total out again from the results, and every result from its record.

use std::collections::BTreeMap;
use std::fmt;

use carom_shared::club::MemberId;

use super::Club;
use super::counting::{PLAYED, advance};
use super::ledger::{Entry, Ledger, Rivalry, add_to_rivalry, write_club_shots, write_standing};
use super::result::MembersResult;
use super::standing::Standing;
use crate::limits::RECORD_PART_BYTES;
use crate::store::{Statement, StoreError, from_json, sql, to_json};

const ROWS_AT_ONCE: u64 = 256;
/// The totals are compared only while no match is counted, which on a busy cluster takes a few tries.
const ATTEMPTS: usize = 20;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Rebuilt {
    pub(crate) results: u64,
    /// How many of them still have a record to be checked against.
    pub(crate) records: u64,
    pub(crate) results_mended: u64,
    pub(crate) totals_mended: u64,
    /// How many of the results had been set aside.
    pub(crate) taken_up: u64,
    /// The ids of the records whose results are still set aside.
    pub(crate) unreadable: Vec<String>,
}

impl fmt::Display for Rebuilt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { results, records, results_mended, totals_mended, taken_up, unreadable } = self;
        writeln!(f, "Results counted: {results}. Checked against their records: {records}.")?;
        if *taken_up > 0 {
            writeln!(f, "Results that had been set aside, and now count: {taken_up}.")?;
        }
        for record in unreadable {
            writeln!(f, "The result of the match {record} cannot be read, and counts for nobody.")?;
        }
        if results_mended + totals_mended == 0 {
            let other = if *taken_up > 0 || !unreadable.is_empty() { " other" } else { "" };
            return write!(f, "No{other} difference was found.");
        }
        write!(
            f,
            "Results that differed from their records: {results_mended}. Totals that differed: {totals_mended}. All are mended."
        )
    }
}

impl Club {
    pub(crate) async fn rebuild(&self) -> Result<Rebuilt, StoreError> {
        let (mut ledger, mut rebuilt) = (Ledger::default(), Rebuilt::default());
        rebuilt.taken_up = self.take_up_set_aside().await?;
        for _ in 0..ATTEMPTS {
            while !self.count_results().await? {}
            let counted = self.counter(PLAYED).await?;
            while rebuilt.results < counted {
                self.recount_page(&mut ledger, &mut rebuilt, counted).await?;
            }
            let mends = self.mends(&ledger).await?;
            if self.counter(PLAYED).await? == counted && self.mend(counted, mends, &mut rebuilt).await? {
                rebuilt.unreadable = self.set_aside().await?.into_iter().map(|(record, _)| record).collect();
                return Ok(rebuilt);
            }
        }
        Err(StoreError("matches keep ending while the totals are compared; try at a quieter time".to_owned()))
    }

    async fn recount_page(
        &self,
        ledger: &mut Ledger,
        rebuilt: &mut Rebuilt,
        counted: u64,
    ) -> Result<(), StoreError> {
        let last = counted.min(rebuilt.results + ROWS_AT_ONCE);
        let sql = "SELECT number, result FROM played WHERE number > $1 AND number <= $2 ORDER BY number";
        let page: Vec<(u64, String)> = self.rows(sql!(sql, rebuilt.results, last)).await?;
        if page.len() as u64 != last - rebuilt.results {
            return Err(StoreError(format!(
                "results between {} and {last} are missing",
                rebuilt.results + 1
            )));
        }
        let mut mends = Vec::new();
        for (number, result) in page {
            let mut result: MembersResult = from_json(&result)?;
            if let Some(recorded) = self.as_recorded(&result).await? {
                rebuilt.records += 1;
                if recorded != result {
                    rebuilt.results_mended += 1;
                    mends.push(sql!(
                        "UPDATE played SET result = $2 WHERE number = $1",
                        number,
                        to_json(&recorded)
                    ));
                    result = recorded;
                }
            }
            for entry in ledger.count(&result) {
                let sql =
                    "SELECT change FROM member_matches WHERE member = $1 AND number = $2 AND is_public = $3";
                let stored: Option<(String,)> =
                    self.row(sql!(sql, entry.member, number, result.is_public)).await?;
                if stored.and_then(|(stored,)| from_json::<Entry>(&stored).ok()).as_ref() != Some(&entry) {
                    rebuilt.totals_mended += 1;
                    mends.push(entry.write(number, result.is_public));
                }
            }
        }
        rebuilt.results = last;
        if mends.is_empty() { Ok(()) } else { self.change(mends).await.map(drop) }
    }

    pub(super) async fn entry(&self, member: MemberId, number: u64) -> Result<Option<Entry>, StoreError> {
        let sql = "SELECT change FROM member_matches WHERE member = $1 AND number = $2";
        Ok(self
            .row::<(String,)>(sql!(sql, member, number))
            .await?
            .and_then(|(entry,)| from_json(&entry).ok()))
    }

    /// None if the record has been deleted.
    async fn as_recorded(&self, result: &MembersResult) -> Result<Option<MembersResult>, StoreError> {
        let Some(stored) = self.matches.find_match(result.summary.record).await? else { return Ok(None) };
        let mut events = Vec::new();
        while MembersResult::needs_events(&stored.summary)
            && stored.seqs.start + (events.len() as u64) < stored.seqs.end
        {
            let part = self
                .matches
                .match_events(stored.number, stored.seqs.start + events.len() as u64, RECORD_PART_BYTES)
                .await?;
            if part.is_empty() {
                return Ok(None);
            }
            events.extend(part);
        }
        let recorded = MembersResult::of(stored.summary, result.is_public, &events)?;
        Ok(Some(MembersResult {
            bot_accounts: result.bot_accounts.clone(),
            booked: result.booked,
            ..recorded
        }))
    }

    /// For each stored total that differs from the ledger's, the statements that put it right.
    async fn mends(&self, ledger: &Ledger) -> Result<Vec<Vec<Statement>>, StoreError> {
        let (mut standings, mut rivals, mut strays) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for first in (0..=self.counter("members").await?).step_by(ROWS_AT_ONCE as usize) {
            let of = |select: &str| {
                sql!(format!("{select} WHERE member >= $1 AND member < $2"), first, first + ROWS_AT_ONCE)
            };
            let sql = "SELECT member, game, standing, is_bot, by_average, by_rating, id FROM standings LEFT JOIN members ON id = member";
            for (member, game, standing, is_bot, by_average, by_rating, id) in
                self.rows::<(_, _, String, u8, f64, f64, Option<MemberId>)>(of(sql)).await?
            {
                // Someone who has left the club is in no ranking.
                let is_ranked_right = |it: &Standing| {
                    id.is_none()
                        || (it.is_bot_account, it.totals.rank_keys()) == (is_bot > 0, [by_average, by_rating])
                };
                standings.insert(
                    (member, game),
                    from_json(&standing).ok().filter(is_ranked_right).unwrap_or_default(),
                );
            }
            let sql = "SELECT member, count(*) FROM member_matches WHERE member >= $1 AND member < $2 GROUP BY member";
            for (member, count) in self.rows::<(_, u32)>(sql!(sql, first, first + ROWS_AT_ONCE)).await? {
                let own = ledger.standings.range((member, String::new())..(member + 1, String::new()));
                if count > own.map(|(_, standing)| standing.totals.matches).sum() {
                    strays.extend(self.stray_entries(member).await?);
                }
            }
            let rows = self.rows::<(_, _, _, u8, _, _, _)>(of(
                "SELECT member, rival, game, public_only, wins, draws, losses FROM rivals",
            ));
            for (member, rival, game, public_only, wins, draws, losses) in rows.await? {
                rivals.insert((member, rival, game, public_only > 0), [wins, draws, losses]);
            }
        }
        let drop_standing = |(member, game): &(MemberId, String)| {
            sql!("DELETE FROM standings WHERE member = $1 AND game = $2", *member, game.as_str())
        };
        let drop_rivalry = |(member, rival, game, public_only): &Rivalry| {
            let sql =
                "DELETE FROM rivals WHERE member = $1 AND rival = $2 AND game = $3 AND public_only = $4";
            sql!(sql, *member, *rival, game.as_str(), *public_only)
        };
        let drop_shots =
            |conditions: &String| sql!("DELETE FROM club_shots WHERE conditions = $1", conditions.as_str());
        let mut mends = differences(&standings, &ledger.standings, drop_standing, write_standing);
        mends.extend(differences(&rivals, &ledger.rivals, drop_rivalry, add_to_rivalry));
        mends.extend(differences(
            &self.club_shots().await?,
            &ledger.club_shots,
            drop_shots,
            |name, shots| write_club_shots(name, shots),
        ));
        mends.extend(strays);
        Ok(mends)
    }

    /// What takes out of a member's history each match that they did not play.
    async fn stray_entries(&self, member: MemberId) -> Result<Vec<Vec<Statement>>, StoreError> {
        let sql =
            "SELECT number, result FROM member_matches LEFT JOIN played USING (number) WHERE member = $1";
        let is_own = |result: &Option<String>| {
            let result = result.as_ref().and_then(|result| from_json::<MembersResult>(result).ok());
            result.is_some_and(|result| result.members().any(|(_, id)| id == member))
        };
        let entries: Vec<(u64, Option<String>)> = self.rows(sql!(sql, member)).await?;
        let strays = entries.into_iter().filter(|(_, result)| !is_own(result));
        let deleting = "DELETE FROM member_matches WHERE member = $1 AND number = $2";
        Ok(strays.map(|(number, _)| vec![sql!(deleting, member, number)]).collect())
    }

    /// False if a match was counted meanwhile.
    async fn mend(
        &self,
        counted: u64,
        mends: Vec<Vec<Statement>>,
        rebuilt: &mut Rebuilt,
    ) -> Result<bool, StoreError> {
        for some in mends.chunks(ROWS_AT_ONCE as usize) {
            if !self.change([advance(counted, counted)].into_iter().chain(some.concat()).collect()).await? {
                return Ok(false);
            }
            rebuilt.totals_mended += some.len() as u64;
        }
        Ok(true)
    }
}

fn differences<K: Ord, V: PartialEq>(
    stored: &BTreeMap<K, V>,
    right: &BTreeMap<K, V>,
    delete: impl Fn(&K) -> Statement,
    write: impl Fn(&K, &V) -> Statement,
) -> Vec<Vec<Statement>> {
    let wrong = right.iter().filter(|(key, value)| stored.get(key) != Some(value));
    let surplus = stored.keys().filter(|key| !right.contains_key(key));
    wrong
        .map(|(key, value)| vec![delete(key), write(key, value)])
        .chain(surplus.map(|key| vec![delete(key)]))
        .collect()
}
