//! A tournament as everyone sees it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tournament_terms::{ScoreLine, TournamentTerms};
use crate::base::{RecordId, RoomCode, Tolerant, tolerant, tolerant_option};

/// A tournament's id, which is written and read as a room's code is.
pub type TournamentId = RoomCode;

/// A tournament as the list of them shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TournamentSummary {
    /// Its id.
    pub tournament: TournamentId,
    /// Its page. It is a path if the server has no public address.
    pub link: String,
    /// What its organiser chose.
    pub terms: TournamentTerms,
    /// How far it has come.
    #[serde(deserialize_with = "tolerant")]
    pub phase: TournamentPhase,
    /// Whether an organiser has paused it.
    pub paused: bool,
    /// Whether an organiser has cancelled it. It is finished then.
    pub cancelled: bool,
    /// How many have entered.
    pub entrants: u32,
    /// Who has won it.
    pub winner: Option<String>,
    /// When it was made, in seconds since 1970, UTC.
    pub made_unix_s: u64,
}

impl TournamentSummary {
    /// Describes a tournament that nobody has entered.
    pub fn new(tournament: TournamentId, terms: TournamentTerms, made_unix_s: u64) -> Self {
        let (link, phase) = (format!("/t/{tournament}"), TournamentPhase::Entering);
        Self {
            tournament,
            link,
            terms,
            phase,
            paused: false,
            cancelled: false,
            entrants: 0,
            winner: None,
            made_unix_s,
        }
    }
}

/// How far a tournament has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TournamentPhase {
    /// It has not started.
    #[default]
    Entering,
    /// Some match has no result yet.
    Playing,
    /// It is over.
    Finished,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for TournamentPhase {
    const UNKNOWN: Self = Self::Unknown;
}

/// A whole tournament, or what has changed in it since an earlier version.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Tournament {
    /// Its terms and its phase.
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// A number that rises with every change but a live score.
    pub version: u64,
    /// Whether `matches` has only those that are on or have changed, to be merged by number. If the version is
    /// also the one that was asked about, the other lists are empty because they have not changed.
    pub partial: bool,
    /// Every entrant, the best first. Before the start they are in the order of their entry.
    pub standings: Vec<Standing>,
    /// The groups' own tables, if it has groups.
    pub groups: Vec<Group>,
    /// The matches whose entrants are known, by number. A bye is no match.
    pub matches: Vec<Pairing>,
    /// The knock-out's places, round by round and from the top down, with that for third place last. The winners
    /// of two neighbours meet in the next round.
    pub bracket: Vec<BracketPlace>,
    /// What organisers have done since the start, oldest first.
    pub notes: Vec<Note>,
}

impl Tournament {
    /// Describes a whole tournament with nothing in its lists.
    pub fn new(summary: TournamentSummary, version: u64) -> Self {
        let (standings, groups, matches, bracket, notes) = Default::default();
        Self { summary, version, partial: false, standings, groups, matches, bracket, notes }
    }
}

/// An entrant's line in a table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Standing {
    /// The place, counted from 1. No two share one.
    pub rank: u32,
    /// The member's name, or a pair's two with ` + ` between them.
    pub entrant: String,
    /// The member, or the pair's two.
    pub members: Vec<String>,
    /// Those of them that are bot accounts.
    #[serde(default)]
    pub bots: Vec<String>,
    /// The entrant's place in the seeding, counted from 1, once the draw is made.
    pub seed: Option<u32>,
    /// The entrant's target in points, once the draw is made. A pair's is the sum of two.
    pub target: Option<u32>,
    /// Whether the entrant has withdrawn.
    pub withdrawn: bool,
    /// How many matches have a result, walkovers included.
    pub played: u32,
    /// How many the entrant won.
    pub won: u32,
    /// How many were drawn.
    pub drawn: u32,
    /// How many the entrant lost.
    pub lost: u32,
    /// 2 for each win, and 1 for each draw.
    pub points: u32,
    /// Scoring shots for each inning.
    pub average: f64,
    /// With handicaps, the share of their target that the entrant makes in an inning. It ranks in place of the
    /// average.
    pub share: Option<f64>,
    /// The most scoring shots in one inning.
    pub high_run: u32,
    /// What puts this entrant above the next. The last has none, and nobody has before the start.
    #[serde(default, deserialize_with = "tolerant_option")]
    pub above_by: Option<Ground>,
    /// In a group's table, whether the entrant goes on to the knock-out as things stand.
    pub advances: bool,
}

