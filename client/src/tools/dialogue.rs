//! How long an engine has, and what it may answer.

use std::time::Duration;

use carom_shared::carom::{Match, MatchCommand, Shot, WrittenShot};
use carom_shared::requests::Object;
use carom_shared::room::Seat;
use serde::Deserialize;
use serde_json::Value;

use super::fault::Fault;

const LIMIT_WITHOUT_A_CLOCK: Duration = Duration::from_secs(10);
/// Kept back from the shot clock, for the answer to reach the server.
const DELIVERY: Duration = Duration::from_millis(200);

#[derive(Debug)]
pub enum Choice {
    Shoot(Shot),
    Respot,
}

impl Choice {
    /// Fails where the room would refuse it, since a refusal ends the bot's run and a fault only its turn.
    pub fn command(self, game: &Match, seat: Seat, turn: u32) -> Result<MatchCommand, Fault> {
        match self {
            Self::Shoot(shot) => {
                game.terms().map(|terms| terms.check(shot)).transpose()?;
                Ok(MatchCommand::Shoot { turn, shot })
            }
            Self::Respot if game.actions(seat).respot => Ok(MatchCommand::Respot { turn }),
            Self::Respot => Err(Fault::NoRespot),
        }
    }
}

/// A time-out is spent by itself, so an engine that has one may take twice as long.
pub fn limit(game: &Match, seat: Seat) -> Duration {
    let clocks = if game.clock.doubled || game.time_outs_left(seat) > 0 { 2 } else { 1 };
    let on_the_clock = |clock_s: u16| (Duration::from_secs(clock_s.into()) * clocks).saturating_sub(DELIVERY);
    game.rules.clock_s.map_or(LIMIT_WITHOUT_A_CLOCK, on_the_clock)
}

pub fn read_answer(line: &[u8]) -> Result<Choice, Fault> {
    #[derive(Deserialize)]
    struct Answer {
        // Named, so that serde does not take a missing field for null.
        #[serde(deserialize_with = "Option::deserialize")]
        shot: Option<Object<WrittenShot>>,
    }
    let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let answer: Value = serde_json::from_slice(json).map_err(|_| Fault::babble("not JSON", line))?;
    if answer["respot"] == true {
        return Ok(Choice::Respot);
    }
    let answer = Option::<Object<Answer>>::deserialize(answer);
    let answer = answer.map_err(|error| Fault::babble(&error.to_string(), line))?;
    Ok(Choice::Shoot(answer.and_then(|answer| answer.0.shot).ok_or(Fault::NoShot)?.0.try_into()?))
}

#[cfg(test)]
mod tests {
    use carom_shared::carom::{Preset, Setup};
    use carom_shared::game::{Game, Moment};
    use carom_shared::local;
    use carom_shared::room::{PlayerKind, Seating};

    use super::*;

    #[test]
    fn an_engine_has_twice_the_clock_until_its_time_outs_are_gone() {
        let mut rules = Preset::Federation.rules(Seating::One);
        rules.time_outs = 1;
        let player = ("A".parse().unwrap(), PlayerKind::Bot, Setup::new(3));
        let mut game = Match::start(&local::lineup(rules, Seating::One, [player]).unwrap(), 0);
        let limits_ms = [0, 40_000, 80_000].map(|now_ms| {
            local::keep_time(&mut game, Moment { now_ms, random_bits: 0 });
            limit(&game, 0).as_millis()
        });
        assert_eq!(limits_ms, [79_800, 79_800, 39_800]);
    }
}
