//! Starting and stopping the server.

use carom_tests::{Encoding, RawSeat, TestServer};
use serde_json::json;

#[tokio::test]
async fn it_is_healthy_once_it_has_printed_its_address() {
    assert_eq!(TestServer::start().await.get("/healthz", &[]).await.status, 200);
}

#[tokio::test]
async fn a_signal_sends_the_players_away_and_stops_it_cleanly() {
    for signal in ["INT", "TERM"] {
        let mut server = TestServer::start().await;
        let seats = RawSeat::pair(&server, Encoding::Json).await;
        server.signal(signal).await;
        for mut seat in seats {
            let closed = seat.socket.receive().await;
            assert_eq!(closed["code"], "restarting");
            assert!(closed["retry_after_ms"].is_u64());
            assert_eq!(seat.socket.close_code().await, Some(1012));
        }
        assert!(server.exit_status().await.success());
    }
}

#[tokio::test]
async fn one_address_has_a_cap_on_sockets_unless_it_is_lifted() {
    for (lift, answer) in [(&[][..], "closed"), (&["--no-address-limits"], "welcome")] {
        let server = TestServer::with_flags(&[&["--max-sockets-per-address", "2"], lift].concat()).await;
        let seats = RawSeat::pair(&server, Encoding::Json).await;
        let watch = json!({ "protocol": 1, "type": "watch", "room": seats[0].room() });
        let third = server.socket(Encoding::Json).await.ask(watch).await;
        assert_eq!(third["type"], answer);
        assert_eq!(third["code"] == "too-many-sockets", lift.is_empty());
    }
}
