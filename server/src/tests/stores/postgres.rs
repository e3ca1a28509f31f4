//! What only a shared store must do: ownership and its fence.

use std::path::Path;

use carom_tests::Postgres;
use futures_util::future::join_all;

use super::contract::{self, append, code, codes, events};
use crate::clock::now_unix_s;
use crate::store::{self, Advertised, Append, AppendError, RoomFilter, Snapshot, Stores};

async fn join(postgres: &Postgres) -> anyhow::Result<Stores> {
    store::open(Some(Path::new(&postgres.url())), Advertised::Listening("0.0.0.0:7".parse()?)).await
}

/// With its lease kept, as a server would.
async fn node(postgres: &Postgres) -> Stores {
    let store = join(postgres).await.unwrap();
    let kept = store.clone();
    tokio::spawn(async move { kept.cluster.as_ref().unwrap().hold_lease().await });
    store
}

pub(super) async fn new_database() -> (Postgres, Stores) {
    let postgres = Postgres::start().await;
    let store = node(&postgres).await;
    (postgres, store)
}

#[tokio::test]
async fn nodes_that_start_together_migrate_once_and_a_later_format_is_refused() {
    let postgres = Postgres::start().await;
    let (a, b, c) = tokio::join!(join(&postgres), join(&postgres), join(&postgres));
    assert!(a.is_ok() && b.is_ok() && c.is_ok(), "{a:?} {b:?} {c:?}");
    assert_eq!(postgres.sql("SELECT version FROM carom_formats ORDER BY version").await, "1\n2\n3");
    postgres.sql("INSERT INTO carom_formats SELECT 999, description, installed_on, success, checksum, 0 FROM carom_formats LIMIT 1").await;
    assert!(format!("{:#}", join(&postgres).await.unwrap_err()).contains("format 999, from a later version"));
}

#[tokio::test]
async fn a_room_has_one_owner_and_the_last_is_fenced_off() {
    let (postgres, old) = new_database().await;
    let rivals = [node(&postgres).await, node(&postgres).await];
    let [first, second] = [0, 1].map(|index| rivals[index].cluster.as_ref().unwrap());
    old.rooms.append(append(1, 1..=1)).await.unwrap();
    assert!(!first.claim(code(1)).await.unwrap());
    assert_eq!(first.locate(code(1)).await.unwrap().unwrap().url, "http://127.0.0.1:7");

    // The old owner is not told, as if it were paused.
    postgres.sql("UPDATE nodes SET lease_until = now() WHERE id = 1").await;
    let is_refused = async |seq| {
        let snapshot = Some(Snapshot { state: "state".into(), keep_from_seq: 0 });
        let plain = old.rooms.append(append(1, seq..=seq)).await;
        plain.is_err() && old.rooms.append(Append { snapshot, ..append(1, seq..=seq) }).await.is_err()
    };
    assert!(is_refused(2).await, "even before anyone takes the room");
    let claims = tokio::join!(first.claim(code(1)), second.claim(code(1)));
    let won = [claims.0.unwrap(), claims.1.unwrap()];
    assert_ne!(won[0], won[1]);
    assert!(is_refused(2).await);
    let (winner, loser) = (&rivals[usize::from(won[1])], &rivals[usize::from(won[0])]);
    assert!(matches!(loser.rooms.append(append(1, 2..=2)).await, Err(AppendError::InDoubt(_))));
    winner.rooms.append(append(1, 2..=3)).await.unwrap();
    old.rooms.release(code(1)).await.unwrap();
    winner.rooms.append(append(1, 4..=4)).await.expect("a stale release frees nothing");
    assert_eq!(loser.rooms.events_after(code(1), 0).await.unwrap(), events(1..=4));
}

#[tokio::test]
async fn the_rooms_of_a_node_that_has_gone_are_swept_in_time() {
    let (postgres, store) = new_database().await;
    let leaver = join(&postgres).await.unwrap();
    leaver.rooms.append(append(1, 1..=1)).await.unwrap();
    leaver.cluster.as_ref().unwrap().leave().await.unwrap();
    store.sweep(now_unix_s(), 0).await.unwrap();
    assert_eq!(codes(&store, RoomFilter::Listed, None).await, []);
    assert_eq!(codes(&store, RoomFilter::All, None).await, [code(1)]);
    store.sweep(2 * now_unix_s(), 0).await.unwrap();
    assert_eq!(codes(&store, RoomFilter::All, None).await, []);
}

