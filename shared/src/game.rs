//! The [`Game`] trait, which is all that a room needs to know of a game.

use std::fmt::Debug;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Dice;
pub use crate::base::Charset;
use crate::base::{
    Code, Level, MemberId, Name, PlayerId, PlayerKind, RecordId, Refusal, Seat, Seating, tolerant,
};
pub use crate::check::{Check, Mismatch};

/// One match of a game, as a pure state machine. The value is also the snapshot that clients get.
///
/// The server calls the methods that give events, commits those events, and then applies them. Clients
/// check and apply the same events. Only `apply` and `notice` change anything.
pub trait Game: Wire {
    /// The game's name in messages and records.
    const KIND: &'static str;
    /// The version of the game's first physics, which every client has. Later versions are added beside it,
    /// and a room's rules choose between them: see [`Game::needs`].
    const PHYSICS: u32;
    /// A match is ended as it stands once this many events have followed its start.
    const MAX_EVENTS: u64;
    /// Whether [`Game::think`] can fill a seat.
    const HAS_AI: bool = false;
    /// Whether deciding or applying one event can take a millisecond or more. The server then does that work
    /// where it cannot hold up the rooms of other games.
    const IS_HEAVY: bool = false;

    /// The options that a room sets for all its players.
    type Rules: Wire + Default;
    /// What each player chooses before the start.
    type Setup: Wire;
    /// What a seated player can ask for during a match.
    type Command: Wire;
    /// Something that happened in a match, with its outcome. Events are stored and can be replayed.
    type Event: Wire;
    /// A passing hint from a player, such as live aim. It is sent on to the others and never stored.
    type Signal: Wire;

    /// Refuses rules that cannot be played, such as an option outside its range.
    fn check_rules(rules: &Self::Rules) -> Result<(), Refusal>;

    /// Refuses rules that do not suit this seating, such as an option for two sides in a room of three.
    fn check_seating(_rules: &Self::Rules, _seating: Seating) -> Result<(), Refusal> {
        Ok(())
    }

    /// Refuses rules under which a match cannot be rated. By default a game has no ratings.
    fn check_rated(_rules: &Self::Rules) -> Result<(), Refusal> {
        Err(Refusal::new(Code::NOT_ALLOWED, "this game has no ratings")
            .with_korean("이 게임에는 레이팅이 없습니다."))
    }

    /// Says what a client must have in order to follow a match under these rules.
    fn needs(_rules: &Self::Rules) -> Needs {
        Needs::of_physics(Self::PHYSICS)
    }

    /// Reads the operator's data files into the server's own rules for this game, the house rules. Gives
    /// those rules and any warnings about them. By default a game takes no files.
    fn read_sheets<R: Read>(
        _paths: &[PathBuf],
        _open: impl Fn(&Path) -> io::Result<R>,
    ) -> Result<(Self::Rules, Vec<String>), String> {
        Err(format!("{} takes no sheets", Self::KIND))
    }

    /// Completes the rules that a client asked for with the parts that only the server may supply.
    ///
    /// For a new room, `house` is what [`Game::read_sheets`] gave. When a host changes a room's rules, it is
    /// the rules that the room has now.
    fn furnish_rules(wish: Self::Rules, _house: Option<&Self::Rules>) -> Result<Self::Rules, Refusal> {
        Ok(wish)
    }

    /// Gives the rules of a quick match for a player who asked for `wish`. Only players whose wishes give
    /// equal rules are seated together.
    fn quick_rules(_wish: &Self::Rules) -> Self::Rules {
        Self::Rules::default()
    }

    /// Gives what of a player's setup everyone in a quick match must have in common. By default that is
    /// nothing.
    fn quick_setup(_setup: &Self::Setup) -> Option<Self::Setup> {
        None
    }

    /// Gives the setup of a player who has not chosen one.
    fn default_setup(rules: &Self::Rules) -> Self::Setup;

    /// Refuses a setup that these rules do not allow.
    fn check_setup(rules: &Self::Rules, setup: &Self::Setup) -> Result<(), Refusal>;

    /// Converts a player's setup when the host changes the rules. By default it stays the same.
    fn carry_setup(_old: &Self::Rules, _new: &Self::Rules, setup: &Self::Setup) -> Self::Setup {
        setup.clone()
    }

