//! What an organiser chooses for a tournament, and what they can do to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::{Tolerant, tolerant};

/// What is fixed when a tournament is made. Only the name has no default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct TournamentTerms {
    /// What the tournament is called, in 1 to 60 characters.
    pub name: String,
    /// Who meets whom.
    #[serde(deserialize_with = "tolerant")]
    pub format: TournamentFormat,
    /// In a round robin or a group, whether everyone meets twice.
    pub twice: bool,
    /// In a knock-out, whether those who lose the semi-finals play for third place.
    pub third_place: bool,
    /// How many groups there are, from 1 to 64. Without it there is one for every four entrants.
    pub groups: Option<u32>,
    /// How many go on from each group, from 1 to 8.
    pub advance: u32,
    /// Whether the entrants are pairs, who play 2v2.
    pub pairs: bool,
    /// Whether bot accounts may enter, and programs may play for members.
    pub bots: bool,
    /// Whether the matches are rated. That needs one target, and no bots.
    pub rated: bool,
    /// Whether only an organiser can enter people.
    pub closed: bool,
    /// How the entrants are put in order at the start.
    #[serde(deserialize_with = "tolerant")]
    pub seeding: Seeding,
    /// Every player's target, in points. Without it, each plays to their handicap as it stands at the start.
    pub target: Option<u32>,
    /// How many seconds a player has to come to a match, from 1 to 86,400.
    pub no_show_s: u32,
    /// The options of its rooms, which are those of billiards. Null stands for the defaults.
    pub rules: Value,
}

impl Default for TournamentTerms {
    fn default() -> Self {
        Self {
            name: String::new(),
            format: TournamentFormat::default(),
            twice: false,
            third_place: false,
            groups: None,
            advance: 2,
            pairs: false,
            bots: false,
            rated: false,
            closed: false,
            seeding: Seeding::default(),
            target: None,
            no_show_s: 300,
            rules: Value::Null,
        }
    }
}

/// Who meets whom in a tournament.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TournamentFormat {
    /// Everyone meets everyone.
    #[default]
    RoundRobin,
    /// Whoever loses is out.
    KnockOut,
    /// Each group plays a round robin, and its best go on to a knock-out.
    Groups,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for TournamentFormat {
    const UNKNOWN: Self = Self::Unknown;
}

/// How a tournament's entrants are put in order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Seeding {
    /// The strongest first, and equals in the order of their entry.
    #[default]
    Strength,
    /// In the order of their entry.
    Entry,
    /// By lot.
    Lot,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for Seeding {
    const UNKNOWN: Self = Self::Unknown;
}

/// What an organiser can do to a tournament. A `reason` is shown to everyone, and has 1 to 200 characters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TournamentAct {
    /// Enters all of these or none, before the start or late. One who has withdrawn comes back.
    Enter {
        /// For each entrant, a member's name, or a pair's two.
        entrants: Vec<Vec<String>>,
    },
    /// Takes an entrant out. After the start, their remaining matches are walkovers.
    Withdraw {
        /// The entrant's name, or that of one of a pair.
        entrant: String,
        /// Why, which may be left out.
        #[serde(default)]
        reason: String,
    },
    /// Makes the draw, and calls the first matches.
    Start,
    /// Stops calling matches and giving walkovers. Matches in play go on.
    Pause,
    /// Ends a pause.
    Resume,
    /// Ends the tournament with no winner, and closes its rooms.
    Cancel {
        /// Why, which may be left out.
        #[serde(default)]
        reason: String,
    },
    /// Says that a match is being played on a real table. It has no room then, and waits for its result.
    Table {
        /// The match's number.
        number: u32,
    },
    /// Enters a match's result, or corrects it.
    Result {
        /// The match's number.
        number: u32,
        /// The winner's name, or that of one of a pair. There is none for a draw, or for a walkover to which
        /// neither came.
        #[serde(default)]
        winner: Option<String>,
        /// Whether the match was not played.
        #[serde(default)]
        walkover: bool,
        /// The two sides' `score`, `innings` and `high_run`, in the match's order. Without them the match
        /// counts for no average.
        #[serde(default)]
        sides: Option<[ScoreLine; 2]>,
        /// Why.
        reason: String,
    },
    /// Has a match played again from its start.
    Replay {
        /// The match's number.
        number: u32,
        /// Why.
        reason: String,
    },
}

/// One side's figures in a match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct ScoreLine {
    /// The side's points.
    pub score: u32,
    /// How many of its shots scored.
    pub scoring_shots: u32,
    /// How many innings it played.
    pub innings: u32,
    /// The most scoring shots that it made in one inning.
    pub high_run: u32,
}
