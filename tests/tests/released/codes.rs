//! The refusals' codes. A game's own codes are private constants, so the game is made to give each.

use carom_shared::arena::{Fight, FightCommand};
use carom_shared::building::{BuildCommand, Building, Piece};
use carom_shared::game::{Actor, Entrant, Game, Lineup, Moment};
use carom_shared::protocol::Code;
use carom_shared::room::{PlayerKind, RecordId, Seating};
use serde_json::{Value, json};

use crate::release::{Release, assert_kept, losses, planted};

pub(crate) const FILE: &str = "codes.json";

/// Holds the codes that any room may give, and maps each mistake in a game to its code.
pub(crate) fn describe() -> Value {
    let pole = |place: u32| BuildCommand::Place {
        pieces: vec![Piece::new(
            "wood-pole-1".parse().unwrap(),
            [f64::from(place % 90), 0.5, f64::from(place / 90)],
            0.0,
        )],
    };
    json!({
        "any room": Value::from_iter(Code::ALL.iter().map(|code| (code.as_str(), true))),
        "building": {
            "the same piece twice": first_refusal::<Building>([pole(0), pole(0)]),
            "removing a missing piece": first_refusal::<Building>([BuildCommand::Remove { id: 7 }]),
            "too many pieces": first_refusal::<Building>((0..8_000).map(pole)),
        },
        "arena": { "moving during an attack": moving_during_an_attack() },
    })
}

/// Plays the commands at one instant.
fn first_refusal<G: Game>(commands: impl IntoIterator<Item = G::Command>) -> Option<Code> {
    let mut game = start::<G>();
    commands.into_iter().find_map(|command| play(&mut game, 0, &command).err())
}

fn moving_during_an_attack() -> Option<Code> {
    let mut fight = start::<Fight>();
    play(&mut fight, 0, &FightCommand::Attack { target: None }).unwrap();
    (0..60_000).step_by(100).find_map(|now_ms| {
        while fight.deadline_ms().is_some_and(|deadline_ms| deadline_ms <= now_ms) {
            fight.wake(Moment { now_ms, random_bits: 0 }).iter().for_each(|event| fight.apply(now_ms, event));
        }
        play(&mut fight.clone(), now_ms, &FightCommand::Move { x_mm: 1_000, y_mm: 1_000 }).err()
    })
}

fn start<G: Game>() -> G {
    let rules = G::furnish_rules(G::Rules::default(), None).unwrap();
    let entrant = Entrant::new(0, "A".parse().unwrap(), PlayerKind::Person, G::default_setup(&rules));
    G::start(&Lineup::new(0, RecordId::from_bits(1), Seating::One, rules, vec![entrant]), 0)
}

fn play<G: Game>(game: &mut G, now_ms: u64, command: &G::Command) -> Result<(), Code> {
    let events = game.decide(Moment { now_ms, random_bits: 0 }, Actor { seat: 0, is_person: true }, command);
    events.map_err(|refusal| refusal.code)?.iter().for_each(|event| game.apply(now_ms, event));
    Ok(())
}

#[test]
fn every_released_code_is_kept() {
    assert_kept(FILE, &describe());
}

#[test]
fn a_planted_break_in_the_codes_is_named() {
    let (released, today) = (Release::first().json(FILE), describe());
    for (pointer, value, complaint) in [
        ("/any room/room-full", None, "any room room-full is gone"),
        (
            "/arena/moving during an attack",
            Some(json!("busy")),
            r#"arena moving during an attack was "rooted" and is now "busy""#,
        ),
    ] {
        assert_eq!(losses(&released, &planted(&today, pointer, value)), [complaint]);
    }
}
