//! What is fixed about a room, and how a room of each sort behaves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{RoomCode, Seating, Tolerant, tolerant};

/// What is fixed when a room is made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Charter {
    /// The code by which clients find the room.
    pub code: RoomCode,
    /// The game that the room holds: `carom`, `building` or `arena`.
    pub kind: String,
    /// How many seats the room has, and how they form sides.
    #[serde(deserialize_with = "tolerant")]
    pub seating: Seating,
    /// How people find the room and get a seat in it.
    #[serde(deserialize_with = "tolerant")]
    pub access: Access,
    /// Present if the server made the room for one match of a tournament or of the ladder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub booking: Option<Booking>,
}

/// Which match a room was made for. Its seats are given out from the start, and its match starts when all have
/// come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Booking {
    /// The tournament's id. A match of the ladder has none.
    pub tournament: Option<RoomCode>,
    /// Which of that tournament's or the ladder's calls this is. A match that is called again gets a new number.
    pub call: u64,
    /// Whether a program may play for a member.
    pub bots: bool,
}

impl Booking {
    /// Describes one call of a tournament, or else of the ladder.
    pub fn new(tournament: Option<RoomCode>, call: u64, bots: bool) -> Self {
        Self { tournament, call, bots }
    }
}

impl Charter {
    /// Describes a room that holds the game named `kind`.
    pub fn new(code: RoomCode, kind: &str, seating: Seating, access: Access) -> Self {
        Self { code, kind: kind.to_owned(), seating, access, booking: None }
    }

    /// Gives the way that the room behaves, which follows from its access and its booking.
    pub fn policy(&self) -> Policy {
        let policy = match self.access {
            Access::Private | Access::Unknown => Policy::PRIVATE,
            Access::Public => Policy::PUBLIC,
            Access::Quick => Policy::QUICK,
        };
        // Its clocks stay those of its access, since the first release knows no booking and must replay them.
        let booked = Policy { has_host: false, is_listed_when_waiting: false, is_booked: true, ..policy };
        if self.booking.is_some() { booked } else { policy }
    }
}

/// How people find a room and get a seat in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Access {
    /// The room is not listed, and can be found only by its code.
    Private,
    /// The room is listed for anyone to join or watch.
    Public,
    /// Quick match fills the room, and it is listed for watching. It has no host, and waits for nobody.
    Quick,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for Access {
    const UNKNOWN: Self = Self::Unknown;
}

/// Everything that differs between the sorts of room. Code asks this, and never which [`Access`] a room has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Policy {
    /// The first person seated becomes host, and chooses what becomes of a player who is gone. Without a
    /// host, such a player forfeits.
    pub has_host: bool,
    /// A match's clocks stand still while a player is away.
    pub stops_clock_for_absence: bool,
    /// The waiting room keeps an absent player's seat for the grace period, though others wait for it.
    pub keeps_waiting_seats: bool,
    /// Quick match fills the free seats. Players are ready as they sit down, and people do not meet bots.
    pub is_matchmade: bool,
    /// The lobby shows the room between matches.
    pub is_listed_when_waiting: bool,
    /// The lobby shows the room during a match, and shows the match when it is over.
    pub is_listed_in_play: bool,
    /// The room is for one match. Its seats and targets cannot change, and are kept until that starts. Players are
    /// ready as they come.
    pub is_booked: bool,
}

impl Policy {
    const PRIVATE: Self = Self {
        has_host: true,
        stops_clock_for_absence: true,
        keeps_waiting_seats: true,
        is_matchmade: false,
        is_listed_when_waiting: false,
        is_listed_in_play: false,
        is_booked: false,
    };
    const PUBLIC: Self = Self { is_listed_when_waiting: true, is_listed_in_play: true, ..Self::PRIVATE };
    const QUICK: Self = Self {
        has_host: false,
        stops_clock_for_absence: false,
        keeps_waiting_seats: false,
        is_matchmade: true,
        is_listed_when_waiting: false,
        is_listed_in_play: true,
        is_booked: false,
    };
}
