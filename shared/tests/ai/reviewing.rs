//! Reviewing a match from its record.

use carom_shared::carom::{Discipline, Match, MatchCommand, MatchEvent, Rules, Setup, Shot, coach};
use carom_shared::game::{Actor, Game, Moment};
use carom_shared::record::{Header, RecordError};
use carom_shared::room::{Change, Event, Level, PlayerKind, RoomEvent, Seating};
use carom_shared::{Dice, local};
use serde_json::json;

/// The record of a match whose third shot is taken back, and the shots that stand.
fn record() -> (String, Vec<Shot>) {
    let mut rules = Rules::of(Discipline::ThreeCushion);
    rules.take_back = true;
    let ai = (Level::Hard.ai_name(), PlayerKind::Ai, Setup::new(8));
    let lineup = local::lineup::<Match>(rules, Seating::Two, [ai.clone(), ai]).unwrap();
    let (mut game, dice, mut shots) = (Match::start(&lineup, 0), &mut Dice::new(1), Vec::new());
    let started = RoomEvent::Started { lineup: Box::new(lineup), game: Box::new(game.clone()) };
    let mut changes = vec![Change::<Match>::Room(started)];
    while let Some(turn) = game.position.turn {
        let (seat, command) = match (0..2).find(|seat| turn.number == 4 && game.actions(*seat).take_back) {
            Some(seat) => (seat, MatchCommand::TakeBack { turn: turn.number }),
            None => (turn.seat, game.think(turn.seat, Level::Hard, dice).unwrap()),
        };
        let moment = Moment { now_ms: 0, random_bits: 0 };
        for event in local::play(&mut game, moment, Actor { seat, is_person: false }, &command).unwrap() {
            if let MatchEvent::Shot(played) = &event {
                shots.extend((played.turn != 3).then_some(played.shot));
            }
            changes.push(Change::Game(event));
        }
    }
    changes.push(Change::Room(RoomEvent::Ended { outcome: game.outcome() }));
    let events = changes.into_iter().zip(1..).map(|(change, seq)| json!(Event::new(seq, 0, None, change)));
    let lines = [json!(Header::of_match::<Match>(&rules, 0))].into_iter().chain(events);
    (lines.map(|line| format!("{line}\n")).collect(), shots)
}

#[test]
fn a_record_gives_the_shots_that_stand() {
    let (record, shots) = record();
    let attempts = coach::attempts(&record).unwrap();
    assert!(record.contains("taken-back"));
    assert_eq!(attempts.iter().map(|attempt| attempt.shot).collect::<Vec<_>>(), shots);
    assert!(attempts.iter().all(|it| it.terms().scores(&it.layout, it.shot) == it.scored));
    assert_eq!(coach::attempts(include_str!("../records/1af1122/carom-private.jsonl")).unwrap().len(), 1);
}

#[test]
fn a_review_finds_the_costliest_choices() {
    let shots: Vec<_> = coach::attempts(&record().0).unwrap().iter().take(10).map(coach::review).collect();
    for shot in &shots {
        let best = shot.best.unwrap();
        assert!(shot.attempt.terms().scores(&shot.attempt.layout, best.shot));
        assert_eq!(shot.correction.is_none(), shot.attempt.scored, "{shot:?}");
        assert!(best.chance >= shot.chance && shot.cost == best.chance - shot.chance, "{shot:?}");
    }
    let costliest = coach::costliest(&shots, None);
    let costs: Vec<_> = costliest.iter().map(|index| shots[*index].cost).collect();
    assert!(costs.len() == 3 && costs.is_sorted_by(|a, b| a >= b), "{shots:?}");
    assert!((0..shots.len()).all(|index| costliest.contains(&index) || shots[index].cost <= costs[2]));
    let own = coach::costliest(&shots, Some(1));
    assert!(!own.is_empty() && own.iter().all(|index| shots[*index].attempt.seat == 1));
}

#[test]
fn a_record_is_read_as_editors_save_it_and_refused_if_it_is_not_whole() {
    let (record, _) = record();
    let saved = format!("\u{feff}{}", record.replace('\n', "\r\n\r\n"));
    assert_eq!(coach::attempts(&saved).unwrap(), coach::attempts(&record).unwrap());
    assert_eq!(coach::attempts(record.trim_end().rsplit_once('\n').unwrap().0), Err(RecordError::CutShort));
    assert!(matches!(coach::attempts(""), Err(RecordError::NoHeader(_))));
    let forged = record.replacen(r#""scored":false"#, r#""scored":true"#, 1);
    assert!(matches!(coach::attempts(&forged), Err(RecordError::Differs(_))));
}
