//! A tournament's rooms: who may sit, what they may do, and what becomes of the result.

use carom_shared::club::{PairingStatus, TournamentId, TournamentPhase};
use carom_shared::protocol::Code;
use carom_shared::room::{Phase, PlayerKind, RoomCode};
use serde_json::{Value, json};

use crate::club::{Authority, Mark};
use crate::mailbox::Request;
use crate::moderation::mark;
use crate::tests::client::Client;
use crate::tests::enrolling::enrol;
use crate::tests::hall::{act, answer, show, start};
use crate::tests::rig::{Rig, as_bot, join, sync, up_to_date, wait_ms, watch};

/// Member n has a handicap of 50 n, and one more than those who are entered is enrolled.
pub(super) async fn evening(rig: &Rig, terms: Value, count: u32) -> TournamentId {
    for member in 1..=count + 1 {
        enrol(rig, member, Some(50 * member)).await;
    }
    let id = start(rig, terms, &Vec::from_iter(1..=count)).await;
    wait_ms(10).await;
    id
}

pub(super) fn calls_to(rig: &Rig, member: u32) -> Vec<RoomCode> {
    rig.node().director.calls_to(member.into()).into_iter().map(|call| call.room).collect()
}

pub(super) async fn come<const N: usize>(rig: &Rig, members: [u32; N]) -> [Client; N] {
    let mut clients = Vec::new();
    for member in members {
        clients.push(rig.enter(answer(calls_to(rig, member)[0], member)).await);
    }
    sync(&mut clients).await;
    clients.try_into().unwrap()
}

async fn resign(client: &mut Client) {
    client.ask(json!({"type": "resign"})).await.unwrap();
    wait_ms(10).await;
}

#[tokio::test(start_paused = true)]
async fn only_those_who_are_called_sit_and_they_cannot_change_the_terms() {
    let rig = Rig::new();
    let id = evening(&rig, json!({"format": "knock-out"}), 2).await;
    let room = calls_to(&rig, 1)[0];
    for stranger in [up_to_date(join(room, 9)), answer(room, 3)] {
        assert_eq!(rig.try_enter(stranger).await.err(), Some(Code::ROOM_FULL));
    }
    assert_eq!(rig.enter(up_to_date(watch(room))).await.id, None);

    let [mut first] = come(&rig, [1]).await;
    for (command, code) in [
        (json!({"type": "sit", "seat": 1}), Code::NOT_ALLOWED),
        (json!({"type": "setup", "setup": {"target": 10}}), Code::NOT_ALLOWED),
        (json!({"type": "unready"}), Code::NOT_ALLOWED),
        (json!({"type": "leave"}), Code::NOT_ALLOWED),
        (json!({"type": "rules", "rules": {}}), Code::NOT_HOST),
        (json!({"type": "remove", "player": 1}), Code::NOT_HOST),
    ] {
        assert_eq!(first.ask(command.clone()).await, Err(code), "{command}");
    }
    let [mut second] = come(&rig, [2]).await;
    assert_eq!(second.state.game().unwrap().targets[..], [50, 100]);
    resign(&mut first).await;
    for again in ["rematch", "ready"] {
        assert_eq!(second.ask(json!({"type": again})).await, Err(Code::NOT_ALLOWED));
    }
    first.ask(json!({"type": "leave"})).await.ok();
    assert_eq!(rig.try_enter(answer(room, 3)).await.err(), Some(Code::ROOM_FULL));

    let view = show(&rig, id).await;
    assert_eq!((view.summary.winner.as_deref(), calls_to(&rig, 2)), (Some("M2"), vec![]));
    assert_eq!(view.matches[0].record, rig.disk.journal.lock().records.first().copied());
}

#[tokio::test(start_paused = true)]
async fn partners_share_a_side_and_a_result_calls_the_next_match_at_once() {
    let rig = Rig::new();
    evening(&rig, json!({"format": "knock-out", "pairs": true}), 6).await;
    assert_eq!(calls_to(&rig, 1), []);
    let mut clients = come(&rig, [6, 3, 5, 4]).await;
    assert_eq!(clients.each_ref().map(|client| client.me().unwrap().seat), [3, 0, 2, 1]);
    resign(&mut clients[1]).await;
    assert_eq!(calls_to(&rig, 4), []);
    assert_eq!(come(&rig, [1, 2, 5, 6]).await[0].state.phase, Phase::Playing);
}

#[tokio::test(start_paused = true)]
async fn a_rated_tournament_has_rated_rooms_and_a_knock_out_cannot_be_drawn() {
    let rig = Rig::new();
    let terms = json!({"format": "knock-out", "rated": true, "target": 30, "rules": {"inning_limit": 5}});
    evening(&rig, terms, 2).await;
    let [Client { state, .. }, _] = come(&rig, [1, 2]).await;
    assert!(state.rules.shoot_out && state.play.unwrap().lineup.rated);
}

