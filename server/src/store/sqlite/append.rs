//! One room's append, as SQL.

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::writer::Written;
use crate::store::{Append, AppendError, Finished, Listing, Snapshot};

pub(super) fn append(database: &Connection, append: &Append) -> rusqlite::Result<Written> {
    let room = append.room.as_str();
    let last_seq: Option<u64> = database
        .prepare_cached("SELECT max(seq) FROM events WHERE room = ?")?
        .query_one([room], |row| row.get(0))?;
    if last_seq.unwrap_or(0) + 1 != append.first_seq {
        return Ok(Err(AppendError::conflict()));
    }
    if let Some(token) = append.token {
        let mut elsewhere = database.prepare_cached("SELECT 1 FROM tokens WHERE hash = ? AND room <> ?")?;
        if elsewhere.query_one(params![token.hash.0, room], |_| Ok(())).optional()?.is_some() {
            return Ok(Err(AppendError::TokenInUse));
        }
    }

    if let Some(listing) = &append.listing {
        list(database, room, listing)?;
    }
    let mut insert = database.prepare_cached("INSERT INTO events (room, seq, body) VALUES (?, ?, ?)")?;
    for (body, seq) in append.events.iter().zip(append.first_seq..) {
        insert.execute(params![room, seq, &body[..]])?;
    }
    for player in &append.left {
        database
            .prepare_cached("DELETE FROM tokens WHERE room = ? AND player = ?")?
            .execute(params![room, player])?;
    }
    if let Some(token) = append.token {
        let mut insert =
            database.prepare_cached("REPLACE INTO tokens (hash, room, player) VALUES (?, ?, ?)")?;
        insert.execute(params![token.hash.0, room, token.player])?;
    }
    if let Some(finished) = &append.finished {
        keep_match(database, room, finished)?;
    }
    if let Some(snapshot) = &append.snapshot {
        keep_snapshot(database, room, append.first_seq - 1, snapshot)?;
    }
    Ok(Ok(append.events.len()))
}

fn list(database: &Connection, room: &str, listing: &Listing) -> rusqlite::Result<usize> {
    let Listing { summary, listed, listed_when_idle, queue, keep_s } = listing;
    let sql = "INSERT INTO rooms (code, kind, summary, listed, listed_when_idle, queue, keep_s) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
               ON CONFLICT DO UPDATE SET summary = ?3, listed = ?4, listed_when_idle = ?5, queue = ?6, keep_s = ?7, expires_unix_s = NULL";
    database.prepare_cached(sql)?.execute(params![
        room,
        summary.charter.kind,
        json(summary)?,
        listed,
        listed_when_idle,
        queue,
        keep_s
    ])
}

fn keep_match(database: &Connection, room: &str, finished: &Finished) -> rusqlite::Result<usize> {
    let Finished { summary, first_seq, public } = finished;
    let sql = "INSERT INTO matches (record, public, ended_unix_s, summary) VALUES (?, ?, ?, ?)";
    let number = database.prepare_cached(sql)?.insert(params![
        summary.record.to_string(),
        public,
        summary.ended_unix_s,
        json(summary)?
    ])?;
    let sql = "INSERT INTO match_events (match_number, seq, body) SELECT ?, seq, body FROM events WHERE room = ? AND seq >= ?";
    database.prepare_cached(sql)?.execute(params![number, room, first_seq])
}

fn keep_snapshot(
    database: &Connection,
    room: &str,
    seq: u64,
    snapshot: &Snapshot,
) -> rusqlite::Result<usize> {
    database
        .prepare_cached("REPLACE INTO snapshots (room, seq, state) VALUES (?, ?, ?)")?
        .execute(params![room, seq, &snapshot.state[..]])?;
    database
        .prepare_cached("DELETE FROM events WHERE room = ? AND seq < ?")?
        .execute(params![room, snapshot.keep_from_seq])
}

fn json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}
