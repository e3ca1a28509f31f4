//! Copying a SQLite database into PostgreSQL.

use std::path::Path;

use anyhow::{Context, ensure};
use rusqlite::types::ValueRef;
use sqlx::{Connection, PgConnection, query, query_scalar};

use super::contact::connect_and_migrate;
use super::settings::Settings;
use crate::store::sqlite::open_file;

const CHUNK_BYTES: usize = 1 << 20;

/// Each table, and what fills its columns in order.
const TABLES: [(&str, &str); 7] = [
    ("rooms", "SELECT code, NULL, 1, (SELECT max(seq) FROM events WHERE room = code) FROM rooms"),
    (
        "listings",
        "SELECT code, kind, summary, listed, listed_when_idle, queue, keep_s, expires_unix_s FROM rooms",
    ),
    ("events", "SELECT room, seq, body FROM events"),
    ("snapshots", "SELECT room, seq, state FROM snapshots"),
    ("tokens", "SELECT hash, room, player FROM tokens"),
    ("matches", "SELECT number, record, public, ended_unix_s, summary FROM matches"),
    ("match_events", "SELECT match_number, seq, body FROM match_events"),
];

/// These have the same columns in both.
const CLUB_TABLES: [&str; 21] = [
    "member_seats",
    "counters",
    "members",
    "member_keys",
    "links",
    "challenges",
    "fixed_handicaps",
    "acts",
    "uncounted",
    "played",
    "member_matches",
    "standings",
    "rivals",
    "club_shots",
    "tournament_log",
    "tournaments",
    "booked_results",
    "residents",
    "bot_calls",
    "ladder_matches",
    "ladder_standings",
];

/// All of it or none. Gives the numbers of rooms and matches.
pub(crate) async fn import(file: &Path, url: &str) -> anyhow::Result<(i64, i64)> {
    ensure!(file.is_file(), "there is no file {}", file.display());
    let source = open_file(file).with_context(|| format!("cannot use the database {}", file.display()))?;
    let mut target = connect_and_migrate(&Settings::read(url)?).await.context("cannot use PostgreSQL")?;
    let mut target = target.begin().await?;
    query("LOCK rooms, matches, counters, members IN EXCLUSIVE MODE").execute(&mut *target).await?;
    ensure!(
        counts(&mut target).await? == (0, 0),
        "the PostgreSQL database already holds rooms or matches; import into an empty one"
    );
    let has_club: bool =
        query_scalar("SELECT EXISTS (SELECT FROM counters WHERE name = 'members' AND value > 0)")
            .fetch_one(&mut *target)
            .await?;
    ensure!(!has_club, "the PostgreSQL database already has members; import into an empty one");
    query("DELETE FROM counters").execute(&mut *target).await?;
    query("DELETE FROM links").execute(&mut *target).await?;
    let of_club = CLUB_TABLES.map(|table| (table, format!("SELECT * FROM {table}")));
    for (table, select) in TABLES.map(|(table, select)| (table, select.to_owned())).into_iter().chain(of_club)
    {
        copy(&source.writer, &select, &mut target, table)
            .await
            .with_context(|| format!("cannot copy the {table}"))?;
    }
    let renumber = "SELECT setval(pg_get_serial_sequence('matches', 'number'), max(number)) FROM matches";
    query(renumber).execute(&mut *target).await?;
    let copied = counts(&mut target).await?;
    target.commit().await?;
    Ok(copied)
}

async fn counts(target: &mut PgConnection) -> sqlx::Result<(i64, i64)> {
    query_scalar("SELECT ((SELECT count(*) FROM rooms), (SELECT count(*) FROM matches))")
        .fetch_one(target)
        .await
}

async fn copy(
    source: &rusqlite::Connection,
    select: &str,
    target: &mut PgConnection,
    table: &str,
) -> anyhow::Result<()> {
    let mut statement = source.prepare(select)?;
    let columns = statement.column_count();
    let mut copying = target.copy_in_raw(&format!("COPY {table} FROM STDIN (FORMAT csv)")).await?;
    let (mut rows, mut chunk) = (statement.query([])?, String::new());
    while let Some(row) = rows.next()? {
        let fields: anyhow::Result<Vec<String>> =
            (0..columns).map(|column| field(row.get_ref(column)?)).collect();
        chunk += &(fields?.join(",") + "\n");
        if chunk.len() >= CHUNK_BYTES {
            copying.send(std::mem::take(&mut chunk).as_bytes()).await?;
        }
    }
    copying.send(chunk.as_bytes()).await?;
    Ok(copying.finish().await.map(drop)?)
}

/// In COPY's CSV, only an unquoted empty field is null.
fn field(value: ValueRef<'_>) -> anyhow::Result<String> {
    Ok(match value {
        ValueRef::Null => String::new(),
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Real(number) => number.to_string(),
        ValueRef::Blob(bytes) => format!("\\x{}", hex::encode(bytes)),
        text => format!("\"{}\"", text.as_str()?.replace('"', "\"\"")),
    })
}
