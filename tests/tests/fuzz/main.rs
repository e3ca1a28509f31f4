//! Damaged input is refused or handled, and never panics. `CAROM_TEST_FUZZ_CASES` makes a longer run.

mod corpus;
mod files;
mod harness;
mod messages;
mod mutate;
mod subject;

/// Makes a module for each game, with a test for each of the listed functions of `messages`.
macro_rules! for_each_game {
    ($($module:ident: $game:ty),+; $tests:tt) => {
        $(for_each_game!(@module $module, $game, $tests);)+
    };
    (@module $module:ident, $game:ty, [$($test:ident),+]) => {
        mod $module {
            $(#[test]
            fn $test() {
                crate::messages::$test::<$game>();
            })+
        }
    };
}

for_each_game! {
    billiards: carom_shared::carom::Match,
    building: carom_shared::building::Building,
    arena: carom_shared::arena::Fight;
    [hellos, lineups, client_messages, server_messages, snapshots, record_events, the_samples_hold_every_kind_of_event]
}
