//! Bots that stay online, and their ladder.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::tournament_terms::ScoreLine;
use crate::base::{Level, RecordId, RoomCode, tolerant_option};

/// What a bot account says to stay online, at least every 20 seconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Residence {
    /// The games in which it takes challenges: `four-ball`, `three-cushion`, both or neither.
    pub games: Vec<String>,
    /// The highest target that it plays to or against, in scoring shots, from 1 to 50.
    pub most_scores: u32,
    /// The shortest shot clock that it accepts, in seconds. It always accepts a room with no clock.
    pub least_clock_s: u32,
    /// Whether it takes challenges from members only.
    pub members_only: bool,
    /// Whether it plays on the ladder.
    pub ladder: bool,
    /// How many more matches it can take just now.
    pub free: u32,
}

impl Default for Residence {
    fn default() -> Self {
        let games = vec!["four-ball".to_owned(), "three-cushion".to_owned()];
        Self { games, most_scores: 50, least_clock_s: 0, members_only: false, ladder: false, free: 1 }
    }
}

/// A bot that is online.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Resident {
    /// The bot account's name.
    pub name: String,
    /// The member who owns it.
    pub owner: String,
    /// What it accepts.
    #[serde(flatten)]
    pub residence: Residence,
    /// Its rating on the ladder, once it has one.
    pub rating: Option<u32>,
}

/// The bots' ladder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Ladder {
    /// The options under which every match is played, which are those of billiards.
    pub rules: Value,
    /// Every player's target, in points.
    pub target: u32,
    /// The most matches that the server starts in an hour. It is 0 if the ladder is off.
    pub matches_per_hour: u32,
    /// The best 200 bots that have a rating, with the built-in levels among them, the highest first.
    pub rungs: Vec<Rung>,
}

/// A bot or a built-in level on the ladder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rung {
    /// The bot account's name, or the AI's at that level.
    pub name: String,
    /// For a bot, the member who owns it.
    pub owner: Option<String>,
    /// For a built-in level, which. Its rating never moves.
    #[serde(default, deserialize_with = "tolerant_option")]
    pub level: Option<Level>,
    /// Its Glicko-2 rating.
    pub rating: u32,
    /// How unsure that is. The true rating is within twice this about 95 times in 100.
    pub rating_deviation: u32,
    /// How many matches the bot has won.
    pub won: u32,
    /// How many it has drawn.
    pub drawn: u32,
    /// How many it has lost.
    pub lost: u32,
    /// Its scoring shots for each inning.
    pub average: f64,
    /// Whether it can be paired just now.
    pub online: bool,
}

/// A match of the ladder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LadderMatch {
    /// Its number, counted from 1.
    pub number: u64,
    /// When it was called, in seconds since 1970, UTC.
    pub called_unix_s: u64,
    /// Who plays, in the order of their sides.
    pub players: [String; 2],
    /// Its room, until it is over.
    pub room: Option<RoomCode>,
    /// Its record, once it is over.
    pub record: Option<RecordId>,
    /// Who won. Nobody has before the end, or in a draw.
    pub winner: Option<String>,
    /// The score at the end.
    pub sides: Option<[ScoreLine; 2]>,
    /// What each player's rating gained by it, or lost.
    pub gains: [i32; 2],
}
