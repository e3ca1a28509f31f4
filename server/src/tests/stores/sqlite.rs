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

/// With a room in it, and a backup from before the room's last event.
#[cfg(unix)]
async fn backed_up_file() -> (TempDir, store::Stores) {
    let (folder, store) = new_file();
    store.rooms.append(append(1, 1..=1)).await.unwrap();
    shell(&folder, r#"sqlite3 carom.db "VACUUM INTO 'backup.db'""#);
    store.rooms.append(append(1, 2..=2)).await.unwrap();
    (folder, store)
}

/// In another process, as an operator would. Closing one of the files in this one would drop SQLite's locks.
#[cfg(unix)]
fn shell(folder: &TempDir, script: &str) {
    let output = std::process::Command::new("sh").args(["-ec", script]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_is_written_once_a_file_is_deleted_replaced_or_overwritten() {
    for (script, cause) in [
        ("rm carom.db", "carom.db was deleted"),
        ("rm carom.db-wal", "carom.db-wal was deleted"),
        ("rm carom.db-shm", "carom.db-shm was deleted"),
        ("rm carom.db*", "carom.db was deleted"),
        ("mv backup.db carom.db", "carom.db was replaced"),
        ("cp carom.db-wal copy; mv copy carom.db-wal", "carom.db-wal was replaced"),
        ("cp backup.db carom.db", "carom.db was overwritten"),
        (": >carom.db", "carom.db was overwritten"),
        (": >carom.db-wal", "carom.db-wal was overwritten"),
        ("head -c 5000 carom.db-wal >copy; cp copy carom.db-wal", "carom.db-wal was overwritten"),
    ] {
        let (folder, store) = backed_up_file().await;
        shell(&folder, script);
        let refused = store.rooms.append(append(1, 3..=3)).await;
        assert!(
            matches!(&refused, Err(AppendError::Failed(error)) if error.0.contains(cause)),
            "{script}: {refused:?}"
        );
        assert!(store.probe().await.unwrap_err().0.contains(cause), "{script}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_commits_own_checkpoint_excuses_no_later_overwriting() {
    let (folder, store) = backed_up_file().await;
    let long = store::Append { events: vec![vec![0; 20 << 20].into()], ..append(2, 1..=1) };
    store.rooms.append(long).await.unwrap();
    assert!(folder.path().join("carom.db").metadata().unwrap().len() > 20 << 20, "it has made one");
    shell(&folder, "cp backup.db carom.db");
    assert!(store.probe().await.unwrap_err().0.contains("carom.db was overwritten"));
}

#[cfg(unix)]
#[tokio::test]
async fn what_a_deleted_log_held_is_saved_at_once() {
    let (folder, store) = backed_up_file().await;
    shell(&folder, "rm carom.db-wal");
    store.probe().await.unwrap_err();
    shell(&folder, "cp carom.db as-a-crash-leaves-it.db");
    let next = open(&folder.path().join("as-a-crash-leaves-it.db"));
    assert_eq!(next.rooms.events_after(code(1), 0).await.unwrap(), events(1..=2));
}

#[cfg(unix)]
#[tokio::test]
async fn other_sqlite_programs_and_the_stores_own_checkpoints_raise_no_alarm() {
    let (folder, store) = backed_up_file().await;
    let scripts = [
        "touch carom.db carom.db-wal",
        "sqlite3 carom.db '.backup copy.db'",
        "sqlite3 carom.db 'PRAGMA wal_checkpoint(PASSIVE)'",
        "sqlite3 carom.db 'CREATE TABLE notes (text)' 'PRAGMA wal_checkpoint(TRUNCATE)'",
        "sqlite3 carom.db VACUUM 'PRAGMA wal_checkpoint(RESTART)' 'DROP TABLE notes'",
    ];
    for (script, seq) in scripts.into_iter().zip(3..) {
        shell(&folder, script);
        store.probe().await.expect(script);
        store.rooms.append(append(1, seq..=seq)).await.expect(script);
    }
    // SQLite makes a checkpoint after every 16 MB.
    for seq in 1..=20 {
        let long = store::Append { events: vec![vec![0; 2 << 20].into()], ..append(2, seq..=seq) };
        store.rooms.append(long).await.unwrap();
        store.probe().await.unwrap();
    }
    assert!(folder.path().join("carom.db").metadata().unwrap().len() > 24 << 20, "two have been made");
}

#[tokio::test]
async fn a_read_that_fails_on_one_row_fails_the_probe_until_it_works() {
    let (folder, store) = new_file();
    store.rooms.append(append(1, 1..=1)).await.unwrap();
    let other = Connection::open(folder.path().join("carom.db")).unwrap();
    other.execute_batch("UPDATE rooms SET summary = '!' || summary").unwrap();
    let cause = store.directory.rooms(RoomFilter::All, None).await.unwrap_err().0;
    for _ in 0..2 {
        assert_eq!(store.probe().await.unwrap_err().0, cause);
    }
    other.execute_batch("UPDATE rooms SET summary = substr(summary, 2)").unwrap();
    store.probe().await.unwrap();
}
