//! The same question about many rooms, asked in one statement. A node that takes another's rooms over has
//! thousands at once.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::QueryAs;
use sqlx::{FromRow, Postgres};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use super::database::Database;
use crate::store::StoreError;

/// Few enough for a statement to end in time even if every room is large.
const BATCH_QUESTIONS: usize = 64;
/// A batch waits no longer for the one before it, whose connection may have gone silent.
const TURN_TIME: Duration = Duration::from_millis(50);
/// After a batch of several, the next waits this long for more. A question that comes alone never waits.
const GATHERING_TIME: Duration = Duration::from_millis(5);

/// It must give one row for each question, in their order.
pub(super) type Statement<A> = QueryAs<'static, Postgres, A, PgArguments>;
type Waiting<Q, A> = (Q, oneshot::Sender<Result<A, StoreError>>);

#[derive(Debug)]
pub(super) struct Questions<Q, A> {
    database: Database,
    statement: fn(Vec<Q>) -> Statement<A>,
    /// A task is on its way for each batch of these.
    waiting: Mutex<Vec<Waiting<Q, A>>>,
    turn: Semaphore,
}

impl<Q: Send + 'static, A: for<'row> FromRow<'row, PgRow> + Send + Unpin + 'static> Questions<Q, A> {
    pub(super) fn new(database: &Database, statement: fn(Vec<Q>) -> Statement<A>) -> Arc<Self> {
        let (database, waiting) = (database.clone(), Mutex::default());
        Arc::new(Self { database, statement, waiting, turn: Semaphore::new(1) })
    }

    /// The statement begins after this call, so it sees all that was committed before.
    pub(super) async fn ask(self: &Arc<Self>, question: Q) -> Result<A, StoreError> {
        let (reply, answer) = oneshot::channel();
        let begins_batch = {
            let mut waiting = self.waiting.lock();
            waiting.push((question, reply));
            waiting.len() % BATCH_QUESTIONS == 1
        };
        if begins_batch {
            self.database.thread.spawn(self.clone().ask_batch());
        }
        answer.await.unwrap_or_else(|_| Err(StoreError("a statement gave no answer".to_owned())))
    }

    async fn ask_batch(self: Arc<Self>) {
        let _turn = timeout(TURN_TIME, self.turn.acquire()).await;
        let (questions, replies): (Vec<_>, Vec<_>) = {
            let mut waiting = self.waiting.lock();
            let count = waiting.len().min(BATCH_QUESTIONS);
            waiting.drain(..count).unzip()
        };
        let (statement, count) = ((self.statement)(questions), replies.len());
        match self.database.ask(|connection| Box::pin(statement.fetch_all(connection))).await {
            Ok(rows) => replies.into_iter().zip(rows).for_each(|(reply, row)| drop(reply.send(Ok(row)))),
            Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone())))),
        }
        if (2..BATCH_QUESTIONS).contains(&count) {
            sleep(GATHERING_TIME).await;
        }
    }
}
