//! Positions in which to practise one route.

use std::f64::consts::TAU;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::naming::RouteName;
use super::route::{CHANCE_SLIPS, Lesson, Route, chance};
use crate::Dice;
use crate::carom::ai::{Search, is_plain};
use crate::carom::{Ball, Layout, Rules, Shot, Terms};

/// The shots spent on one layout, and on all the layouts that are tried for one drill.
const SEARCH_SHOTS: u32 = 3000;
const MOST_SHOTS: u32 = 200_000;
/// No ball's centre lies nearer than this to a cushion or to another ball's, so that the cue has room.
const ROOM_MM: f64 = 120.0;
/// Scattered reds seldom line up for a follow, so its second red is put within this turn of straight on.
const FOLLOW_TURN_RAD: f64 = 0.5;

/// How hard a drill is, by the chance of its answer under the standard cue error. The answer comes from a brief
/// search, so the same route may have a likelier shot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// The answer scores at least 80 % of the time.
    Easy,
    /// The answer scores from 60 to 80 % of the time.
    Normal,
    /// The answer scores from 30 to 60 % of the time.
    Hard,
}

impl Grade {
    /// Every grade, the easiest first.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    fn chances(self) -> Range<f64> {
        match self {
            Self::Easy => 0.8..f64::INFINITY,
            Self::Normal => 0.6..0.8,
            Self::Hard => 0.3..0.6,
        }
    }

    /// How far from the cue ball one object ball is put. Distance does the most to make a shot hard.
    fn reach_mm(self) -> [f64; 2] {
        match self {
            Self::Easy => [200.0, 550.0],
            Self::Normal => [400.0, 1100.0],
            Self::Hard => [700.0, 1800.0],
        }
    }
}

/// A position in which white is to score by one route.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Drill {
    /// How hard it is.
    pub grade: Grade,
    /// The game, the table and the cloth, with every other option at its default.
    pub rules: Rules,
    /// Where the balls lie.
    pub layout: Layout,
    /// An answer, whose name is the route to be played.
    pub route: Route,
}

impl Drill {
    /// Gives what a shot must do to score.
    pub fn terms(&self) -> Terms {
        terms_of(&self.rules)
    }

    /// Says whether a shot scores, and does so by the drill's route.
    pub fn is_made(&self, shot: Shot) -> bool {
        let (terms, run) = (self.terms(), self.terms().play(&self.layout, shot));
        terms.judge(&run).scored && RouteName::of(terms, &run) == self.route.name
    }
}

/// Makes one drill of the set for a route and a grade, which is the same for everyone. Only the game, the table
/// and the cloth of `rules` count. Gives `None` if the game does not teach that route, or if 200,000 simulated
/// shots find no position.
pub fn drill(rules: &Rules, name: RouteName, grade: Grade, number: u32) -> Option<Drill> {
    if !RouteName::taught_in(rules.game).contains(&name) {
        return None;
    }
    let rules = Rules { table: rules.table, cloth: rules.cloth, ..Rules::of(rules.game) };
    let (terms, mut spent) = (terms_of(&rules), 0);
    let dice = &mut Dice::new((name as u64) << 40 | (grade as u64) << 32 | u64::from(number));
    while spent + SEARCH_SHOTS + CHANCE_SLIPS + 2 <= MOST_SHOTS {
        let layout = scattered(&rules, name, grade, dice);
        let lesson = Lesson::<1> { layout, terms, only: Some(name) };
        let mut search = Search::new(&layout, terms, lesson, [SEARCH_SHOTS, 0], Dice::new(dice.bits()));
        let found = search.finish();
        spent += search.spent();
        let Some(shot) =
            found.map(|line| line.shot).filter(|shot| is_plain(terms, &terms.play(&layout, *shot)))
        else {
            continue;
        };
        spent += CHANCE_SLIPS + 2;
        let route = Route::new(&layout, terms, shot, chance(&layout, terms, shot, dice.bits()));
        if grade.chances().contains(&route.chance) {
            return Some(Drill { grade, rules, layout, route });
        }
    }
    None
}

fn terms_of(rules: &Rules) -> Terms {
    Terms::new(rules, Ball::White, rules.game.default_target(), false)
}

/// Places the game's balls on whole millimetres, with the first red within the grade's reach of white.
fn scattered(rules: &Rules, name: RouteName, grade: Grade, dice: &mut Dice) -> Layout {
    let (size_mm, [least_mm, most_mm]) = (rules.table.size_mm(), grade.reach_mm());
    let opening = rules.game.opening_layout(rules.table);
    loop {
        let mut places = Ball::ALL.map(|_| size_mm.map(|size_mm| libm::round(dice.between(0.0, size_mm))));
        let (bearing_rad, reach_mm) = (dice.between(0.0, TAU), dice.between(least_mm, most_mm));
        places[Ball::Red1 as usize] = moved(places[Ball::White as usize], bearing_rad, reach_mm);
        if name == RouteName::Follow {
            let onward_rad = bearing_rad + dice.between(-FOLLOW_TURN_RAD, FOLLOW_TURN_RAD);
            let onward_mm = dice.between(least_mm / 2.0, most_mm);
            places[Ball::Red2 as usize] = moved(places[Ball::Red1 as usize], onward_rad, onward_mm);
        }
        let has_room = places.iter().enumerate().all(|(index, at_mm)| {
            (0..2).all(|axis| (ROOM_MM..=size_mm[axis] - ROOM_MM).contains(&at_mm[axis]))
                && places[..index]
                    .iter()
                    .all(|to_mm| libm::hypot(to_mm[0] - at_mm[0], to_mm[1] - at_mm[1]) >= ROOM_MM)
        });
        if has_room {
            let places = opening.balls_mm().iter().map(|(ball, _)| (ball, places[ball as usize]));
            return Layout::trusted(rules.table, places.collect());
        }
    }
}

fn moved([x, y]: [f64; 2], bearing_rad: f64, by_mm: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(bearing_rad);
    [x + by_mm * cos, y + by_mm * sin].map(libm::round)
}