#[tokio::test]
async fn a_result_is_written_with_its_events_or_not_at_all() {
    let (_postgres, store) = new_database().await;
    contract::a_result_that_cannot_be_written_takes_its_events_with_it(&store).await;
}

#[tokio::test]
async fn one_bad_append_does_not_fail_its_batch() {
    let (postgres, store) = new_database().await;
    for room in 0..40 {
        store.rooms.append(append(room, 1..=1)).await.unwrap();
    }
    postgres.sql(&format!("INSERT INTO events VALUES ('{}', 2, '')", code(20))).await;
    let results = join_all((0..40).map(|room| store.rooms.append(append(room, 2..=2)))).await;
    for (result, room) in results.iter().zip(0..) {
        assert_eq!(matches!(result, Err(AppendError::Failed(_))), room == 20, "{room}: {result:?}");
    }
    assert_eq!(postgres.sql("SELECT count(*) FROM rooms WHERE seq = 2").await, "39");
}

#[tokio::test]
async fn many_rooms_are_taken_over_at_once_each_by_one_node_and_with_its_own_events() {
    const ROOMS: u32 = 150;
    let (postgres, old) = new_database().await;
    let last_seq = |room: u32| u64::from(room % 5) + 1;
    for room in 0..ROOMS {
        old.rooms.append(append(room, 1..=last_seq(room))).await.unwrap();
    }
    let rivals = [node(&postgres).await, node(&postgres).await];
    let [first, second] = [0, 1].map(|index| rivals[index].cluster.as_ref().unwrap());
    // Every second code is no room's.
    let owners = join_all((0..ROOMS).map(|room| first.locate(code(room + ROOMS * (room % 2))))).await;
    assert!(owners.into_iter().zip(0..).all(|(owner, room)| owner.unwrap().is_some() == (room % 2 == 0)));

    old.cluster.as_ref().unwrap().leave().await.unwrap();
    let (firsts, mut seconds) = tokio::join!(
        join_all((0..ROOMS).map(|room| first.claim(code(room)))),
        join_all((0..ROOMS).rev().map(|room| second.claim(code(room))))
    );
    let take_over = async |room: u32, winner: &Stores, loser: &Stores| {
        let seq = last_seq(room);
        assert_eq!(winner.rooms.load(code(room)).await.unwrap().unwrap().events, events(1..=seq));
        assert!(winner.rooms.load(code(ROOMS + room)).await.unwrap().is_none());
        assert_eq!(winner.rooms.events_after(code(room), 1).await.unwrap(), events(2..=seq));
        let reloaded = |listed| {
            let mut listing = append(room, 1..=1).listing;
            listing.iter_mut().for_each(|listing| listing.listed = listed);
            Append { listing, ..append(room, seq + 1..=seq + 1) }
        };
        assert!(loser.rooms.append(reloaded(true)).await.is_err());
        winner.rooms.append(reloaded(room < 10)).await.unwrap();
    };
    join_all(firsts.into_iter().zip(0..).map(|(is_firsts, room)| {
        let (is_firsts, is_seconds) = (is_firsts.unwrap(), seconds.pop().unwrap().unwrap());
        assert_ne!(is_firsts, is_seconds, "room {room}");
        take_over(room, &rivals[usize::from(is_seconds)], &rivals[usize::from(is_firsts)])
    }))
    .await;
    assert_eq!(codes(&old, RoomFilter::Listed, None).await, (0..10).map(code).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_node_in_doubt_is_known_to_have_gone_without_waiting_for_a_renewal() {
    let (postgres, owner) = new_database().await;
    owner.rooms.append(append(1, 1..=1)).await.unwrap();
    // It renews nothing, so it has no other way to learn.
    let other = join(&postgres).await.unwrap();
    let peer = other.cluster.as_ref().unwrap().locate(code(1)).await.unwrap().unwrap();
    peer.doubted.notify_one();
    owner.cluster.as_ref().unwrap().leave().await.unwrap();
    carom_tests::expect("the news", peer.gone.cancelled()).await;
}
