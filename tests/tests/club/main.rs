//! Members, seen from outside: who may do what, and that their results count once. A module a topic.

/// Makes a test for each store from each of these functions, which takes what `--database` does.
macro_rules! on_each_store {
    ($($test:ident)*) => {$(
        mod $test {
            use carom_tests::Store;

            #[tokio::test]
            async fn in_memory() {
                super::$test(":memory:").await;
            }

            #[tokio::test]
            async fn in_sqlite() {
                let database = Store::Sqlite.create().await;
                super::$test(&database.location()).await;
            }

            #[tokio::test]
            async fn in_postgres() {
                let database = Store::Postgres.create().await;
                super::$test(&database.location()).await;
            }
        }
    )*};
}

mod access;
mod accounts;
mod cookie;
mod counting;
mod keys;
mod ladder;
mod outages;
mod reading;
mod residents;
mod results;
mod seats;
mod secrets;
mod tournaments;
mod upgrading;
