//! What every store must do. To hold another store to it, add a line to `suite!` below.

mod club;
mod contract;
mod postgres;
mod sharing;
mod sqlite;

use std::path::Path;

use bytes::Bytes;
use carom_shared::protocol::MatchSummary;
use carom_shared::room::RecordId;
use tempfile::TempDir;

use crate::store::{self, MatchStore, StoreError, StoredMatch, Stores};

impl dyn MatchStore {
    /// A whole record at once, which the server itself never holds.
    pub(super) async fn record(
        &self,
        id: RecordId,
    ) -> Result<Option<(MatchSummary, Vec<Bytes>)>, StoreError> {
        let Some(StoredMatch { number, summary, seqs }) = self.find_match(id).await? else { return Ok(None) };
        let mut events = Vec::new();
        while let Some(seq) = seqs.clone().nth(events.len()) {
            let part = self.match_events(number, seq, usize::MAX).await?;
            assert!(!part.is_empty(), "the record stops at {seq}");
            events.extend(part);
        }
        Ok(Some((summary, events)))
    }
}

fn open(path: &Path) -> Stores {
    store::open_local(Some(path)).unwrap()
}

/// Each `$open` gives a new empty store, and whatever must live as long.
macro_rules! suite {
    ($($store:ident: $open:expr,)*) => {$(
        mod $store {
            use super::*;

            suite!(@tests $open; contract:
                appends_follow_on_without_gaps
                of_racing_appends_one_wins
                a_token_belongs_to_one_room
                a_token_moves_only_while_it_holds_no_seat
                a_new_room_gets_all_its_tokens_or_none
                a_snapshot_bounds_loading_and_prunes
                rooms_are_filtered_and_paged
                a_record_outlives_its_room
                a_record_is_read_in_parts_of_a_bounded_size
                a_sound_store_passes_its_probe
                matches_are_paged_newest_first
                a_sweep_takes_only_what_has_expired
            );
            suite!(@tests $open; club:
                a_transaction_changes_all_or_nothing
                of_transactions_that_need_the_same_value_one_wins
                values_come_back_as_they_were_given
                a_members_rooms_follow_their_seats
                a_members_result_is_stored_with_its_ending_and_outlives_its_record
            );
        }
    )*};
    (@tests $open:expr; $cases:ident: $($test:ident)*) => {$(
        #[tokio::test]
        async fn $test() {
            let (_kept, store) = $open;
            $cases::$test(&store).await;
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
