//! What lets the protocol and the physics grow, and the rules that several clients share.

use std::fmt::Debug;

use carom_lab::Case;
use carom_shared::carom::physics::{self, Model};
use carom_shared::carom::{
    Ball, Foul, Judge, Layout, Match, MatchCommand, MatchEvent, Reason, Rules, Setup, Shot, ShotInUnits,
    Stroke, Terms, Verdict,
};
use carom_shared::game::{Actor, Game, Moment};
use carom_shared::local;
use carom_shared::protocol::{Code, Encoding, Page, RoomSummary};
use carom_shared::room::{Access, Charter, Level, Phase, Player, PlayerKind, RoomCode, RoomState, Seating};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

fn decode<T: DeserializeOwned>(message: Value) -> [Result<T, String>; 2] {
    [Encoding::Json, Encoding::MessagePack]
        .map(|encoding| encoding.decode(&encoding.encode(&message)).map_err(|error| error.to_string()))
}

fn solo(rules: Rules) -> Match {
    let player = ("Mina".parse().unwrap(), PlayerKind::Person, Setup::new(rules.game.default_target()));
    Match::start(&local::lineup(rules, Seating::One, [player]).unwrap(), 0)
}

#[test]
fn a_later_name_is_taken_wherever_it_is_only_shown() {
    let player = Player::<Match>::new(0, "Mina".parse().unwrap(), PlayerKind::Ai, 0, Setup::new(30));
    let charter = Charter::new(RoomCode::from_bits(0), "carom", Seating::One, Access::Public);
    let mut snapshot = json!(RoomState::<Match>::new(charter, Rules::default()));
    snapshot["players"] = json!([player]);
    for field in ["/charter/access", "/charter/seating", "/phase", "/players/0/kind", "/players/0/ai_level"] {
        *snapshot.pointer_mut(field).unwrap() = json!("later");
    }
    for state in decode::<RoomState<Match>>(snapshot).map(Result::unwrap) {
        let (charter, player) = (&state.charter, &state.players[0]);
        assert_eq!(
            (charter.access, charter.seating, state.phase),
            (Access::Unknown, Seating::Unknown, Phase::Unknown)
        );
        assert_eq!((player.kind, player.ai_level), (PlayerKind::Unknown, Some(Level::Unknown)));
        assert_eq!(decode(json!(state)), [Ok(state.clone()), Ok(state)]);
    }
    for verdict in
        decode::<Verdict>(json!({"scored": false, "reason": "later", "foul": "later"})).map(Result::unwrap)
    {
        assert_eq!((verdict.reason, verdict.foul), (Some(Reason::Unknown), Some(Foul::Unknown)));
    }
}

#[test]
fn one_room_from_a_later_release_does_not_spoil_the_lobby() {
    let room = json!({
        "code": "7GQ2M4XD", "kind": "carom", "seating": "3v3", "access": "league", "phase": "paused",
        "rules": {"table": "round"},
        "players": [{"player": 0, "name": "Mina", "kind": "coach", "seat": 0, "setup": {}}],
    });
    for page in decode::<Page<RoomSummary>>(json!({"items": [room], "next": null})) {
        let room = &page.unwrap().items[0];
        assert_eq!((room.charter.seating.seats().len(), room.players[0].name.as_str()), (0, "Mina"));
    }
    let [verdict, _] = decode::<Verdict>(json!({"scored": false, "reason": "foul", "foul": "double-hit"}));
    assert_eq!(verdict.unwrap().to_string(), "foul");
}

#[test]
fn input_and_what_must_be_replayed_never_hold_an_unknown_name() {
    fn refuses<T: DeserializeOwned + Debug>(message: Value) {
        assert!(decode::<T>(message).map(Result::unwrap_err).iter().all(|error| error.contains("`later`")));
    }
    for option in ["game", "table", "cloth"] {
        refuses::<Rules>(json!({option: "later"}));
    }
    refuses::<Level>(json!("later"));
    refuses::<Seating>(json!("later"));
    assert!(decode::<Level>(json!("unknown")).iter().all(Result::is_err));
    refuses::<Layout>(json!({"table": "later", "balls_mm": {}}));
    refuses::<Shot>(json!({"aim_mdeg": 0, "power_permille": 10, "stroke": "later"}));
    refuses::<ShotInUnits>(json!({"aim_deg": 0, "stroke": "later"}));
}

