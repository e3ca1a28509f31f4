//! What `carom bots --json` and `carom bot --json` print, for the tests that read it.

use carom_tests::{Finished, TestServer};
use serde_json::Value;

#[derive(Debug)]
pub(crate) struct Transcript {
    pub(crate) shots: Vec<Value>,
    pub(crate) end: Value,
}

impl Transcript {
    /// Of one match that ended well.
    pub(crate) fn of(finished: Finished) -> Self {
        let mut shots = finished.succeeded().json_lines();
        let end = shots.pop().expect("there is a last line");
        assert_eq!((&end["type"], &end["mismatches"]), (&"end".into(), &0.into()), "{end}");
        assert!(shots.iter().all(|shot| shot["type"] == "shot"), "{shots:?}");
        assert_eq!(end["shots"], shots.len());
        assert_eq!(end["scores"], shots.last().expect("there was a shot")["scores"]);
        Self { shots, end }
    }

    pub(crate) async fn of_bots(server: &TestServer, flags: &str) -> Self {
        Self::of(server.carom(&format!("bots --json {flags}")).run().await)
    }
}
