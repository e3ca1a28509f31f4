//! The decoders that every game has, each fuzzed in the same way for any game.

use carom_shared::game::{Check, Lineup};
use carom_shared::protocol::{ClientMessage, Entry, Hello, ServerMessage, Welcome};
use carom_shared::record::Replay;
use carom_shared::room::{Change, Command, RoomCommand, RoomEvent, RoomState, Seating};
use serde_json::{Value, from_value, json};

use crate::corpus::{self, lineup, states, steps};
use crate::harness::{BOTH, JSON, decide, fuzz, play_on, start};
use crate::subject::Subject;

fn play_on_in<G: Subject>(state: &RoomState<G>) {
    if let Some(game) = state.game() {
        play_on(game, state.at_ms);
    }
}

pub(crate) fn hellos<G: Subject>() {
    let creates = G::samples().into_iter().map(|(seating, rules, setup)| {
        json!({
            "protocol": 1, "type": "create", "kind": G::KIND, "token": "5f0c6d3a9be14427a1d08c7e2b6f9134",
            "seating": seating, "rules": rules, "player": { "name": "Mina", "setup": setup },
        })
    });
    fuzz::<G>(BOTH, &Vec::from_iter(creates.chain(G::examples("hello"))), &|case| {
        let Some(hello) = case.decode::<Hello>() else { return false };
        let (seating, rules, guest) = match hello.entry {
            Entry::Create(create) => (create.seating, create.rules, create.player),
            Entry::Quick(quick) => (quick.seating, quick.rules, Some(quick.player)),
            Entry::Join { player, .. } => (Seating::Two, None, Some(player)),
            _ => return true,
        };
        let rules: G::Rules = rules.and_then(|rules| from_value(rules).ok()).unwrap_or_default();
        assert_eq!(G::check_rules(&G::quick_rules(&rules)), Ok(()));
        if let Ok(rules) = G::furnish_rules(rules, None) {
            let setup = guest.and_then(|guest| from_value(guest.setup?).ok());
            let setup = setup.unwrap_or_else(|| G::default_setup(&rules));
            start(&lineup::<G>(seating, rules, &setup));
        }
        true
    });
}

/// A lineup holds the rules as the server filled them in, with parts that no hello may send.
pub(crate) fn lineups<G: Subject>() {
    fuzz::<G>(BOTH, &Vec::from_iter(corpus::lineups::<G>().iter().map(|it| json!(it))), &|case| {
        let Some(lineup) = case.decode::<Lineup<G>>() else { return false };
        G::check_setup(&lineup.rules, &G::default_setup(&lineup.rules)).ok();
        start(&lineup);
        true
    });
}

/// Whatever the server decides must pass every client's check.
pub(crate) fn client_messages<G: Subject>() {
    let states = states::<G>();
    let playing: Vec<_> = states.iter().filter_map(|state| Some((state, state.game()?))).collect();
    let (state, game) = playing[0];
    let mut originals = G::examples("client");
    let mut add = |part: &str, body: Value| originals.push(json!({ "type": "command", "n": 1, part: body }));
    add("room", json!({ "type": "rules", "rules": G::Rules::default() }));
    add("room", json!({ "type": "setup", "setup": G::default_setup(&state.rules) }));
    game.commands().iter().for_each(|command| add("game", json!(command)));
    fuzz::<G>(BOTH, &originals, &|case| {
        let Some(message) = case.decode::<ClientMessage<G>>() else { return false };
        let from_any = playing.iter().cycle().skip(case.seed as usize % playing.len());
        for (state, game) in from_any.take(G::STATES_PER_COMMAND.min(playing.len())) {
            match &message {
                ClientMessage::Command { command: Command::Game(command), .. } => {
                    assert!(decide(*game, state.at_ms, command).iter().all(|check| *check == Check::Agrees));
                }
                ClientMessage::Command { command: Command::Room(RoomCommand::Setup { setup }), .. } => {
                    G::check_setup(&state.rules, setup).ok();
                }
                ClientMessage::Command { command: Command::Room(RoomCommand::Rules { rules }), .. } => {
                    G::check_rules(rules).ok();
                }
                ClientMessage::Signal { signal } => drop(game.allows_signal(game.acting_seat(), signal)),
                _ => {}
            }
        }
        true
    });
}

/// A client applies what its server says, even when its own replay differs.
pub(crate) fn server_messages<G: Subject>() {
    let (steps, mut originals) = (steps::<G>(), Vec::new());
    let first = steps[1].before.state().unwrap();
    let mut add = |state: &RoomState<G>, message: Value| originals.push((state.clone(), message));
    G::examples("server").into_iter().for_each(|example| add(first, example));
    let empty = RoomState::new(first.charter.clone(), G::Rules::default());
    for step in &steps {
        let state = step.before.state().unwrap_or(&empty);
        let mut welcome = Welcome::new(state, None, state.at_ms);
        (welcome.snapshot, welcome.missed) = (Some(Box::new(state.clone())), vec![step.event.clone()]);
        add(state, json!(ServerMessage::Welcome(welcome)));
        add(state, json!(ServerMessage::Event(step.event.clone())));
    }
    let (states, originals): (Vec<_>, Vec<_>) = originals.into_iter().unzip();
    fuzz::<G>(BOTH, &originals, &|case| {
        let (snapshot, events) = match case.decode::<ServerMessage<G>>() {
            Some(ServerMessage::Welcome(welcome)) => (welcome.snapshot, welcome.missed),
            Some(ServerMessage::Event(event)) => (None, vec![event]),
            other => return other.is_some(),
        };
        let mut state = snapshot.map_or_else(|| states[case.index].clone(), |snapshot| *snapshot);
        for event in &events {
            state.check(event);
            state.apply(event);
        }
        play_on_in(&state);
        true
    });
}

/// The game's part of a snapshot is fuzzed alone too, because in a whole welcome most damage misses it.
pub(crate) fn snapshots<G: Subject>() {
    let (times_ms, games): (Vec<_>, Vec<_>) =
        states::<G>().iter().filter_map(|state| Some((state.at_ms, json!(state.game()?)))).unzip();
    fuzz::<G>(BOTH, &games, &|case| {
        case.decode::<G>().map(|game| play_on(&game, times_ms[case.index])).is_some()
    });
}

pub(crate) fn record_events<G: Subject>() {
    let steps = steps::<G>();
    fuzz::<G>(JSON, &Vec::from_iter(steps.iter().map(|step| json!(step.event))), &|case| {
        let Ok(event) = Replay::<G>::read(&case.text()) else { return false };
        let mut replay = steps[case.index].before.clone();
        if replay.step(&event).is_ok() {
            play_on_in(replay.state().unwrap());
            if let Change::Room(RoomEvent::Ended { .. }) = event.change {
                assert_eq!(event.change, steps[case.index].event.change, "a forged result passed");
            }
        }
        true
    });
}

/// A kind of event that the samples lack would never be fuzzed.
pub(crate) fn the_samples_hold_every_kind_of_event<G: Subject>() {
    let seen: Vec<_> = steps::<G>().iter().map(|step| json!(step.event)["game"]["type"].take()).collect();
    for variant in json!(schemars::schema_for!(G::Event))["oneOf"].as_array().unwrap() {
        let kind = &variant["properties"]["type"]["const"];
        assert!(kind.is_string() && seen.contains(kind), "no sample match has the event {kind}");
    }
}