#[tokio::test(start_paused = true)]
async fn a_program_plays_for_a_member_only_where_bots_may_and_is_marked() {
    for bots in [false, true] {
        let rig = Rig::new();
        evening(&rig, json!({"bots": bots}), 2).await;
        let program = rig.try_enter(as_bot(answer(calls_to(&rig, 1)[0], 1))).await;
        assert_eq!(program.as_ref().err(), (!bots).then_some(&Code::NOT_ALLOWED));
        let [other] = come(&rig, [2]).await;
        let seated = other.state.players.iter().find(|player| player.member == Some(1)).unwrap();
        let expected =
            if bots { (PlayerKind::Bot, Phase::Playing) } else { (PlayerKind::Person, Phase::Waiting) };
        assert_eq!((seated.kind, other.state.phase), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn an_act_that_ends_a_call_closes_its_room_on_any_node() {
    let result = json!({"type": "result", "number": 1, "winner": "M1", "reason": "agreed"});
    for (ending, is_called_again) in [
        (result, false),
        (json!({"type": "table", "number": 1}), false),
        (json!({"type": "withdraw", "entrant": "M2"}), false),
        (json!({"type": "cancel"}), false),
        (json!({"type": "replay", "number": 1, "reason": "the lights went out"}), true),
    ] {
        let [here, there] = &Rig::cluster(2, 0)[..] else { panic!() };
        let id = evening(here, json!({}), 2).await;
        let [mut first, _second] = come(here, [1, 2]).await;
        act(there, id, ending.clone()).await.unwrap();
        wait_ms(1_100).await;
        first.sync().await;
        assert_eq!(first.closed, Some(Code::ROOM_CLOSED), "{ending}");
        assert_eq!(here.try_enter(answer(first.room(), 1)).await.err(), Some(Code::NO_SUCH_ROOM));
        assert_eq!(calls_to(here, 1).len(), usize::from(is_called_again), "{ending}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_match_whose_room_the_operator_closes_is_called_again() {
    let rig = Rig::new();
    evening(&rig, json!({}), 2).await;
    let [first, _second] = come(&rig, [1, 2]).await;
    rig.node().registry.send(first.room(), &Request::Close).await.unwrap();
    wait_ms(7_000).await;
    let [again, _] = come(&rig, [1, 2]).await;
    assert!(again.room() != first.room() && again.state.phase == Phase::Playing);
}

#[tokio::test(start_paused = true)]
async fn a_member_of_two_tournaments_is_in_one_match_at_a_time() {
    let rig = Rig::new();
    evening(&rig, json!({}), 2).await;
    let other = start(&rig, json!({}), &[2, 3]).await;
    wait_ms(3_000).await;
    assert_eq!([2, 3].map(|member| calls_to(&rig, member).len()), [1, 0]);
    let at_table = act(&rig, other, json!({"type": "table", "number": 1})).await;
    assert_eq!(at_table.unwrap_err().code, Code::WRONG_PHASE);
    resign(&mut come(&rig, [1, 2]).await[0]).await;
    assert_eq!(show(&rig, other).await.matches[0].status, PairingStatus::Called);
    assert_eq!(calls_to(&rig, 2), calls_to(&rig, 3));
}

#[tokio::test(start_paused = true)]
async fn a_banned_member_is_withdrawn_and_cannot_be_entered_again() {
    let rig = Rig::new();
    let id = evening(&rig, json!({"format": "knock-out"}), 4).await;
    let _playing = come(&rig, [1, 4]).await;
    mark(&rig.node(), Authority::Operator, "M1", Mark::Ban, true).await.unwrap();
    resign(&mut come(&rig, [2, 3]).await[0]).await;
    let view = show(&rig, id).await;
    assert_eq!(
        (view.summary.phase, &view.matches[2].entrants),
        (TournamentPhase::Playing, &["M4".into(), "M3".into()])
    );
    assert_eq!(calls_to(&rig, 4).len(), 1);
    let refusal = act(&rig, id, json!({"type": "enter", "entrants": [["M1"]]})).await.unwrap_err();
    assert!(refusal.message.contains("banned"), "{refusal}");
}

#[tokio::test(start_paused = true)]
async fn acts_that_race_on_two_nodes_both_count() {
    let [here, there] = &Rig::cluster(2, 0)[..] else { panic!() };
    let id = evening(here, json!({"format": "knock-out"}), 4).await;
    wait_ms(2_000).await;
    (*here.disk.spoils_tables.lock(), *here.disk.delay_ms.lock()) = (true, 10);
    let won = |number: u32| json!({"type": "result", "number": number, "winner": format!("M{number}"), "reason": "agreed"});
    tokio::try_join!(act(here, id, won(1)), act(there, id, won(2))).unwrap();
    wait_ms(2_000).await;
    assert_eq!([calls_to(here, 1).len(), calls_to(there, 3).len()], [1, 0]);
    assert_eq!(calls_to(here, 1), calls_to(there, 2));
}
