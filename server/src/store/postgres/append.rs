//! Appends, fenced by epoch, number and lease. Those that hold only events and a listing share a statement.

use std::time::Duration;

use sqlx::{PgConnection, query, query_scalar};

use super::database::{Database, classify};
use super::rows::signed;
use crate::store::batch::{self, Batches, WriteQueue, Written};
use crate::store::{Append, AppendError, Listing, to_json};

/// Longer than SQLite's, since a commit costs the database far more.
const COMMIT_SPACING: Duration = Duration::from_millis(8);

/// `$more` is further parts of the `WITH`.
macro_rules! append_many {
    ($more:literal) => {
        concat!(
            "WITH fenced AS (
                UPDATE rooms SET seq = a.last_seq
                FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[]) WITH ORDINALITY a (room, epoch, first_seq, last_seq, place)
                WHERE code = a.room AND rooms.epoch = a.epoch AND seq = a.first_seq - 1 AND owner IN (SELECT id FROM live_nodes)
                RETURNING code, place
            ), stored AS (
                INSERT INTO events
                SELECT code, seq, body FROM unnest($5::bigint[], $6::bigint[], $7::bytea[]) e (place, seq, body) JOIN fenced USING (place)
            )",
            $more,
            " SELECT place FROM fenced"
        )
    };
}

/// A batch of shots does not pay for a part that it has no use for.
const APPEND_MANY: &str = append_many!("");
const APPEND_AND_RELIST_MANY: &str = append_many!(
    ", relisted AS (
        INSERT INTO listings
        SELECT code, kind, summary, listed, listed_when_idle, queue, keep_s
        FROM unnest($8::bigint[], $9::text[], $10::text[], $11::boolean[], $12::boolean[], $13::text[], $14::bigint[])
            l (place, kind, summary, listed, listed_when_idle, queue, keep_s) JOIN fenced USING (place)
        ON CONFLICT (room) DO UPDATE SET summary = excluded.summary, listed = excluded.listed,
            listed_when_idle = excluded.listed_when_idle, queue = excluded.queue, keep_s = excluded.keep_s, expires_unix_s = NULL
    )"
);

/// The function takes one token. A new room's further seats get theirs in the same statement. Counting what
/// is freed makes that happen before the function runs.
const APPEND_ONE: &str = "
    WITH freed AS (
        DELETE FROM tokens WHERE hash = ANY ($24::bytea[]) AND player IS NULL RETURNING hash
    ), appended AS MATERIALIZED (
        SELECT append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21)
        FROM (SELECT count(*) AS freed FROM freed) counted WHERE freed >= 0
    ), reserved AS (
        INSERT INTO tokens SELECT hash, $1, player FROM appended, unnest($22::bytea[], $23::bigint[]) t (hash, player)
    ), unseated AS (
        DELETE FROM member_seats USING appended WHERE $25::bigint[] IS NOT NULL AND room = $1 AND member <> ALL ($25)
    ), seated AS (
        INSERT INTO member_seats SELECT member, $1 FROM appended, unnest($25) member ON CONFLICT DO NOTHING
    ), kept AS (
        INSERT INTO uncounted SELECT $15, $26::bigint, $27::text FROM appended WHERE $27 IS NOT NULL
    )
    SELECT FROM appended";

#[derive(Debug)]
pub(super) struct Fenced {
    pub(super) append: Append,
    pub(super) node: i64,
    pub(super) epoch: i64,
}

#[derive(Debug)]
pub(super) struct Appender {
    database: Database,
    queue: WriteQueue<Fenced>,
}

impl Appender {
    /// Batches have a connection of their own, so that shots go on while many rooms load.
    pub(super) fn spawn(database: Database, for_batches: Database) -> Self {
        let (queue, batches) = batch::queue(COMMIT_SPACING);
        database.thread.spawn(run(for_batches, batches));
        Self { database, queue }
    }

    pub(super) async fn append(&self, fenced: Fenced) -> Result<(), AppendError> {
        let Append { first_seq, snapshot, tokens, left, members, result, .. } = &fenced.append;
        if *first_seq == 1
            || snapshot.is_some()
            || !tokens.is_empty()
            || !left.is_empty()
            || members.is_some()
            || result.is_some()
        {
            return append_one(&self.database, fenced).await;
        }
        self.queue.write(fenced).await.map(drop)
    }
}

async fn run(database: Database, mut batches: Batches<Fenced>) {
    while let Some((appends, replies)) = batches.next().await {
        replies.send(database.write(|connection| Box::pin(append_batch(connection, appends))).await);
    }
}

