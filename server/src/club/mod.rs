//! The club: members, their keys, and what they have played. `docs/members.md` gives its rules.

mod accounts;
mod booked;
mod bots;
mod challenges;
mod counting;
mod directory;
mod export;
mod guesses;
mod handicap;
mod history;
mod keys;
mod ledger;
mod links;
mod names;
mod organising;
mod passwords;
mod profiles;
mod rating;
mod rebuilding;
mod residents;
mod result;
mod sockets;
mod standing;
mod targets;

use std::sync::Arc;
use std::time::Duration;

use carom_shared::club::ClubInfo;
use carom_shared::protocol::{Code, Refusal};
use serde::de::DeserializeOwned;

pub(crate) use self::accounts::{Granted, SignUp};
pub(crate) use self::booked::{BookedResult, score_lines};
pub(crate) use self::directory::MemberFilter;
pub(crate) use self::handicap::even_targets;
pub(crate) use self::keys::Holder;
pub(crate) use self::names::folded;
pub(crate) use self::organising::{Authority, Mark, log};
pub(crate) use self::profiles::RankingBy;
pub(crate) use self::rating::{Rated, Rating, after_match};
pub(crate) use self::residents::{call_bot, take_place};
pub(crate) use self::result::MembersResult;
pub(crate) use self::standing::Conditions;
use crate::clock::now_unix_s;
use crate::config::{Config, SignUpPolicy};
use crate::limits;
use crate::store::{Cluster, Directory, MatchStore, Statement, StoreError, Stores, Tables, sql};

/// How soon a node hears that another has ended a key, and counts a result that nobody has asked for.
const ROUND_PERIOD: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(crate) struct Club {
    pub(crate) info: ClubInfo,
    public_url: Option<url::Url>,
    tables: Arc<dyn Tables>,
    rooms: Arc<dyn Directory>,
    matches: Arc<dyn MatchStore>,
    cluster: Option<Arc<dyn Cluster>>,
    hasher: passwords::Hasher,
    guesses: guesses::Guesses,
    sockets: sockets::Sockets,
    /// Other nodes may still count at the same time, and all but one of them then start again.
    counting: tokio::sync::Mutex<()>,
}

impl Club {
    pub(crate) fn new(config: &Config, stores: &Stores) -> Self {
        Self {
            info: filled!(ClubInfo {
                invite_only: config.sign_up == SignUpPolicy::Invite,
                members_only: config.members_only,
                handicap_innings: config.handicap_innings,
            }),
            public_url: config.public_url.clone(),
            tables: stores.tables.clone(),
            rooms: stores.directory.clone(),
            matches: stores.matches.clone(),
            cluster: stores.cluster.clone(),
            hasher: passwords::Hasher::new(),
            guesses: guesses::Guesses::new(!config.no_address_limits),
            sockets: sockets::Sockets::default(),
            counting: tokio::sync::Mutex::new(()),
        }
    }

    /// Runs for ever. What fails is tried again in the next round, and the store's probe reports the cause.
    pub(crate) async fn run(&self) {
        let closing = async {
            loop {
                tokio::time::sleep(ROUND_PERIOD).await;
                self.close_sockets_of_ended_keys().await.ok();
            }
        };
        let counting = async {
            loop {
                tokio::time::sleep(2 * ROUND_PERIOD).await;
                self.count_results().await.ok();
            }
        };
        tokio::join!(closing, counting);
    }

    /// Forgets what has expired.
    pub(crate) async fn sweep(&self) -> Result<(), StoreError> {
        self.guesses.forget_old();
        let now_unix_s = now_unix_s();
        for (rows, unix_s) in [
            ("links WHERE expires_unix_s", now_unix_s),
            ("challenges WHERE expires_unix_s", now_unix_s),
            ("bot_calls WHERE expires_unix_s", now_unix_s),
            ("residents WHERE expires_unix_s", now_unix_s),
            ("member_keys WHERE used_unix_s", now_unix_s.saturating_sub(limits::KEEP_UNUSED_KEY_S)),
        ] {
            // Looked for first, so that an idle server writes nothing.
            if self.exists(sql!(format!("SELECT CAST(1 AS bigint) FROM {rows} < $1 LIMIT 1"), unix_s)).await?
            {
                self.change(vec![sql!(format!("DELETE FROM {rows} < $1"), unix_s)]).await?;
            }
        }
        Ok(())
    }

    /// A node of the first release knows nothing of keys, bans or later rules, and may take over any room.
    pub(crate) fn check_no_earlier_node(&self, what: &str) -> Result<(), Refusal> {
        self.check_every_node_reads(2, what)
    }

    /// A node from before tournaments would let anyone into a booked room, and lose its result.
    pub(crate) fn check_every_node_books(&self, what: &str) -> Result<(), Refusal> {
        self.check_every_node_reads(3, what)
    }

    fn check_every_node_reads(&self, format: i64, what: &str) -> Result<(), Refusal> {
        if self.cluster.as_ref().is_some_and(|cluster| cluster.earliest_format() < format) {
            let message = format!("{what} must wait until every node of this cluster has been upgraded");
            return Err(Refusal::new(Code::UPGRADING, message));
        }
        Ok(())
    }

    pub(crate) async fn rows<T: DeserializeOwned>(&self, statement: Statement) -> Result<Vec<T>, StoreError> {
        self.tables
            .select(statement)
            .await?
            .into_iter()
            .map(|row| T::deserialize(row).map_err(StoreError::unreadable))
            .collect()
    }

    pub(crate) async fn row<T: DeserializeOwned>(
        &self,
        statement: Statement,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.rows(statement).await?.pop())
    }

    async fn exists(&self, statement: Statement) -> Result<bool, StoreError> {
        Ok(!self.tables.select(statement).await?.is_empty())
    }

    /// False if a required statement changed nothing, and so none did.
    pub(crate) async fn change(&self, statements: Vec<Statement>) -> Result<bool, StoreError> {
        Ok(self.tables.transact(statements).await?.is_none())
    }

    async fn counter(&self, name: &str) -> Result<u64, StoreError> {
        let value = self.row(sql!("SELECT value FROM counters WHERE name = $1", name)).await?;
        value.map(|(value,)| value).ok_or_else(|| StoreError(format!("the counter of {name} is missing")))
    }
}

/// It locks the counter until the commit, so transactions that begin with the same one take turns.
fn count_up(name: &str) -> Statement {
    sql!("UPDATE counters SET value = value + 1 WHERE name = $1", name)
}
