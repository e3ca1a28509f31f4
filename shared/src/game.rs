//! What a room needs to know of a game, and no more.

use std::fmt::Debug;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Dice;
use crate::base::{Level, Name, PlayerId, PlayerKind, RecordId, Refusal, Seat, Seating, known};
pub use crate::check::{Check, Mismatch};

/// One match of a game, as a pure state machine. The value is also the snapshot that clients get.
///
/// The server calls the methods that give events, commits those events, and then applies them. Clients
/// check and apply the same events. Only `apply` and `notice` change anything.
pub trait Game: Wire {
    /// The game's name in messages and records.
    const KIND: &'static str;
    /// The version of the game's first physics, which every client has. A later one stands beside it, and
    /// a room's rules choose between them: see [`Game::needs`].
    const PHYSICS: u32;
    /// A match that grows this long is ended as it stands.
    const MAX_EVENTS: u64;
    /// Whether [`Game::think`] can fill a seat.
    const HAS_AI: bool = false;

    /// The room's options.
    type Rules: Wire + Default;
    /// What each player chooses before the start.
    type Setup: Wire;
    type Command: Wire;
    type Event: Wire;
    /// Passed on to the others and never stored.
    type Signal: Wire;

    fn check_rules(rules: &Self::Rules) -> Result<(), Refusal>;

    /// What it takes to follow a match under these rules.
    fn needs(_rules: &Self::Rules) -> Needs {
        Needs::of_physics(Self::PHYSICS)
    }

    /// Reads the operator's data from a folder's files: the house's rules, and warnings about them.
    fn read_sheets<R: Read>(
        _paths: &[PathBuf],
        _open: impl Fn(&Path) -> io::Result<R>,
    ) -> Result<(Self::Rules, Vec<String>), String> {
        Err(format!("{} takes no sheets", Self::KIND))
    }

    /// The rules that a client asked for, with the parts that only the server may supply. `house` is what
    /// [`Game::read_sheets`] gave, for a new room, and the room's own rules when its host changes them.
    fn furnish_rules(wish: Self::Rules, _house: Option<&Self::Rules>) -> Result<Self::Rules, Refusal> {
        Ok(wish)
    }

    /// The rules of a quick match between players who asked for `wish`. Equal results share a queue.
    fn quick_rules(_wish: &Self::Rules) -> Self::Rules {
        Self::Rules::default()
    }

    fn default_setup(rules: &Self::Rules) -> Self::Setup;

    fn check_setup(rules: &Self::Rules, setup: &Self::Setup) -> Result<(), Refusal>;

    /// A player's setup after the host has changed the rules.
    fn carry_setup(_old: &Self::Rules, _new: &Self::Rules, setup: &Self::Setup) -> Self::Setup {
        setup.clone()
    }

    /// `lineup` has passed [`Lineup::check`].
    fn start(lineup: &Lineup<Self>, at_ms: u64) -> Self;

    /// At least one event, or a refusal.
    fn decide(
        &self,
        moment: Moment,
        actor: Actor,
        command: &Self::Command,
    ) -> Result<Vec<Self::Event>, Refusal>;

    /// Takes a seat out of the match. No events if it is out already.
    fn forfeit(&self, moment: Moment, seat: Seat, cause: Forfeit) -> Vec<Self::Event>;

    /// When [`Game::wake`] next has something to say.
    fn deadline_ms(&self) -> Option<u64>;

    fn wake(&self, moment: Moment) -> Vec<Self::Event>;

    /// Every connected person has seen all events so far, so nothing need wait for their screens.
    fn hurry(&self, _moment: Moment) -> Vec<Self::Event> {
        Vec::new()
    }

    /// Whether to pass a seat's signal on.
    fn allows_signal(&self, seat: Seat, signal: &Self::Signal) -> bool;

    /// Works the event out again from its input, before it is applied.
    fn check(&self, at_ms: u64, event: &Self::Event) -> Check;

    /// Takes the event's own outcome as true. Draws no chance and never panics.
    fn apply(&mut self, at_ms: u64, event: &Self::Event);

    fn notice(&mut self, at_ms: u64, notice: Notice);

    fn is_over(&self) -> bool;

    /// Whether the seat still takes part.
    fn is_playing(&self, seat: Seat) -> bool;

    /// How the sides stand now.
    fn outcome(&self) -> Outcome;

    /// From when the match waits for this seat, if it does.
    fn awaits_from_ms(&self, _seat: Seat) -> Option<u64> {
        None
    }

    /// The AI's command for a seat that the match waits for. Slow, but bounded.
    fn think(&self, _seat: Seat, _level: Level, _dice: &mut Dice) -> Option<Self::Command> {
        None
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
    /// The physics version that plays it.
    pub physics: u32,
    /// The features that a client's hello must list. Empty for a match that the first release can follow.
    pub features: Vec<&'static str>,
    /// The earliest format of record whose readers can replay it.
    pub record_format: u32,
}

impl Needs {
    /// That physics, and nothing else that the first release lacked.
    pub fn of_physics(physics: u32) -> Self {
        Self { physics, features: Vec::new(), record_format: 1 }
    }
}

/// All that a decision may know of the outside.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    /// Room time: it never goes back, and stands still while the room is unloaded.
    pub now_ms: u64,
    /// Fresh for each decision, so that no outcome predicts the next.
    pub random_bits: u128,
}

impl Moment {
    pub fn dice(self) -> Dice {
        Dice::new(self.random_bits as u64)
    }
}

/// Who sent a command.
#[derive(Debug, Clone, Copy)]
pub struct Actor {
    pub seat: Seat,
    pub is_person: bool,
}

/// Who plays one match, and by which rules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Lineup<G: Game> {
    /// How many matches the room has held before.
    pub number: u32,
    /// Where the match's record will be found.
    pub record: RecordId,
    #[serde(deserialize_with = "known")]
    pub seating: Seating,
    pub rules: G::Rules,
    /// In seat order.
    pub entrants: Vec<Entrant<G>>,
}

impl<G: Game> Lineup<G> {
    pub fn new(
        number: u32,
        record: RecordId,
        seating: Seating,
        rules: G::Rules,
        entrants: Vec<Entrant<G>>,
    ) -> Self {
        Self { number, record, seating, rules, entrants }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        if self.entrants.len() != self.seating.seats().count() {
            return Err(Refusal::out_of_range("the players do not fill the seats"));
        }
        G::check_rules(&self.rules)?;
        self.entrants.iter().try_for_each(|entrant| G::check_setup(&self.rules, &entrant.setup))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Entrant<G: Game> {
    pub player: PlayerId,
    pub name: Name,
    pub kind: PlayerKind,
    pub setup: G::Setup,
}

impl<G: Game> Entrant<G> {
    pub fn new(player: PlayerId, name: Name, kind: PlayerKind, setup: G::Setup) -> Self {
        Self { player, name, kind, setup }
    }
}

/// Why a seat is out of a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Forfeit {
    Resigned,
    /// Away for longer than the grace period.
    Gone,
    /// By the server's operator.
    Removed,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// What the room tells a match about its clocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Someone is away, and the room waits for them.
    Held,
    Released,
    /// The room was unloaded or the server was down. That must cost nobody time.
    Reloaded,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Outcome {
    /// None if nobody won, as when a lone player resigns.
    pub winner: Option<u8>,
    /// Every side, best first.
    pub ranking: Vec<u8>,
}