    /// Makes the match as it stands at its start, at room time `at_ms`. The lineup must have passed
    /// [`Lineup::check`].
    fn start(lineup: &Lineup<Self>, at_ms: u64) -> Self;

    /// Works out what a command leads to, without applying it. Gives at least one event, or a refusal.
    fn decide(
        &self,
        moment: Moment,
        actor: Actor,
        command: &Self::Command,
    ) -> Result<Vec<Self::Event>, Refusal>;

    /// Gives the events that take a seat out of the match, or none if it is out already.
    fn forfeit(&self, moment: Moment, seat: Seat, cause: Forfeit) -> Vec<Self::Event>;

    /// Gives the room time at which [`Game::wake`] should next be called, if the match has a timer running.
    fn deadline_ms(&self) -> Option<u64>;

    /// Gives the deadline if it has come by `now_ms`, and otherwise a time to ask again, which is after
    /// `now_ms` and not after the deadline. A room asks this after every event, so a game whose deadline takes
    /// work to find can look just a little way ahead.
    fn next_look_ms(&self, _now_ms: u64) -> Option<u64> {
        self.deadline_ms()
    }

    /// Gives the events that are due now that the deadline has come, such as a shot clock running out.
    fn wake(&self, moment: Moment) -> Vec<Self::Event>;

    /// Gives the events that cut a wait short. It is called when every connected person has seen all events
    /// so far, so that nothing need wait for their screens.
    fn hurry(&self, _moment: Moment) -> Vec<Self::Event> {
        Vec::new()
    }

    /// Says whether this seat's signal should be passed on to the others.
    fn allows_signal(&self, seat: Seat, signal: &Self::Signal) -> bool;

    /// Works the event out again from its input and compares the two. Call it before the event is applied.
    fn check(&self, at_ms: u64, event: &Self::Event) -> Check;

    /// Changes the match by one event, taking the event's own outcome as true. It must draw no random numbers
    /// and never panic.
    fn apply(&mut self, at_ms: u64, event: &Self::Event);

    /// Tells the match that its clocks must stop, go on or start again.
    fn notice(&mut self, at_ms: u64, notice: Notice);

    /// Says whether the match is decided, so that the room should end it.
    fn is_over(&self) -> bool;

    /// Says whether the seat still takes part in the match.
    fn is_playing(&self, seat: Seat) -> bool;

    /// Ranks the sides as they stand now, whether or not the match is over.
    fn outcome(&self) -> Outcome;

    /// If the match is waiting for this seat to act, gives the room time from which it may.
    fn awaits_from_ms(&self, _seat: Seat) -> Option<u64> {
        None
    }

    /// If another player has asked something of this seat, such as to take a shot back, gives the answer of
    /// a program that has no view of its own.
    fn usual_answer(&self, _seat: Seat) -> Option<Self::Command> {
        None
    }

    /// Chooses the AI's command for a seat that the match waits for. It may be slow, but its work is bounded.
    fn think(&self, _seat: Seat, _level: Level, _dice: &mut Dice) -> Option<Self::Command> {
        None
    }

    /// Chooses as [`Game::think`] does, but with less work where that would be much. A server under load calls it.
    fn think_briefly(&self, seat: Seat, level: Level, dice: &mut Dice) -> Option<Self::Command> {
        self.think(seat, level, dice)
    }
}

/// A value that can travel, be stored, be compared and be described.
pub trait Wire:
    Debug + Clone + PartialEq + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
}

impl<T: Debug + Clone + PartialEq + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static> Wire
    for T
{
}

/// What a client, or a reader of the record, must have in order to replay a match.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// The version of the physics that plays the match.
    pub physics: u32,
    /// The features that a client's hello must list. Empty for a match that the first release can follow.
    pub features: Vec<&'static str>,
    /// The earliest format of record whose readers can replay it.
    pub record_format: u32,
}

impl Needs {
    /// Describes a match that needs this physics version, and nothing else that the first release lacked.
    pub fn of_physics(physics: u32) -> Self {
        Self { physics, features: Vec::new(), record_format: 1 }
    }
}

/// The time and the randomness for one decision, which are all that it may know of the outside world.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    /// The room time in milliseconds. It never goes back, and stands still while the room is unloaded.
    pub now_ms: u64,
    /// Random bits that are fresh for each decision, so that no outcome predicts the next.
    pub random_bits: u128,
}

