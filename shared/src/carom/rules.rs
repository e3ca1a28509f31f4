//! The two games and a room's options.

use std::fmt;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::physics::Model;
use super::{Ball, Layout, Table};
use crate::base::is_default;

/// Which game of billiards is played.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Discipline {
    /// Four-ball (4구), in which the cue ball must hit both reds.
    #[default]
    FourBall,
    /// Three-cushion (3구), in which the cue ball must hit both other balls, with three cushions before the
    /// second.
    ThreeCushion,
}

/// White starts this far to the right of the head spot, on either table.
const OPENING_OFFSET_MM: f64 = 160.0;

impl Discipline {
    /// Gives the points that one scoring shot earns: 10 in four-ball, and 1 in three-cushion.
    pub fn points_per_score(self) -> u32 {
        match self {
            Self::FourBall => 10,
            Self::ThreeCushion => 1,
        }
    }

    /// Gives the target, in points, of a player who has not chosen one. It takes three scores.
    pub fn default_target(self) -> u32 {
        3 * self.points_per_score()
    }

    /// Fails unless a target, in points, is a whole number of scores from 1 to 50.
    pub fn check_target(self, target: u32) -> Result<(), RulesError> {
        let step = self.points_per_score();
        let is_legal = target.is_multiple_of(step) && (1..=50).contains(&(target / step));
        if is_legal { Ok(()) } else { Err(RulesError::Target(self)) }
    }

    /// Gives the two balls that this cue ball must touch in order to score.
    pub fn object_balls(self, cue_ball: Ball) -> [Ball; 2] {
        match self {
            Self::FourBall => [Ball::Red1, Ball::Red2],
            Self::ThreeCushion => [Ball::Red1, cue_ball.other_cue_ball()],
        }
    }

    /// Gives the far red, which the opening shot must touch first.
    pub fn opening_ball(self) -> Ball {
        match self {
            Self::FourBall => Ball::Red2,
            Self::ThreeCushion => Ball::Red1,
        }
    }

    /// Places the balls as they lie at the start of a match on this table.
    pub fn opening_layout(self, table: Table) -> Layout {
        let [length_mm, width_mm] = table.size_mm();
        let spot = |fraction: f64| [fraction * length_mm, width_mm / 2.0];
        let white = (Ball::White, [length_mm / 4.0, width_mm / 2.0 - OPENING_OFFSET_MM]);
        let others: &[_] = match self {
            Self::FourBall => {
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
    /// The cloth of an ordinary billiard hall, which physics version 1 plays.
    #[default]
    Hall,
    /// The cloth and the cushions of a match table, fitted to filmed play, which physics version 2 plays.
    Match,
}

impl Cloth {
    /// Gives the physics that plays shots on this cloth.
    pub fn model(self) -> Model {
        match self {
            Self::Hall => Model::V1,
            Self::Match => Model::V2,
        }
    }
}

/// The options of a billiards room, each of which has a default. Decoding them does not check their ranges,
/// which in Rust is the job of `Rules::check`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Rules {
    /// Whether the room plays four-ball or three-cushion.
    #[serde(deserialize_with = "named::game")]
    pub game: Discipline,
    /// The table, which sets the size of the cloth and of the balls.
    #[serde(deserialize_with = "named::table")]
    pub table: Table,
    /// The cloth, which chooses the physics. Messages leave it out at its default, which the first release
    /// assumes.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::cloth")]
    pub cloth: Cloth,
    /// In four-ball, how many cushions the cue ball must touch before the second red, from 0 to 3.
    #[serde(deserialize_with = "named::required_cushions")]
    pub required_cushions: u8,
    /// In four-ball, how many cushions the cue ball must touch before the first red, from 0 to 2.
    #[serde(deserialize_with = "named::garak")]
    pub garak: u8,
    /// In four-ball, whether touching the other cue ball is a foul for a player whose own target is above 30.
    #[serde(deserialize_with = "named::opponent_foul")]
    pub opponent_foul: bool,
    /// In four-ball, whether a foul, or hitting neither red, costs 10 points.
    #[serde(deserialize_with = "named::foul_penalty")]
    pub foul_penalty: bool,
    /// In four-ball, how many scores with three cushions a side must make after its target, from 0 to 3.
    #[serde(deserialize_with = "named::finishing_shots")]
    pub finishing_shots: u8,
    /// The seconds allowed for a shot, from 5 to 600, counted from when the turn opens. Without it there is
    /// no limit.
    #[serde(deserialize_with = "named::clock_s")]
    pub clock_s: Option<u16>,
    /// Whether the server adds a small random error to each shot.
    #[serde(deserialize_with = "named::cue_error")]
    pub cue_error: bool,
    /// Whether bots must wait for the balls to stop even when no person is seated.
    #[serde(deserialize_with = "named::real_time")]
    pub real_time: bool,
    /// Whether clients should hide their preview of the shot.
    #[serde(deserialize_with = "named::no_aim_line")]
    pub no_aim_line: bool,
    /// Whether the cue may be raised for a massé. This option and those below are left out of messages at
    /// their defaults.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::masse")]
    pub masse: bool,
    /// Whether the second side gets one more inning, from the opening layout, when the opener's side
    /// finishes first. If it finishes too, the match is drawn. It needs two sides.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::equalising_inning")]
    pub equalising_inning: bool,
    /// The innings that each side gets, from 1 to 200. After them the greatest share of a target wins, and
    /// equal shares draw.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::inning_limit")]
    pub inning_limit: Option<u16>,
    /// Whether a draw is settled by a shoot-out. It needs `equalising_inning` or `inning_limit`.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::shoot_out")]
    pub shoot_out: bool,
    /// How many time-outs each player has, from 0 to 4. One is spent when the clock runs out, and doubles
    /// that shot's time. It needs `clock_s`.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::time_outs")]
    pub time_outs: u8,
    /// In three-cushion, whether the opener picks a starting spot, 182.5 mm from the centre line, and must
    /// reach the red before any cushion.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::federation_opening")]
    pub federation_opening: bool,
    /// Whether it is a foul to play into a ball or a cushion that the cue ball touches. A shooter whose ball
    /// touches another may then ask for a respot.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::frozen_balls")]
    pub frozen_balls: bool,
    /// In 2v2, whether a player who scores shoots again. Otherwise partners alternate shot by shot.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::scorer_keeps_cue")]
    pub scorer_keeps_cue: bool,
    /// Whether the side with the lowest target opens. Otherwise the sides open in rotation.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::lower_target_opens")]
    pub lower_target_opens: bool,
    /// Whether a side may take its last shot back if every other side agrees.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::take_back")]
    pub take_back: bool,
    /// Whether clients may offer the coach's hints to every player. Such a match is never rated, and moves no
    /// handicap.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "named::hints")]
    pub hints: bool,
}

/// Decoders whose errors say which option was wrong.
mod named {
    use serde::de::{Deserialize, Deserializer, Error};

    macro_rules! decoders {
        ($complaint:literal: $($option:ident)*) => {$(
            pub(super) fn $option<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<T, D::Error> {
                T::deserialize(value)
                    .map_err(|cause| Error::custom(format!("{} {}: {cause}", stringify!($option), $complaint)))
            }
        )*};
    }

    decoders!("is out of range": masse equalising_inning inning_limit shoot_out time_outs
        federation_opening frozen_balls scorer_keeps_cue lower_target_opens take_back hints);
    // The first release refuses a bad value of its own options, and any unknown name, as malformed.
    decoders!("cannot be read": game table cloth required_cushions garak opponent_foul foul_penalty
        finishing_shots clock_s cue_error real_time no_aim_line);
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
            masse: false,
            equalising_inning: false,
            inning_limit: None,
            shoot_out: false,
            time_outs: 0,
            federation_opening: false,
            frozen_balls: false,
            scorer_keeps_cue: false,
            lower_target_opens: false,
            take_back: false,
            hints: false,
        }
    }
}

