//! The nodes' leases and the rooms' owners, in PostgreSQL.

use std::sync::Arc;

use async_trait::async_trait;
use carom_shared::room::RoomCode;
use sqlx::{AssertSqlSafe, Connection, query, query_as, query_scalar};
use tokio::sync::oneshot;

use super::database::Database;
use super::owners::{self, Claimed, Owner};
use super::questions::Questions;
use crate::store::membership::{Claim, LEASE, Roll, Roster};
use crate::store::{Peer, StoreError};

/// The latest format of the database that this node reads.
const FORMAT: i64 = 3;
const EARLIEST_FORMAT: &str = "(SELECT min(format) FROM nodes WHERE lease_until > statement_timestamp())";

#[derive(Debug)]
pub(super) struct PostgresRoster {
    database: Database,
    /// A connection of its own, so that no crowd of queries can cost the lease.
    for_lease: Database,
    owners: Arc<Questions<(String, i64), Owner>>,
    claims: Arc<Questions<(String, i64), Claimed>>,
}

impl PostgresRoster {
    pub(super) fn new(database: Database, for_lease: Database) -> Self {
        let (owners, claims) =
            (Questions::new(&database, owners::locate), Questions::new(&database, owners::claim));
        Self { database, for_lease, owners, claims }
    }
}

#[async_trait]
impl Roster for PostgresRoster {
    async fn register(&self, own: &Peer) -> Result<(i64, Roll), StoreError> {
        let sql = format!(
            "INSERT INTO nodes VALUES (DEFAULT, $1, $2, $3, now() + $4, {FORMAT}) RETURNING id, {EARLIEST_FORMAT}"
        );
        let statement = query_as(AssertSqlSafe(sql))
            .bind(own.url.clone())
            .bind(own.knock.0.clone())
            .bind(own.answer.0.clone())
            .bind(LEASE);
        let (node, earliest_format) =
            self.for_lease.ask(|connection| Box::pin(statement.fetch_one(connection))).await?;
        Ok((node, roll((vec![node], earliest_format))))
    }

    async fn renew(&self, node: i64) -> Result<Option<Roll>, StoreError> {
        let sql = format!(
            "UPDATE live_nodes SET lease_until = now() + $2 WHERE id = $1 RETURNING ARRAY(SELECT id FROM live_nodes ORDER BY id), {EARLIEST_FORMAT}"
        );
        let statement = query_as(AssertSqlSafe(sql)).bind(node).bind(LEASE);
        let renewed = self.for_lease.ask(|connection| Box::pin(statement.fetch_optional(connection)));
        Ok(renewed.await?.map(roll))
    }

    async fn remove(&self, node: i64) -> Result<(), StoreError> {
        let statement = query("DELETE FROM nodes WHERE id = $1").bind(node);
        self.for_lease.ask(|connection| Box::pin(statement.execute(connection))).await.map(drop)
    }

    async fn is_live(&self, node: i64) -> Result<bool, StoreError> {
        let statement = query_scalar("SELECT EXISTS (SELECT FROM live_nodes WHERE id = $1)").bind(node);
        self.database.ask(|connection| Box::pin(statement.fetch_one(connection))).await
    }

    async fn other_owner(&self, room: RoomCode, node: i64) -> Result<Option<(i64, Peer)>, StoreError> {
        let (owner,) = self.owners.ask((room.to_string(), node)).await?;
        Ok(owner.map(|(id, url, knock, answer)| (id, Peer::new(url, knock, answer))))
    }

    async fn claim(&self, room: RoomCode, node: i64) -> Result<Claim, StoreError> {
        Ok(match self.claims.ask((room.to_string(), node)).await? {
            (_, Some(epoch)) => Claim::Won { epoch },
            (true, None) => Claim::Lost,
            (false, None) => Claim::NoSuchRoom,
        })
    }

    async fn lock_queue(&self, queue: &str) -> Result<Box<dyn Send>, StoreError> {
        let lock = query("SELECT set_config('idle_in_transaction_session_timeout', '3s', true), pg_advisory_xact_lock(hashtext($1))").bind(queue.to_owned());
        let ((locked, has_locked), (guard, released)) = (oneshot::channel(), oneshot::channel::<()>());
        let holding = self.database.ask(|connection| {
            Box::pin(async move {
                let mut transaction = connection.begin().await?;
                lock.execute(&mut *transaction).await?;
                locked.send(()).ok();
                released.await.ok();
                transaction.commit().await
            })
        });
        tokio::select! {
            Ok(()) = has_locked => Ok(Box::new(guard)),
            held = holding => held.map(|()| Box::new(guard) as _),
        }
    }
}

/// There is no earliest format if no other node held a lease as this one took its own.
fn roll((live, earliest_format): (Vec<i64>, Option<i64>)) -> Roll {
    Roll { live, earliest_format: earliest_format.unwrap_or(FORMAT) }
}