impl Moment {
    /// Makes a generator that is seeded with the low 64 of these random bits.
    pub fn dice(self) -> Dice {
        Dice::new(self.random_bits as u64)
    }
}

/// Who sent a command.
#[derive(Debug, Clone, Copy)]
pub struct Actor {
    /// The seat for which the command was sent.
    pub seat: Seat,
    /// Whether a person plays the seat just now, rather than a bot or the AI.
    pub is_person: bool,
}

/// Who plays one match, and by which rules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Lineup<G: Game> {
    /// How many matches the room has held before.
    pub number: u32,
    /// The id under which the match's record can be fetched once the match has ended.
    pub record: RecordId,
    /// How many seats the match has, and how they form sides.
    pub seating: Seating,
    /// The room's rules as they were when the match started.
    pub rules: G::Rules,
    /// The players in seat order, so that a player's index is their seat.
    pub entrants: Vec<Entrant<G>>,
    /// Whether the match counts for the ratings of its players.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rated: bool,
}

impl<G: Game> Lineup<G> {
    /// Puts a lineup together without checking it: see [`Lineup::check`].
    pub fn new(
        number: u32,
        record: RecordId,
        seating: Seating,
        rules: G::Rules,
        entrants: Vec<Entrant<G>>,
    ) -> Self {
        Self { number, record, seating, rules, entrants, rated: false }
    }

    /// Refuses the lineup unless every seat has a player, and the rules and all the setups are legal.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.entrants.len() != self.seating.seats().count() {
            return Err(Refusal::out_of_range("the players do not fill the seats"));
        }
        G::check_rules(&self.rules)?;
        G::check_seating(&self.rules, self.seating)?;
        self.entrants.iter().try_for_each(|entrant| G::check_setup(&self.rules, &entrant.setup))
    }
}

/// A player as they were when a match started.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Entrant<G: Game> {
    /// The player's id in the room.
    pub player: PlayerId,
    /// The name that the others see.
    pub name: Name,
    /// Whether this is a person, a bot or the server's AI.
    #[serde(deserialize_with = "tolerant")]
    pub kind: PlayerKind,
    /// What the player chose for this match, such as a target in billiards.
    pub setup: G::Setup,
    /// The player's id as a member of the club, if they are one. The name is then the member's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<MemberId>,
}

impl<G: Game> Entrant<G> {
    /// Describes one player for a [`Lineup`].
    pub fn new(player: PlayerId, name: Name, kind: PlayerKind, setup: G::Setup) -> Self {
        Self { player, name, kind, setup, member: None }
    }
}

/// Why a seat is out of a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Forfeit {
    /// The player resigned, or left the room during the match.
    Resigned,
    /// The player was away for longer than the grace period.
    Gone,
    /// The server's operator removed the player.
    Removed,
    /// A value from a later release, which this one does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// What the room tells a match about its clocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Someone is away and the room waits for them, so the clocks stop.
    Held,
    /// The room no longer waits for anyone, so the clocks go on.
    Released,
    /// The room was unloaded, or the server was down or stalled. That must cost nobody time.
    Reloaded,
}

/// The result of a match. Sides are counted from 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Outcome {
    /// The side that won. There is none if nobody won, as in a draw or when a lone player resigns.
    pub winner: Option<u8>,
    /// All the sides, from the best to the worst.
    pub ranking: Vec<u8>,
    /// The sides that share first place, if the match was drawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawn: Vec<u8>,
    /// What decided the match. It is left out if a side reached its target or the others left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<DecidedBy>,
}

impl Outcome {
    /// Describes a match that ended in the usual way, and is no draw.
    pub fn new(winner: Option<u8>, ranking: Vec<u8>) -> Self {
        Self { winner, ranking, drawn: Vec::new(), decided_by: None }
    }
}

/// The competition rule that decided a match, or made it a draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DecidedBy {
    /// Every side had played its innings, so their shares of their targets were compared.
    InningLimit,
    /// The second side reached its target too in the equalising inning, which is a draw.
    Equalised,
    /// The winner had the longest run in a round of the shoot-out.
    ShootOut,
    /// The shoot-out stayed level, and the winner had the highest run of the match.
    HighRun,
    /// The shoot-out and the high runs were level, so lots were drawn.
    Lot,
    /// A value from a later release, which this one does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
