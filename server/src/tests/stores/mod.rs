//! What every store must do. To hold another store to it, add a line to `suite!` below.

mod contract;
mod postgres;
mod sqlite;

use std::path::Path;

use tempfile::TempDir;

use crate::store::{self, Stores};

fn open(path: &Path) -> Stores {
    store::open_local(Some(path)).unwrap()
}

/// Each `$open` gives a new empty store, and whatever must live as long.
macro_rules! suite {
    ($($store:ident: $open:expr,)*) => {$(
        mod $store {
            use super::*;

            suite!(@tests $open;
                appends_follow_on_without_gaps
                of_racing_appends_one_wins
                a_token_belongs_to_one_room
                a_new_room_gets_all_its_tokens_or_none
                a_snapshot_bounds_loading_and_prunes
                rooms_are_filtered_and_paged
                a_record_outlives_its_room
                matches_are_paged_newest_first
                a_sweep_takes_only_what_has_expired
            );
        }
    )*};
    (@tests $open:expr; $($test:ident)*) => {$(
        #[tokio::test]
        async fn $test() {
            let (_kept, store) = $open;
            contract::$test(&store).await;
        }
    )*};
}

suite! {
    in_memory: ((), open(Path::new(":memory:"))),
    in_sqlite: new_file(),
    in_postgres: postgres::new_database().await,
}

fn new_file() -> (TempDir, Stores) {
    let folder = TempDir::new().unwrap();
    let store = open(&folder.path().join("carom.db"));
    (folder, store)
}
