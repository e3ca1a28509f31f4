//! What a practice begins from: the opening, or a position of a recorded match.

use anyhow::Context;
use carom_shared::carom::{Match, Played, Rules, Setup, Shot};
use carom_shared::game::{Game, Lineup};
use carom_shared::local;
use carom_shared::room::{Level, PlayerKind, Seating};

use crate::terminal::words::{t, tr};

pub(crate) struct Start {
    pub(super) lineup: Lineup<Match>,
    /// The AI's, if it plays.
    pub(super) level: Option<Level>,
    recorded: Option<Recorded>,
}

struct Recorded {
    number: u64,
    game: Match,
    shot: Shot,
}

impl Start {
    /// `ai` is its level and its target.
    pub(super) fn opening(rules: Rules, target: u32, ai: Option<(Level, u32)>) -> anyhow::Result<Self> {
        let own = (t("You", "나").parse()?, PlayerKind::Person, Setup::new(target));
        let other = ai.map(|(level, target)| (level.ai_name(), PlayerKind::Ai, Setup::new(target)));
        let seating = ai.map_or(Seating::One, |_| Seating::Two);
        let lineup = local::lineup(rules, seating, [own].into_iter().chain(other))?;
        Ok(Self { lineup, level: ai.map(|(level, _)| level), recorded: None })
    }

    /// Alone and with no clock, but with the same balls, and the same things to do to score.
    pub(crate) fn recorded(number: u64, before: &Match, played: &Played) -> anyhow::Result<Self> {
        let shooter = before.position.turn.zip(before.targets.get(usize::from(played.seat)));
        let (then, target) = shooter.context("the record has a shot after the match's end")?;
        let mut rules = before.rules;
        (rules.clock_s, rules.inning_limit, rules.take_back, rules.hints) = (None, None, false, false);
        let start = Self::opening(rules.fitted(Seating::One), *target, None)?;
        let mut game = start.game(0);
        game.position.layout = before.position.layout;
        if let Some(turn) = &mut game.position.turn {
            (turn.cue_ball, turn.opening, turn.finishing) = (then.cue_ball, then.opening, then.finishing);
        }
        if then.finishing {
            game.position.sides[0].score = *target;
        }
        Ok(Self { recorded: Some(Recorded { number, game, shot: played.shot }), ..start })
    }

    pub(super) fn game(&self, now_ms: u64) -> Match {
        self.recorded.as_ref().map_or_else(|| Match::start(&self.lineup, now_ms), |it| it.game.clone())
    }

    /// The shot that was played from there.
    pub(super) fn cue(&self) -> Option<Shot> {
        self.recorded.as_ref().map(|recorded| recorded.shot)
    }

    pub(super) fn title(&self) -> String {
        match self.recorded {
            Some(Recorded { number, .. }) => tr!("Practice · Shot {number}", "연습 · 샷 {number}"),
            None => tr!("Practice", "연습"),
        }
    }
}

#[cfg(test)]
mod tests {
    use carom_shared::Dice;
    use carom_shared::carom::{MatchEvent, Preset};
    use carom_shared::game::{Actor, Moment};

    use super::*;

    #[test]
    fn a_recorded_position_asks_the_same_of_a_shot_as_the_match_did() {
        let mut hall = Rules::default();
        (hall.finishing_shots, hall.garak, hall.inning_limit, hall.shoot_out) = (1, 1, Some(6), true);
        let (mut dice, mut seen) = (Dice::new(1), [false; 3]);
        for (rules, targets) in [(hall, [10, 40]), (Preset::Federation.rules(Seating::Two), [1, 2])] {
            let players = targets.map(|target| ("A".parse().unwrap(), PlayerKind::Bot, Setup::new(target)));
            let mut game = Match::start(&local::lineup(rules, Seating::Two, players).unwrap(), 0);
            while let Some(turn) = game.position.turn {
                let before = game.clone();
                // The first side misses, so that the second plays, and then goes on to its finishing shot.
                let level = if turn.seat == 0 && turn.number > 2 { Level::Max } else { Level::Easy };
                let command = game.think(turn.seat, level, &mut dice).unwrap();
                let moment = Moment { now_ms: turn.opens_at_ms, random_bits: 0 };
                let events =
                    local::play(&mut game, moment, Actor { seat: turn.seat, is_person: false }, &command);
                let MatchEvent::Shot(played) = &events.unwrap()[0] else { continue };
                let tried = Start::recorded(1, &before, played).unwrap().game(0);
                assert_eq!((tried.terms(), tried.position.layout), (before.terms(), before.position.layout));
                let kinds = [turn.finishing, turn.seat == 1, !turn.opening];
                seen = std::array::from_fn(|kind| seen[kind] || kinds[kind]);
            }
        }
        assert_eq!(seen, [true; 3]);
    }
}