/// If one room's rows break a constraint, each append is tried alone, so that only that room hears of it.
async fn append_batch(connection: &mut PgConnection, appends: Vec<Fenced>) -> sqlx::Result<Vec<Written>> {
    match append_many(connection, &appends).await {
        Err(sqlx::Error::Database(error)) if error.constraint().is_some() => {}
        results => return results,
    }
    let mut results = Vec::new();
    for alone in appends.chunks(1) {
        results
            .extend(append_many(connection, alone).await.unwrap_or_else(|error| vec![Err(classify(error))]));
    }
    Ok(results)
}

async fn append_many(connection: &mut PgConnection, appends: &[Fenced]) -> sqlx::Result<Vec<Written>> {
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
    let listings = appends
        .iter()
        .zip(1_i64..)
        .filter_map(|(Fenced { append, .. }, place)| Some((place, append.listing.as_deref()?)));
    let (relisted, listings): (Vec<_>, Vec<_>) = listings.unzip();
    let sql = if listings.is_empty() { APPEND_MANY } else { APPEND_AND_RELIST_MANY };
    let heads = query_scalar(sql).bind(rooms).bind(epochs).bind(first_seqs).bind(last_seqs);
    let mut statement = heads.bind(places).bind(seqs).bind(bodies);
    if !listings.is_empty() {
        statement = statement
            .bind(relisted)
            .bind(column(&listings, |listing| listing.summary.charter.kind.clone()))
            .bind(column(&listings, |listing| to_json(&listing.summary)))
            .bind(column(&listings, |listing| listing.listed))
            .bind(column(&listings, |listing| listing.listed_when_idle))
            .bind(column(&listings, |listing| listing.queue.clone()))
            .bind(column(&listings, |listing| signed(listing.keep_s)));
    }
    let passed: Vec<i64> = statement.fetch_all(connection).await?;
    let written = |(Fenced { append, .. }, place): (&Fenced, i64)| {
        passed.contains(&place).then_some(append.events.len()).ok_or_else(AppendError::conflict)
    };
    Ok(appends.iter().zip(1..).map(written).collect())
}

fn column<T>(listings: &[&Listing], cell: impl Fn(&Listing) -> T) -> Vec<T> {
    listings.iter().copied().map(cell).collect()
}

async fn append_one(database: &Database, Fenced { append, node, epoch }: Fenced) -> Result<(), AppendError> {
    let Append {
        room,
        first_seq,
        events,
        listing,
        snapshot,
        tokens,
        takes_free_tokens,
        left,
        members,
        result,
    } = append;
    let to_free: Vec<_> =
        tokens.iter().filter(|_| takes_free_tokens).map(|token| token.hash.0.to_vec()).collect();
    let (token, further) = (tokens.first(), tokens.iter().skip(1));
    let (hashes, players): (Vec<_>, Vec<_>) =
        further.map(|token| (token.hash.0.to_vec(), token.player.map(i64::from))).unzip();
    let (listing, result, snapshot) = (listing.as_deref(), result.as_deref(), snapshot.as_ref());
    let of_members = result.and_then(|result| result.of_members.as_ref());
    let statement = query(APPEND_ONE)
        .bind(room.to_string())
        .bind(node)
        .bind(epoch)
        .bind(signed(first_seq))
        .bind(events.iter().map(|body| body.to_vec()).collect::<Vec<_>>())
        .bind(left.into_iter().map(i64::from).collect::<Vec<_>>())
        .bind(token.map(|token| token.hash.0))
        .bind(token.and_then(|token| token.player).map(i64::from))
        .bind(listing.map(|listing| listing.summary.charter.kind.clone()))
        .bind(listing.map(|listing| to_json(&listing.summary)))
        .bind(listing.map(|listing| listing.listed))
        .bind(listing.map(|listing| listing.listed_when_idle))
        .bind(listing.and_then(|listing| listing.queue.clone()))
        .bind(listing.map(|listing| signed(listing.keep_s)))
        .bind(result.map(|result| result.summary.record.to_string()))
        .bind(result.map(|result| result.public))
        .bind(result.map(|result| signed(result.summary.ended_unix_s)))
        .bind(result.map(|result| to_json(&result.summary)))
        .bind(result.map(|result| signed(result.first_seq)))
        .bind(snapshot.map(|snapshot| snapshot.state.to_vec()))
        .bind(snapshot.map(|snapshot| signed(snapshot.keep_from_seq)))
        .bind(hashes)
        .bind(players)
        .bind(to_free)
        .bind(members.map(|members| members.into_iter().map(signed).collect::<Vec<_>>()))
        .bind(of_members.map(|it| signed(it.ended_unix_ms)))
        .bind(of_members.map(|it| it.result.clone()));
    database.write(|connection| Box::pin(statement.execute(connection))).await.map(drop)
}
