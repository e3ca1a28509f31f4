//! Whole matches, played as a room plays them.

use std::ops::Range;

use carom_shared::Dice;
use carom_shared::carom::{Judge, Match, MatchCommand, MatchEvent, Reason, Rules, Setup, Shot, Touch};
use carom_shared::game::{Actor, Game, Moment};
use carom_shared::local;
use carom_shared::room::{Level, PlayerKind, Seating};

use super::solving::is_known;

/// A trial with the AI in every seat. Only side 0 may finish, so that each match shows how long that takes.
#[derive(Debug, Clone, Copy)]
pub struct Contest {
    /// The options that the matches are played under.
    pub rules: Rules,
    /// How many seats the AI fills, and how they form sides.
    pub seating: Seating,
    /// How well the AI plays in every seat.
    pub level: Level,
    /// Each player's own target, in points.
    pub target: u32,
}

/// What side 0 did. A miss is a shot that does not score as it was meant, before any cue error.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many innings it took to finish, for each match.
    pub innings: Vec<f64>,
    /// How many shots it played, over all the matches.
    pub shots: u32,
    /// How many of its shots were misses.
    pub misses: u32,
    /// How many of its tries were meant to go a [known way](is_known).
    pub known_tries: u32,
    /// How many of its tries were meant to go to a cushion first.
    pub bank_tries: u32,
    /// How many misses, as played, were a foul or hit nothing.
    pub illegal_misses: u32,
    /// How many misses scored after all, through cue error.
    pub flukes: u32,
    /// For each miss that, as played, hit one object ball, how many millimetres from the other the cue ball
    /// stopped.
    pub gaps_mm: Vec<f64>,
    /// How many of those would have scored if the cue ball had touched the other ball where it stopped.
    pub one_touch_short: u32,
    /// The power that each miss was meant to have, in percent.
    pub miss_powers_pct: Vec<f64>,
}

impl Contest {
    /// Makes a contest in which the AI plays by itself, as in practice.
    pub fn alone(rules: Rules, level: Level, target: u32) -> Self {
        Self { rules, seating: Seating::One, level, target }
    }

    /// Starts one match. Panics if the rules or the target are not legal.
    pub fn start(&self) -> Match {
        let ai = (self.level.ai_name(), PlayerKind::Ai, Setup::new(self.target));
        let lineup = local::lineup(self.rules, self.seating, self.seating.seats().map(|_| ai.clone()));
        Match::start(&lineup.expect("legal rules and targets"), 0)
    }

    /// Plays one whole match for each seed, and adds up what side 0 did.
    pub fn play(&self, seeds: Range<u64>) -> Tally {
        let mut tally = Tally::default();
        for seed in seeds {
            let (mut game, mut dice) = (self.start(), Dice::new(seed));
            while !game.is_over() {
                self.play_turn(&mut game, &mut dice, &mut tally);
            }
            tally.innings.push(game.position.sides[0].innings.into());
        }
        tally
    }

    fn play_turn(&self, game: &mut Match, dice: &mut Dice, tally: &mut Tally) {
        game.position.sides[1..].iter_mut().for_each(|side| (side.score, side.innings) = (0, 0));
        let seat = game.position.turn.expect("the match goes on").seat;
        let command = game.think(seat, self.level, dice).expect("it is this seat's turn");
        let moment = Moment { now_ms: 0, random_bits: dice.bits().into() };
        let (before, actor) = (game.clone(), Actor { seat, is_person: false });
        for event in local::play(game, moment, actor, &command).expect("a legal command") {
            if let (MatchCommand::Shoot { shot, .. }, MatchEvent::Shot(played)) = (command, &event)
                && self.seating.side_of(seat) == 0
            {
                tally.note(&before, shot, played.shot);
            }
        }
    }
}

impl Tally {
    fn note(&mut self, game: &Match, meant: Shot, played: Shot) {
        let (layout, terms) = (&game.position.layout, game.terms().expect("the match goes on"));
        self.shots += 1;
        if terms.scores(layout, meant) {
            let run = terms.play(layout, meant);
            self.known_tries += u32::from(is_known(terms, &run));
            self.bank_tries += u32::from(matches!(run.contacts()[0].with, Touch::Cushion(_)));
            return;
        }
        self.misses += 1;
        self.miss_powers_pct.push(meant.power_permille() as f64 / 10.0);
        let (run, mut judge) = (terms.play(layout, played), Judge::of_shot(terms, layout, played));
        let own = run.contacts().iter().filter(|contact| contact.ball == terms.cue_ball);
        own.for_each(|contact| judge.touch(contact.with));
        self.flukes += u32::from(judge.verdict().scored);
        if matches!(judge.verdict().reason, Some(Reason::Foul | Reason::NothingHit)) {
            self.illegal_misses += 1;
        } else if let Some(needed) = judge.untouched().next() {
            let [[x, y], [needed_x, needed_y]] =
                [terms.cue_ball, needed].map(|ball| run.rest().balls_mm().get(ball).expect("on the table"));
            self.gaps_mm
                .push(libm::hypot(x - needed_x, y - needed_y) - 2.0 * layout.table().ball_radius_mm());
            judge.touch(Touch::Ball(needed));
            self.one_touch_short += u32::from(judge.verdict().scored);
        }
    }
}
