//! One match of a series, played as a room would play it.

use std::fmt;
use std::str::FromStr;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use carom_shared::Dice;
use carom_shared::carom::{Match, MatchCommand, MatchEvent, Rules, RulesError, Setup, Side};
use carom_shared::game::{Actor, Game, Moment, Outcome};
use carom_shared::local;
use carom_shared::protocol::Refusal;
use carom_shared::record::Header;
use carom_shared::requests::push_json;
use carom_shared::room::{
    Change, Event, Level, MAX_NAME_CHARS, Name, PlayerKind, RecordId, RoomEvent, Seat, Seating,
};

use super::fault::Fault;
use crate::printable;

#[derive(Debug, Clone)]
pub enum Contender {
    Level(Level),
    Engine(String),
}

impl Contender {
    /// The end of a command says the most about it.
    fn name(&self) -> Name {
        let whole = self.to_string();
        let excess = whole.chars().count().saturating_sub(MAX_NAME_CHARS);
        let end: String = whole.chars().skip(excess).collect();
        end.parse().or_else(|_| "Engine".parse()).expect("that is a name")
    }
}

impl FromStr for Contender {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match serde_json::from_value(text.to_lowercase().into()) {
            Ok(level) => Ok(Self::Level(level)),
            Err(_) if text.trim().is_empty() => Err("give easy, normal, hard, max or an engine's command"),
            Err(_) => Ok(Self::Engine(text.to_owned())),
        }
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => level.fmt(f),
            Self::Engine(command) => f.write_str(&printable(command)),
        }
    }
}

/// What all the matches have in common.
#[derive(Debug)]
pub struct Fixture {
    pub contenders: [Contender; 2],
    pub rules: Rules,
    pub target: u32,
}

/// Each match's number and seed. They are dealt together, so it does not matter which thread plays which match.
pub fn deal(seed: u64, matches: u32) -> impl Iterator<Item = (u32, u64)> {
    let mut seeds = Dice::new(seed);
    (0..matches).map(move |number| (number, seeds.bits()))
}

#[derive(Debug)]
pub struct Bout {
    rules: Rules,
    pub outcome: Outcome,
    pub sides: Vec<Side>,
    /// With the side that made each.
    pub faults: Vec<(usize, Fault)>,
    events: Vec<Event<Match>>,
}

impl Fixture {
    /// The usual target takes ten scores.
    pub fn new(contenders: [Contender; 2], rules: Rules, target: Option<u32>) -> Result<Self, RulesError> {
        let target = target.unwrap_or(10 * rules.game.points_per_score());
        rules.game.check_target(target).map(|()| Self { contenders, rules, target })
    }

    /// As in a room's rematches, `number` decides who opens. `enter` makes a side's player from a seed, and `ask`
    /// gives that player's command, with any fault that has made it a pass.
    pub fn play<P, E: From<Refusal>>(
        &self,
        number: u32,
        seed: u64,
        enter: impl Fn(usize, u64) -> P,
        ask: impl Fn(&mut P, &Match, Seat) -> Result<(MatchCommand, Option<Fault>), E>,
    ) -> Result<Bout, E> {
        let mut dice = Dice::new(seed);
        let mut players = [0, 1].map(|side| enter(side, dice.bits()));
        let names = self.contenders.each_ref().map(Contender::name);
        let seated = names.map(|name| (name, PlayerKind::Bot, Setup::new(self.target)));
        let mut lineup = local::lineup(self.rules, Seating::Two, seated)?;
        (lineup.number, lineup.record) = (number, RecordId::from_bits(seed.into()));
        let (mut game, mut now_ms, mut faults) = (Match::start(&lineup, 0), 0, Vec::new());
        let started = RoomEvent::Started { lineup: Box::new(lineup), game: Box::new(game.clone()) };
        let mut events = vec![Event::new(1, now_ms, None, Change::Room(started))];
        while let Some(turn) = game.position.turn.filter(|_| events.len() as u64 <= Match::MAX_EVENTS) {
            let (side, asked_at) = (usize::from(turn.seat), Instant::now());
            let (command, fault) = ask(&mut players[side], &game, turn.seat)?;
            faults.extend(fault.map(|fault| (side, fault)));
            // The match's time is that of the balls, unless an engine has run into a time-out.
            let has_overrun = |clock_s: u16| asked_at.elapsed().as_secs() >= clock_s.into();
            let spends_time_out = matches!(self.contenders[side], Contender::Engine(_))
                && game.time_outs_left(turn.seat) > 0
                && self.rules.clock_s.is_some_and(has_overrun);
            now_ms = now_ms.max(game.deadline_ms().filter(|_| spends_time_out).unwrap_or(0));
            // A lot is drawn with the high bits.
            let bits = dice.bits();
            let moment = Moment { now_ms, random_bits: u128::from(!bits) << 64 | u128::from(bits) };
            let mut news = if spends_time_out { local::keep_time(&mut game, moment) } else { Vec::new() };
            news.extend(local::play(
                &mut game,
                moment,
                Actor { seat: turn.seat, is_person: false },
                &command,
            )?);
            for event in news {
                if let MatchEvent::Shot(played) = &event {
                    now_ms += u64::from(played.duration_ms);
                }
                events.push(Event::new(events.len() as u64 + 1, moment.now_ms, None, Change::Game(event)));
            }
        }
        let outcome = game.outcome();
        events.push(Event::new(
            events.len() as u64 + 1,
            now_ms,
            None,
            Change::Room(RoomEvent::Ended { outcome: outcome.clone() }),
        ));
        Ok(Bout { rules: self.rules, outcome, sides: game.position.sides, faults, events })
    }
}

impl Bout {
    pub fn record(&self) -> Vec<u8> {
        let (mut text, now) = (Vec::new(), SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default());
        push_json(&mut text, &Header::of_match::<Match>(&self.rules, now.as_secs()));
        self.events.iter().for_each(|event| push_json(&mut text, event));
        text
    }
}
