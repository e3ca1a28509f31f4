//! What only a file can get wrong.

use std::fs;
use std::path::Path;

use rusqlite::Connection;
use tempfile::TempDir;

use super::contract::{self, append, code, codes, events};
use super::{new_file, open};
use crate::store::{self, AppendError, RoomFilter};

fn assert_refused(path: &Path, cause: &str) {
    let message = format!("{:#}", store::open_local(Some(path)).unwrap_err());
    assert!(message.contains(cause) && message.contains(path.to_str().unwrap()), "{message}");
}

#[tokio::test]
async fn a_second_server_is_refused_and_the_next_finds_everything() {
    let (folder, first) = new_file();
    let path = folder.path().join("carom.db");
    assert_refused(&path, "another carom-server is using it");
    first.rooms.append(append(1, 1..=3)).await.unwrap();
    drop(first);

    let next = open(&path);
    assert_eq!(next.rooms.load(code(1)).await.unwrap().unwrap().events, events(1..=3));
    assert_eq!(codes(&next, RoomFilter::Listed, None).await, [], "nobody has it loaded");
    next.sweep(u32::MAX.into(), 0).await.unwrap();
    assert_eq!(codes(&next, RoomFilter::All, None).await, []);
}

#[test]
fn a_later_format_is_refused() {
    let (folder, _) = new_file();
    let path = folder.path().join("carom.db");
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    assert_refused(&path, "format 999, from a later version");
}

#[test]
fn another_programs_file_is_refused_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let [database, text] = ["notes.db", "notes.txt"].map(|name| folder.path().join(name));
    Connection::open(&database).unwrap().execute_batch("CREATE TABLE notes (text)").unwrap();
    fs::write(&text, "Tuesday: league night").unwrap();
    for (path, cause) in [(database, "another program's"), (text, "not a database")] {
        let before = fs::read(&path).unwrap();
        assert_refused(&path, cause);
        assert_eq!(fs::read(&path).unwrap(), before);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[tokio::test]
async fn another_programs_lock_fails_an_append_cleanly() {
    let (folder, store) = new_file();
    let other = Connection::open(folder.path().join("carom.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(matches!(store.rooms.append(append(1, 1..=1)).await, Err(AppendError::Failed(_))));
    drop(other);
    store.rooms.append(append(1, 1..=1)).await.unwrap();
}

#[tokio::test]
async fn a_result_is_written_with_its_events_or_not_at_all() {
    let (_folder, store) = new_file();
    contract::a_result_that_cannot_be_written_takes_its_events_with_it(&store).await;
}
