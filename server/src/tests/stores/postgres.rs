//! What only a shared store must do: ownership and its fence.

use std::path::Path;
use std::sync::Arc;

use carom_tests::Postgres;

use super::contract::{append, code, codes, events};
use crate::store::{self, Advertised, Append, AppendError, RoomFilter, Snapshot, Store, now_unix_s};

async fn join(postgres: &Postgres) -> anyhow::Result<Arc<dyn Store>> {
    store::open(Some(Path::new(&postgres.url())), Advertised::Listening("0.0.0.0:7".parse()?)).await
}

/// With its lease kept, as a server would.
async fn node(postgres: &Postgres) -> Arc<dyn Store> {
    let store = join(postgres).await.unwrap();
    let kept = store.clone();
    tokio::spawn(async move { kept.cluster().unwrap().keep_lease(async || {}).await });
    store
}

pub(super) async fn new_database() -> (Postgres, Arc<dyn Store>) {
    let postgres = Postgres::start().await;
    let store = node(&postgres).await;
    (postgres, store)
}

#[tokio::test]
async fn nodes_that_start_together_migrate_once_and_a_later_format_is_refused() {
    let postgres = Postgres::start().await;
    let (a, b, c) = tokio::join!(join(&postgres), join(&postgres), join(&postgres));
    assert!(a.is_ok() && b.is_ok() && c.is_ok(), "{a:?} {b:?} {c:?}");
    assert_eq!(postgres.sql("SELECT version FROM carom_formats").await, "1");
    postgres.sql("INSERT INTO carom_formats SELECT 2, description, installed_on, success, checksum, 0 FROM carom_formats").await;
    assert!(format!("{:#}", join(&postgres).await.unwrap_err()).contains("format 2, from a later version"));
}

#[tokio::test]
async fn a_room_has_one_owner_and_the_last_is_fenced_off() {
    let (postgres, old) = new_database().await;
    let rivals = [node(&postgres).await, node(&postgres).await];
    let [first, second] = [0, 1].map(|index| rivals[index].cluster().unwrap());
    old.append(append(1, 1..=1)).await.unwrap();
    assert!(!first.claim(code(1)).await.unwrap());
    assert_eq!(first.locate(code(1)).await.unwrap().unwrap().url, "http://127.0.0.1:7");

    // The old owner is not told, as if it were paused.
    postgres.sql("UPDATE nodes SET lease_until = now() WHERE id = 1").await;
    let is_refused = async |seq| {
        let snapshot = Some(Snapshot { state: "state".into(), keep_from_seq: 0 });
        let plain = old.append(append(1, seq..=seq)).await;
        plain.is_err() && old.append(Append { snapshot, ..append(1, seq..=seq) }).await.is_err()
    };
    assert!(is_refused(2).await, "even before anyone takes the room");
    let claims = tokio::join!(first.claim(code(1)), second.claim(code(1)));
    let won = [claims.0.unwrap(), claims.1.unwrap()];
    assert_ne!(won[0], won[1]);
    assert!(is_refused(2).await);
    let (winner, loser) = (&rivals[usize::from(won[1])], &rivals[usize::from(won[0])]);
    assert!(matches!(loser.append(append(1, 2..=2)).await, Err(AppendError::InDoubt(_))));
    winner.append(append(1, 2..=3)).await.unwrap();
    old.release(code(1)).await.unwrap();
    winner.append(append(1, 4..=4)).await.expect("a stale release frees nothing");
    assert_eq!(loser.events_after(code(1), 0).await.unwrap(), events(1..=4));
}

#[tokio::test]
async fn the_rooms_of_a_node_that_has_gone_are_swept_in_time() {
    let (postgres, store) = new_database().await;
    let leaver = join(&postgres).await.unwrap();
    leaver.append(append(1, 1..=1)).await.unwrap();
    leaver.cluster().unwrap().leave().await.unwrap();
    store.sweep(now_unix_s(), 0).await.unwrap();
    assert_eq!(codes(&*store, RoomFilter::Listed, None).await, []);
    assert_eq!(codes(&*store, RoomFilter::All, None).await, [code(1)]);
    store.sweep(2 * now_unix_s(), 0).await.unwrap();
    assert_eq!(codes(&*store, RoomFilter::All, None).await, []);
}
