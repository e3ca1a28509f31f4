//! Appends, fenced by epoch, number and lease. Those that hold only events share a statement.

use sqlx::{query, query_scalar};
use tokio::sync::{mpsc, oneshot};

use super::database::Database;
use super::{json, signed};
use crate::pace;
use crate::store::{Append, AppendError, StoreError};

const QUEUE_APPENDS: usize = 4096;
const BATCH_APPENDS: usize = 512;

const APPEND_MANY: &str = "
    WITH fenced AS (
        UPDATE rooms SET seq = a.last_seq
        FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[]) WITH ORDINALITY a (room, epoch, first_seq, last_seq, place)
        WHERE code = a.room AND rooms.epoch = a.epoch AND seq = a.first_seq - 1 AND owner IN (SELECT id FROM live_nodes)
        RETURNING code, place
    ), stored AS (
        INSERT INTO events
        SELECT code, seq, body FROM unnest($5::bigint[], $6::bigint[], $7::bytea[]) e (place, seq, body) JOIN fenced USING (place)
    )
    SELECT place FROM fenced";

#[derive(Debug)]
pub(super) struct Fenced {
    pub(super) append: Append,
    pub(super) node: i64,
    pub(super) epoch: i64,
}

type Reply = oneshot::Sender<Result<(), AppendError>>;

#[derive(Debug)]
pub(super) struct Appender {
    database: Database,
    queue: mpsc::Sender<(Fenced, Reply)>,
}

impl Appender {
    /// Batches have a connection of their own, so that shots go on while many rooms load.
    pub(super) fn spawn(database: Database, for_batches: Database) -> Self {
        let (queue, waiting) = mpsc::channel(QUEUE_APPENDS);
        database.thread.spawn(run(for_batches, waiting));
        Self { database, queue }
    }

    pub(super) async fn append(&self, fenced: Fenced) -> Result<(), AppendError> {
        let Append { listing, snapshot, token, left, finished, .. } = &fenced.append;
        if listing.is_some()
            || snapshot.is_some()
            || token.is_some()
            || !left.is_empty()
            || finished.is_some()
        {
            return append_one(&self.database, fenced).await;
        }
        let (reply, stored) = oneshot::channel();
        let stopped = || "the database's writer has stopped".to_owned();
        self.queue.send((fenced, reply)).await.map_err(|_| StoreError(stopped()))?;
        stored.await.map_err(|_| AppendError::InDoubt(stopped()))?
    }
}

async fn run(database: Database, mut waiting: mpsc::Receiver<(Fenced, Reply)>) {
    let mut batch = Vec::new();
    while waiting.recv_many(&mut batch, BATCH_APPENDS).await > 0 {
        let gathering = pace::gathering(batch.len());
        if !gathering.is_zero() {
            tokio::time::sleep(gathering).await;
        }
        batch.extend(std::iter::from_fn(|| waiting.try_recv().ok()).take(BATCH_APPENDS - batch.len()));
        let (appends, replies): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
        let passed = append_many(&database, &appends).await;
        for (reply, place) in replies.into_iter().zip(1..) {
            let passed = passed.as_ref().map_err(Clone::clone);
            reply
                .send(passed.and_then(|passed| {
                    passed.contains(&place).then_some(()).ok_or_else(AppendError::conflict)
                }))
                .ok();
        }
        pace::wake_for_answers();
        metrics::counter!("carom_store_commits_total").increment(1);
    }
}

/// Gives the places, from 1, of those that passed the fence.
async fn append_many(database: &Database, appends: &[Fenced]) -> Result<Vec<i64>, AppendError> {
    let head = |Fenced { append, epoch, .. }: &Fenced| {
        let first_seq = signed(append.first_seq);
        (append.room.to_string(), *epoch, first_seq, first_seq + append.events.len() as i64 - 1)
    };
    let (rooms, epochs, first_seqs, last_seqs): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        appends.iter().map(head).collect();
    let events = appends.iter().zip(1_i64..).flat_map(|(Fenced { append, .. }, place)| {
        append
            .events
            .iter()
            .zip(signed(append.first_seq)..)
            .map(move |(body, seq)| (place, seq, body.to_vec()))
    });
    let (places, seqs, bodies): (Vec<_>, Vec<_>, Vec<_>) = events.collect();
    let heads = query_scalar(APPEND_MANY).bind(rooms).bind(epochs).bind(first_seqs).bind(last_seqs);
    let statement = heads.bind(places).bind(seqs).bind(bodies);
    database.write(|connection| Box::pin(statement.fetch_all(connection))).await
}

async fn append_one(database: &Database, Fenced { append, node, epoch }: Fenced) -> Result<(), AppendError> {
    let Append { room, first_seq, events, listing, snapshot, token, left, finished } = append;
    let (listing, finished, snapshot) = (listing.as_deref(), finished.as_deref(), snapshot.as_ref());
    let statement = query("SELECT append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21)")
        .bind(room.to_string())
        .bind(node)
        .bind(epoch)
        .bind(signed(first_seq))
        .bind(events.iter().map(|body| body.to_vec()).collect::<Vec<_>>())
        .bind(left.into_iter().map(i64::from).collect::<Vec<_>>())
        .bind(token.map(|token| token.hash.0))
        .bind(token.and_then(|token| token.player).map(i64::from))
        .bind(listing.map(|listing| listing.summary.charter.kind.clone()))
        .bind(listing.map(|listing| json(&listing.summary)))
        .bind(listing.map(|listing| listing.listed))
        .bind(listing.map(|listing| listing.listed_when_idle))
        .bind(listing.and_then(|listing| listing.queue.clone()))
        .bind(listing.map(|listing| signed(listing.keep_s)))
        .bind(finished.map(|finished| finished.summary.record.to_string()))
        .bind(finished.map(|finished| finished.public))
        .bind(finished.map(|finished| signed(finished.summary.ended_unix_s)))
        .bind(finished.map(|finished| json(&finished.summary)))
        .bind(finished.map(|finished| signed(finished.first_seq)))
        .bind(snapshot.map(|snapshot| snapshot.state.to_vec()))
        .bind(snapshot.map(|snapshot| signed(snapshot.keep_from_seq)));
    database.write(|connection| Box::pin(statement.execute(connection))).await.map(drop)
}