impl Rules {
    /// Gives the rules of this game with every other option at its default.
    pub fn of(game: Discipline) -> Self {
        Self { game, ..Self::default() }
    }

    /// Says whether any of the competition rules is on. The cloth and massé are not among them.
    pub fn has_competition_rules(&self) -> bool {
        self.equalising_inning
            || self.inning_limit.is_some()
            || self.shoot_out
            || self.time_outs > 0
            || self.federation_opening
            || self.frozen_balls
            || self.scorer_keeps_cue
            || self.lower_target_opens
            || self.take_back
    }
}

/// What each billiards player chooses before a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Setup {
    /// The points that the player needs to win (다마수): 10 to 500 in tens in four-ball, and 1 to 50 in
    /// three-cushion.
    pub target: u32,
}

impl Setup {
    /// Chooses a target in points, without checking it: see [`Discipline::check_target`].
    pub fn new(target: u32) -> Self {
        Self { target }
    }
}

/// Why a room's rules, a player's target or a shot under those rules cannot be played.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// The target is not one that this game allows.
    #[error("a {0} target must be from {range}", range = if *.0 == Discipline::FourBall { "10 to 500, in tens" } else { "1 to 50" })]
    Target(Discipline),
    /// An option is outside its range.
    #[error("{option} must be from {} to {}", range.start(), range.end())]
    Option {
        /// The option's name, as it is written in [`Rules`].
        option: &'static str,
        /// The values that it may have.
        range: RangeInclusive<u16>,
    },
    /// The option of this name is set, but the game is not four-ball.
    #[error("{0} is an option of four-ball only")]
    FourBallOnly(&'static str),
    /// The option of this name is set, but the game is not three-cushion.
    #[error("{0} is an option of three-cushion only")]
    ThreeCushionOnly(&'static str),
    /// The option of this name is set, but there is no shot clock.
    #[error("{0} needs a shot clock; set clock_s too")]
    NeedsClock(&'static str),
    /// The option of this name is set, but no match could be drawn.
    #[error("{0} settles a draw, so it needs equalising_inning or inning_limit too")]
    NeedsDraw(&'static str),
    /// The option of this name is set, but there are not exactly two sides.
    #[error("{0} needs two sides: a seating of 2 or 2v2")]
    NeedsTwoSides(&'static str),
    /// The option of this name is set, but one player plays alone.
    #[error("{0} needs an opponent")]
    NeedsOpponent(&'static str),
    /// A shot's cue is raised, but the rules do not have `masse`.
    #[error("elevation_deg must be 0 unless the option masse is on")]
    NoMasse,
}