/// Why one entrant is above another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ground {
    /// They have got further in the knock-out.
    KnockOut,
    /// They have a higher place in their group.
    GroupPlace,
    /// They have more points.
    #[default]
    Points,
    /// They have a higher average, or share of their handicap.
    Average,
    /// They have a higher run.
    HighRun,
    /// They have more points from the matches between those who are level.
    HeadToHead,
    /// The lot that was drawn as they entered.
    Lot,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for Ground {
    const UNKNOWN: Self = Self::Unknown;
}

/// One group's table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Group {
    /// `A`, `B` and so on.
    pub name: String,
    /// Its entrants, the best first, by the group's matches alone.
    pub standings: Vec<Standing>,
}

/// One match of a tournament.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pairing {
    /// The number by which an organiser names it. Numbers may have gaps.
    pub number: u32,
    /// Its round, counted from 1. A knock-out after groups counts from 1 again.
    pub round: u32,
    /// The name of its group, if it is a group's.
    pub group: Option<String>,
    /// In a knock-out, how many places its round has for entrants: 2 in the final and 4 in the semi-finals.
    pub round_of: Option<u32>,
    /// Whether it is for third place.
    pub third_place: bool,
    /// Who plays, in the order of their sides.
    pub entrants: [String; 2],
    /// How far it has come.
    #[serde(deserialize_with = "tolerant")]
    pub status: PairingStatus,
    /// Its room, while it is called or in play.
    pub room: Option<RoomCode>,
    /// While it is called, which sides have come.
    pub come: [bool; 2],
    /// While it is called, when a walkover is due, in seconds since 1970, UTC.
    pub no_show_unix_s: Option<u64>,
    /// The score so far or at the end, if there is one.
    pub sides: Option<[ScoreLine; 2]>,
    /// Who won. Nobody has before the end, in a draw, or if neither came to a match outside a knock-out.
    pub winner: Option<String>,
    /// Whether it was settled without being played.
    pub walkover: bool,
    /// Whether an organiser entered the result.
    pub entered: bool,
    /// Its record, if it was played to its end in a room.
    pub record: Option<RecordId>,
}

/// How far a tournament's match has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PairingStatus {
    /// It waits until both entrants are free.
    #[default]
    Waiting,
    /// Its players have been called, and some are still to come.
    Called,
    /// It is being played in its room.
    Playing,
    /// It is being played on a real table.
    AtTable,
    /// It has a result.
    Over,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for PairingStatus {
    const UNKNOWN: Self = Self::Unknown;
}

/// A place for one match in a knock-out's bracket.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BracketPlace {
    /// The number that its match has, or will have once both entrants are known.
    pub number: u32,
    /// Its round in the knock-out, counted from 1.
    pub round: u32,
    /// Whether it is for third place.
    pub third_place: bool,
    /// Those who are known to have reached it.
    pub entrants: [Option<String>; 2],
    /// In the first round after groups, the group and place that each side comes from, such as `A1`.
    pub from: [Option<String>; 2],
    /// Whether it has no match, because one side at least is empty.
    pub bye: bool,
}

/// Something that an organiser did during a tournament, or a withdrawal.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Note {
    /// When, in seconds since 1970, UTC.
    pub at_unix_s: u64,
    /// Who did it. It is empty if the server withdrew a member who was banned or deleted.
    pub by: String,
    /// What was done: the `type` of an act, or `correct` for a result that replaced another.
    pub act: String,
    /// The match concerned, if one is.
    pub number: Option<u32>,
    /// The entrants concerned.
    pub entrants: Vec<String>,
    /// The reason that was given, which may be empty.
    pub reason: String,
    /// The numbers of the other matches that it undid.
    pub undid: Vec<u32>,
}

/// The answer to an organiser's act.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Acted {
    /// False if nothing was done, because the act undoes matches that the request did not list.
    pub done: bool,
    /// The other matches that the act undoes, as they were before it.
    pub undoes: Vec<Pairing>,
}

/// A room in which a member is wanted: for a tournament's match, the ladder's, or a challenge to a resident bot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Call {
    /// The room. A `join` hello with the member's key answers the call.
    pub room: RoomCode,
    /// The tournament, if the match is one's.
    pub tournament: Option<TournamentId>,
    /// That tournament's name.
    pub name: Option<String>,
    /// Whom the member is to play, in a tournament.
    pub opponent: Option<String>,
    /// How many seconds are left before a walkover. There is none once the match is in play, or during a pause.
    pub no_show_in_s: Option<u32>,
}

impl Call {
    /// Describes a call that belongs to no tournament.
    pub fn new(room: RoomCode) -> Self {
        Self { room, tournament: None, name: None, opponent: None, no_show_in_s: None }
    }
}
