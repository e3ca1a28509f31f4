//! The two games and a room's options.

use std::fmt;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::physics::Model;
use super::{Ball, Layout, Table};
use crate::base::known;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Discipline {
    /// 4구: hit both reds.
    #[default]
    FourBall,
    /// 3구: hit both other balls, with three cushions before the second.
    ThreeCushion,
    /// A value from a later release. [`Rules`] never decode with it, and it is scored as the default.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// White starts this far to the right of the head spot, on either table.
const OPENING_OFFSET_MM: f64 = 160.0;

impl Discipline {
    pub fn points_per_score(self) -> u32 {
        match self {
            Self::FourBall | Self::Unknown => 10,
            Self::ThreeCushion => 1,
        }
    }

    pub fn default_target(self) -> u32 {
        3 * self.points_per_score()
    }

    pub fn check_target(self, target: u32) -> Result<(), RulesError> {
        let step = self.points_per_score();
        let is_legal = target.is_multiple_of(step) && (1..=50).contains(&(target / step));
        if is_legal { Ok(()) } else { Err(RulesError::Target(self)) }
    }

    /// The two balls that a score must touch.
    pub fn object_balls(self, cue_ball: Ball) -> [Ball; 2] {
        match self {
            Self::FourBall | Self::Unknown => [Ball::Red1, Ball::Red2],
            Self::ThreeCushion => [Ball::Red1, cue_ball.other_cue_ball()],
        }
    }

    /// The far red, which the opening shot must touch first.
    pub fn opening_ball(self) -> Ball {
        match self {
            Self::FourBall | Self::Unknown => Ball::Red2,
            Self::ThreeCushion => Ball::Red1,
        }
    }

    pub fn opening_layout(self, table: Table) -> Layout {
        let [length_mm, width_mm] = table.size_mm();
        let spot = |fraction: f64| [fraction * length_mm, width_mm / 2.0];
        let white = (Ball::White, [length_mm / 4.0, width_mm / 2.0 - OPENING_OFFSET_MM]);
        let others: &[_] = match self {
            Self::FourBall | Self::Unknown => {
                &[(Ball::Yellow, spot(0.875)), (Ball::Red1, spot(0.25)), (Ball::Red2, spot(0.75))]
            }
            Self::ThreeCushion => &[(Ball::Yellow, spot(0.25)), (Ball::Red1, spot(0.75))],
        };
        Layout::trusted(table, others.iter().copied().chain([white]).collect())
    }
}

impl fmt::Display for Discipline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How the balls run. Each cloth has a physics model of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cloth {
    /// That of an ordinary billiard hall.
    #[default]
    Hall,
    /// A value from a later release. [`Rules`] never decode with it, and it is played as the default.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl Cloth {
    /// The physics that plays shots on this cloth.
    pub fn model(self) -> Model {
        match self {
            Self::Hall | Self::Unknown => Model::V1,
        }
    }

    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// A room's options. Unchecked until [`Rules::check`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Rules {
    #[serde(deserialize_with = "known")]
    pub game: Discipline,
    #[serde(deserialize_with = "known")]
    pub table: Table,
    /// Chooses the physics. It is left out of messages at its default, which the first release assumes.
    #[serde(deserialize_with = "known", skip_serializing_if = "Cloth::is_default")]
    pub cloth: Cloth,
    /// Four-ball: the fewest cushions before the second red, 0 to 3.
    pub required_cushions: u8,
    /// Four-ball: the fewest cushions before the first red, 0 to 2.
    pub garak: u8,
    /// Four-ball: touching the other cue ball is a foul for a player whose own target is above 30.
    pub opponent_foul: bool,
    /// Four-ball: a foul, or hitting nothing, costs 10 points.
    pub foul_penalty: bool,
    /// Four-ball: scores with three cushions that are needed after the target, 0 to 3.
    pub finishing_shots: u8,
    /// Seconds for a shot, 5 to 600, from when the balls stop.
    pub clock_s: Option<u16>,
    /// The server adds a small random error to each shot.
    pub cue_error: bool,
    /// Bots wait for the balls to stop even with no person seated.
    pub real_time: bool,
    /// Clients hide the preview.
    pub no_aim_line: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            game: Discipline::default(),
            table: Table::default(),
            cloth: Cloth::default(),
            required_cushions: 0,
            garak: 0,
            opponent_foul: true,
            foul_penalty: false,
            finishing_shots: 0,
            clock_s: None,
            cue_error: false,
            real_time: false,
            no_aim_line: false,
        }
    }
}

impl Rules {
    pub fn of(game: Discipline) -> Self {
        Self { game, ..Self::default() }
    }

    pub fn check(&self) -> Result<(), RulesError> {
        let four_ball_options = [
            ("required_cushions", self.required_cushions, 3),
            ("garak", self.garak, 2),
            ("finishing_shots", self.finishing_shots, 3),
            ("foul_penalty", self.foul_penalty.into(), 1),
        ];
        for (option, value, most) in four_ball_options {
            within(option, value.into(), 0..=most)?;
            if value != 0 && self.game != Discipline::FourBall {
                return Err(RulesError::FourBallOnly(option));
            }
        }
        self.clock_s.map_or(Ok(()), |clock_s| within("clock_s", clock_s, 5..=600))
    }
}

fn within(option: &'static str, value: u16, range: RangeInclusive<u16>) -> Result<(), RulesError> {
    if range.contains(&value) { Ok(()) } else { Err(RulesError::Option { option, range }) }
}

/// What each player chooses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Setup {
    /// 다마수, in the game's own points.
    pub target: u32,
}

impl Setup {
    pub fn new(target: u32) -> Self {
        Self { target }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    #[error("a {0} target must be from {range}", range = if *.0 == Discipline::FourBall { "10 to 500, in tens" } else { "1 to 50" })]
    Target(Discipline),
    #[error("{option} must be from {} to {}", range.start(), range.end())]
    Option { option: &'static str, range: RangeInclusive<u16> },
    #[error("{0} is an option of four-ball only")]
    FourBallOnly(&'static str),
}
