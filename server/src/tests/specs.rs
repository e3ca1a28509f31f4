//! Rooms that the server makes by itself, with no hello.

use carom_shared::protocol::{Code, Guest};
use carom_shared::room::{Access, AiSeat, Level, Phase, Seating};
use serde_json::json;

use super::rig::{Rig, create, join, resume, token, with};
use crate::room::{Reservation, RoomSpec};
use crate::store::RoomFilter;

/// Each is a token's number and its seat.
fn two_against_two(reserved: &[(u32, u8)]) -> RoomSpec {
    let reservation = |&(who, seat): &(u32, u8)| {
        let mut guest = Guest::new(format!("P{who}").parse().unwrap());
        (guest.seat, guest.ready, guest.setup) = (Some(seat), true, Some(json!({"target": 5 + who})));
        Reservation::new(&token(who), Some(guest))
    };
    RoomSpec {
        kind: "carom".to_owned(),
        seating: Seating::TwoVsTwo,
        access: Access::Public,
        rules: Some(json!({"game": "three-cushion"})),
        ai: vec![AiSeat::new(1, Level::Easy, None)],
        reservations: reserved.iter().map(reservation).collect(),
        booking: None,
        rated: false,
        maker: None,
    }
}

#[tokio::test(start_paused = true)]
async fn reserved_seats_outlast_a_crash_and_the_match_starts_when_their_holders_come() {
    let rig = Rig::new();
    let room = rig
        .node()
        .registry
        .open(two_against_two(&[(0, 3), (1, 0), (2, 2)]), None)
        .unwrap()
        .stored()
        .await
        .unwrap();
    rig.crash();
    assert_eq!(rig.try_enter(join(room, 9)).await.unwrap_err(), Code::ROOM_FULL);
    let mut first = rig.enter(resume(room, 0)).await;
    let second = rig.enter(resume(room, 1)).await;
    assert_eq!([&first, &second].map(|client| client.me().unwrap().seat), [3, 0]);
    assert_eq!(first.sync().await.phase, Phase::Waiting);
    rig.enter(resume(room, 2)).await;
    assert_eq!(first.sync().await.game().unwrap().targets, [6, 3, 7, 5]);
}

#[tokio::test(start_paused = true)]
async fn a_specification_that_cannot_be_met_makes_no_room() {
    let rig = Rig::new();
    rig.enter(create(7)).await;
    for (spec, code) in [
        (two_against_two(&[(0, 0), (1, 0)]), Code::SEAT_TAKEN),
        (two_against_two(&[(0, 1)]), Code::SEAT_TAKEN),
        (two_against_two(&[(0, 0), (7, 2)]), Code::TOKEN_IN_USE),
        (two_against_two(&[(60, 0)]), Code::OUT_OF_RANGE),
        (RoomSpec { kind: "chess".to_owned(), ..two_against_two(&[]) }, Code::WRONG_GAME),
    ] {
        assert_eq!(rig.node().registry.open(spec, None).unwrap().stored().await.unwrap_err().code, code);
    }
    assert_eq!(rig.disk.store.directory.rooms(RoomFilter::All, None).await.unwrap().len(), 1);
    assert_eq!(rig.node().registry.room_count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_name_that_the_server_does_not_know_is_refused_and_quoted() {
    let rig = Rig::new();
    for more in [
        json!({"seating": "odd"}),
        json!({"rules": {"game": "odd"}}),
        json!({"rules": {"table": "odd"}}),
        json!({"rules": {"cloth": "odd"}}),
        json!({"ai": [{"seat": 1, "level": "odd"}]}),
    ] {
        let hello = with(create(0), more);
        let refusal = rig.open(hello, Default::default()).await.unwrap_err();
        assert!(refusal.code == Code::MALFORMED && refusal.message.contains("`odd`"), "{refusal:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_with_other_physics_hears_that_before_its_rules_are_read() {
    let hello = with(create(0), json!({"physics": 999, "rules": {"cloth": "later"}}));
    assert_eq!(Rig::new().try_enter(hello).await.unwrap_err(), Code::PHYSICS_VERSION);
}
