//! A fight on made-up sheets, driven as a room drives it. Every event is checked before it is applied.

use std::path::{Path, PathBuf};

use carom_shared::Dice;
use carom_shared::arena::{Fight, FightEvent, Report, Rules};
use carom_shared::game::{Actor, Check, Entrant, Game, Lineup, Moment};
use carom_shared::protocol::Refusal;
use carom_shared::room::{PlayerKind, RecordId, Seating};
use serde_json::{Value, from_value, json};

pub(crate) const ITEMS: &str = "Name,Grade,AtkSpeed,DelayBeforeAtk,DelayAfterAtk";
pub(crate) const MOBS: &str = "Name,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Hp,Damage,Reach,StunTime";
/// A sword that reaches the whole stage, and mobs that stand far off and never fall.
const QUIET: [(&str, &str); 3] = [
    (
        "c_item",
        "Name,Grade,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Damage,Reach\nsword,1,1400,450,950,10,20000",
    ),
    ("e_mobb", "Name,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Hp\nx,100,1,1,1000000"),
    ("e_moba", "Name,MovingSpeed\nx,0"),
];

fn paths_of<T>(files: &[(&str, T)]) -> Vec<PathBuf> {
    let names: std::collections::BTreeSet<_> =
        files.iter().map(|(sheet, _)| format!("{sheet}.csv")).collect();
    names.into_iter().map(PathBuf::from).collect()
}

fn open<'a>(files: &'a [(&str, impl AsRef<[u8]>)], path: &Path) -> std::io::Result<&'a [u8]> {
    Ok(files.iter().rfind(|(sheet, _)| path.file_stem().unwrap() == *sheet).unwrap().1.as_ref())
}

pub(crate) fn report(files: &[(&str, impl AsRef<[u8]>)]) -> Report {
    Report::read(&paths_of(files), |path| open(files, path)).unwrap()
}

pub(crate) fn read_sheets(files: &[(&str, &str)]) -> Result<(Rules, Vec<String>), String> {
    Fight::read_sheets(&paths_of(files), |path| open(files, path))
}

pub(crate) struct Driver {
    pub(crate) fight: Fight,
    pub(crate) now_ms: u64,
    pub(crate) events: Vec<FightEvent>,
    pub(crate) dice: Dice,
}

impl Driver {
    pub(crate) fn quiet(files: &[(&str, &str)]) -> Self {
        Self::quiet_with(files, json!({}), json!({}))
    }

    pub(crate) fn quiet_with(files: &[(&str, &str)], requested: Value, setup: Value) -> Self {
        let server_rules = read_sheets(&[&QUIET, files].concat()).unwrap().0;
        Self::new(
            Fight::furnish_rules(from_value(requested).unwrap(), Some(&server_rules)).unwrap(),
            Seating::One,
            setup,
        )
    }

    pub(crate) fn of_samples(seating: Seating, seed: u64) -> Self {
        let rules = Fight::furnish_rules(Rules::default(), None).unwrap();
        Self { dice: Dice::new(seed), ..Self::new(rules, seating, json!({})) }
    }

    fn new(rules: Rules, seating: Seating, setup: Value) -> Self {
        let setup = from_value(setup).unwrap();
        let entrants =
            seating.seats().map(|id| Entrant::new(id.into(), "A".parse().unwrap(), PlayerKind::Bot, setup));
        let lineup = Lineup::new(0, RecordId::from_bits(0), seating, rules, entrants.collect());
        lineup.check().unwrap();
        Self { fight: Fight::start(&lineup, 0), now_ms: 0, events: Vec::new(), dice: Dice::new(0) }
    }

    pub(crate) fn wait_until(&mut self, at_ms: u64) {
        while let Some(due_ms) = self.fight.deadline_ms().filter(|due_ms| *due_ms <= at_ms) {
            self.now_ms = due_ms;
            let moment = self.moment();
            self.commit(self.fight.wake(moment));
        }
        self.now_ms = at_ms;
    }

    pub(crate) fn send_for(&mut self, seat: u8, command: Value) -> Result<(), Refusal> {
        let (moment, actor) = (self.moment(), Actor { seat, is_person: false });
        self.fight.decide(moment, actor, &from_value(command).unwrap()).map(|events| self.commit(events))
    }

    pub(crate) fn send(&mut self, at_ms: u64, command: Value) -> Result<(), Refusal> {
        self.wait_until(at_ms);
        self.send_for(0, command)
    }

    pub(crate) fn stage(&mut self, at_ms: u64) -> Value {
        self.wait_until(at_ms);
        json!(self.fight.predict(at_ms))["stage"].take()
    }

    pub(crate) fn hero(&mut self, at_ms: u64) -> Value {
        self.stage(at_ms)["actors"][0].take()
    }

    pub(crate) fn mob(&mut self, at_ms: u64) -> Value {
        self.stage(at_ms)["actors"][1].take()
    }

    fn moment(&mut self) -> Moment {
        Moment { now_ms: self.now_ms, random_bits: self.dice.bits().into() }
    }

    fn commit(&mut self, events: Vec<FightEvent>) {
        for event in events {
            assert_eq!(self.fight.check(self.now_ms, &event), Check::Agrees);
            self.fight.apply(self.now_ms, &event);
            self.events.push(event);
        }
    }
}

pub(crate) fn attack() -> Value {
    json!({ "type": "attack" })
}

pub(crate) fn walk(x_mm: u32, y_mm: u32) -> Value {
    json!({ "type": "move", "x_mm": x_mm, "y_mm": y_mm })
}

/// The samples' skills are bash, guard, dash, frenzy, focus and footwork.
pub(crate) fn cast(skill: u32) -> Value {
    json!({ "type": "cast", "skill": skill })
}