#[test]
fn the_hall_cloth_is_version_1_and_needs_nothing_new() {
    assert_eq!(json!(Rules::default()).get("cloth"), None);
    assert_eq!(decode(json!({"cloth": "hall"})), [Ok(Rules::default()), Ok(Rules::default())]);
    let needs = Match::needs(&Rules::default());
    assert_eq!((needs.physics, needs.features, needs.record_format), (1, vec![], 1));
    assert_eq!([0, 1, 999].map(Model::of_version), [None, Some(Model::V1), None]);
}

#[test]
fn the_scoring_contact_is_the_first_after_which_the_shot_has_scored() {
    let mut scored = 0;
    for case in (0..4000).map(Case::mixed).filter(|case| [Ball::White, Ball::Yellow].contains(&case.cue_ball))
    {
        // A target of 100 makes the other cue ball a foul, which can take a score away.
        let terms = Terms::new(&Rules::default(), case.cue_ball, 100, false);
        let run = physics::play(&case.layout, case.cue_ball, case.shot);
        let scored_after = |count: usize| {
            let mut judge = Judge::new(terms);
            let own = run.contacts()[..count].iter().filter(|contact| contact.ball == case.cue_ball);
            own.for_each(|contact| judge.touch(contact.with));
            judge.verdict().scored
        };
        let index = terms.scoring_contact(&run);
        assert_eq!(index.is_some(), terms.judge(&run).scored);
        assert!(index.is_none_or(|index| !scored_after(index) && scored_after(index + 1)));
        scored += u32::from(index.is_some());
    }
    assert!(scored > 20, "{scored}");
}

#[test]
fn a_turn_begins_aimed_at_the_far_red_or_else_at_the_nearer_ball() {
    let mut game = solo(Rules::default());
    // White lies 160 mm to the right of the near red, and the far red 1,270 mm beyond that.
    assert_eq!(game.first_aim_mdeg(), 7181);
    game.position.turn.as_mut().unwrap().opening = false;
    assert_eq!(game.first_aim_mdeg(), 90_000);
}

#[test]
fn a_local_match_plays_refuses_and_keeps_time_as_a_room_does() {
    let mut rules = Rules::default();
    rules.clock_s = Some(5);
    let (mut game, actor) = (solo(rules), Actor { seat: 0, is_person: true });
    let at = |now_ms| Moment { now_ms, random_bits: 0 };
    let shoot = MatchCommand::Shoot { turn: 1, shot: Shot::nearest(5481, 450, 0, 50, Stroke::Normal) };
    local::play(&mut game, at(0), actor, &shoot).unwrap();
    assert_eq!(local::play(&mut game, at(0), actor, &shoot).unwrap_err().code, Code::STALE_TURN);
    assert_eq!(game.position.scores(), [10]);
    assert!(matches!(local::keep_time(&mut game, at(1))[..], [MatchEvent::Opened { .. }]));
    assert_eq!(local::keep_time(&mut game, at(5000)), []);
    assert!(matches!(
        local::keep_time(&mut game, at(5001))[..],
        [MatchEvent::Passed { timed_out: true, .. }]
    ));
    assert!(local::lineup::<Match>(rules, Seating::Two, []).is_err());
}

#[test]
fn every_level_is_known_by_its_name_and_every_refusal_has_korean() {
    assert_eq!(Level::Hard.ai_name().as_str(), "AI (hard)");
    assert!(Level::ALL.iter().all(|level| Level::of_ai_name(&level.ai_name()) == Some(*level)));
    assert_eq!(Level::of_ai_name(&"Richard".parse().unwrap()), None);
    assert!(Code::ALL.iter().all(|code| code.in_korean().is_some()));
    assert_eq!(Code::new("later").in_korean(), None);
}
