//! Counting each stored result exactly once. One transaction moves results from `uncounted` to `played` and
//! writes the new totals, and it fails if any node has counted anything since those were read.

use std::collections::BTreeMap;

use carom_shared::club::MemberId;

use super::Club;
use super::handicap::Sample;
use super::ledger::{Ledger, add_to_rivalry, write_club_shots, write_standing};
use super::result::MembersResult;
use super::standing::Standing;
use crate::store::{Statement, StoreError, from_json, sql, to_json};

pub(super) const PLAYED: &str = "played";
/// Few enough that shots get in between.
const RESULTS_AT_ONCE: usize = 8;
/// Whoever reads figures waits for no more transactions than this. The next round does the rest.
const TRANSACTIONS_AT_ONCE: usize = 64;

/// The statement by which a transaction depends on nothing having been counted since.
pub(super) fn advance(counted: u64, to: u64) -> Statement {
    sql!("UPDATE counters SET value = $3 WHERE name = $1 AND value = $2", PLAYED, counted, to).required()
}

impl Club {
    /// Counts what is waiting, so that figures which are read next include every match that has ended. False if
    /// some is left.
    pub(crate) async fn count_results(&self) -> Result<bool, StoreError> {
        if !self.exists(sql!("SELECT record FROM uncounted WHERE ended_unix_ms > 0 LIMIT 1")).await? {
            return Ok(true);
        }
        let _turn = self.counting.lock().await;
        for _ in 0..TRANSACTIONS_AT_ONCE {
            let counted = self.counter(PLAYED).await?;
            let sql = format!(
                "SELECT record, result FROM uncounted WHERE ended_unix_ms > 0 ORDER BY ended_unix_ms, record LIMIT {RESULTS_AT_ONCE}"
            );
            let waiting: Vec<(String, String)> = self.rows(sql!(sql)).await?;
            if waiting.is_empty() {
                return Ok(true);
            }
            let mut results = Vec::new();
            for (record, result) in waiting {
                match from_json(&result) {
                    Ok(result) => results.push(result),
                    Err(error) => {
                        tracing::error!(record, %error, "a result is set aside, so that others can be counted; --rebuild-totals tries it again");
                        self.change(vec![sql!(
                            "UPDATE uncounted SET ended_unix_ms = 0 WHERE record = $1",
                            record
                        )])
                        .await?;
                    }
                }
            }
            self.change(self.statements_to_count(counted, results).await?).await?;
        }
        Ok(false)
    }

    /// The same for a reader, who is better served by old figures than by none when the disk is full.
    pub(super) async fn catch_up(&self) {
        self.count_results().await.ok();
    }

    /// The results that could not be read when their turn came, each after its record's id.
    pub(super) async fn set_aside(&self) -> Result<Vec<(String, String)>, StoreError> {
        self.rows(sql!("SELECT record, result FROM uncounted WHERE ended_unix_ms = 0 ORDER BY record")).await
    }

    /// Has those that can be read now wait to be counted, and says how many. One cannot be made afresh from its
    /// record, which does not say whether the match was booked.
    pub(super) async fn take_up_set_aside(&self) -> Result<u64, StoreError> {
        let mut count = 0;
        for (record, result) in self.set_aside().await? {
            let Ok(MembersResult { summary, .. }) = from_json(&result) else { continue };
            let ended_unix_ms = summary.ended_unix_s.saturating_mul(1_000).max(1);
            let sql = "UPDATE uncounted SET ended_unix_ms = $2 WHERE record = $1";
            count += u64::from(self.change(vec![sql!(sql, record, ended_unix_ms).required()]).await?);
        }
        Ok(count)
    }

    async fn statements_to_count(
        &self,
        counted: u64,
        mut results: Vec<MembersResult>,
    ) -> Result<Vec<Statement>, StoreError> {
        let mut ledger = Ledger { club_shots: self.club_shots().await?, ..Ledger::default() };
        let for_bookers: Vec<_> =
            results.iter().filter_map(|result| Some(result.booked?.hand_over())).collect();
        let taken: Vec<_> = results
            .iter()
            .map(|result| {
                sql!("DELETE FROM uncounted WHERE record = $1", result.summary.record.to_string()).required()
            })
            .collect();
        // The ladder's matches count for it alone, since it must be able to forget them.
        results.retain(|result| result.booked.is_none_or(|booked| booked.booking.tournament.is_some()));
        let mut statements =
            [vec![advance(counted, counted + results.len() as u64)], taken, for_bookers].concat();
        for (number, mut result) in (counted + 1..).zip(results) {
            for (_, member) in Vec::from_iter(result.members()) {
                let key = (member, result.game());
                if !ledger.standings.contains_key(&key) {
                    ledger.standings.insert(key.clone(), self.standing(member, &key.1).await?);
                }
                result
                    .bot_accounts
                    .extend(self.with_id(member).await?.and_then(|row| row.owner).map(|_| member));
            }
            let record = result.summary.record.to_string();
            statements.push(sql!("INSERT INTO played VALUES ($1, $2, $3)", number, record, to_json(&result)));
            statements
                .extend(ledger.count(&result).iter().map(|entry| entry.write(number, result.is_public)));
        }
        statements.extend(ledger.standings.iter().map(|(key, standing)| write_standing(key, standing)));
        statements
            .extend(ledger.club_shots.iter().map(|(conditions, shots)| write_club_shots(conditions, shots)));
        statements.extend(ledger.rivals.iter().map(|(rivalry, counts)| add_to_rivalry(rivalry, counts)));
        Ok(statements)
    }

    pub(super) async fn standing(&self, member: MemberId, game: &str) -> Result<Standing, StoreError> {
        let stored: Option<(String,)> = self
            .row(sql!("SELECT standing FROM standings WHERE member = $1 AND game = $2", member, game))
            .await?;
        let read = stored.map(|(standing,)| from_json(&standing)).transpose().unwrap_or_else(|error| {
            tracing::error!(member, %error, "a member's totals start afresh; --rebuild-totals will restore them");
            None
        });
        Ok(read.unwrap_or_default())
    }

    pub(super) async fn club_shots(&self) -> Result<BTreeMap<String, Sample>, StoreError> {
        let rows = self.rows(sql!("SELECT conditions, scoring_shots, misses FROM club_shots")).await?;
        Ok(rows
            .into_iter()
            .map(|(conditions, scoring_shots, misses)| (conditions, Sample { scoring_shots, misses }))
            .collect())
    }
}
