//! Seats and the sides that they form.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Tolerant;

/// The number of a seat in a room, counted from 0. In 2v2, seats 0 and 1 are side 0.
pub type Seat = u8;

/// How many seats a room has, and how they form sides. A side is one player or a team.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Seating {
    /// One player plays alone, as in practice.
    #[serde(rename = "1")]
    One,
    /// Two players each have a side of their own.
    #[default]
    #[serde(rename = "2")]
    Two,
    /// Three players each have a side of their own.
    #[serde(rename = "3")]
    Three,
    /// Four players each have a side of their own.
    #[serde(rename = "4")]
    Four,
    /// Seats 0 and 1 are a team, and so are seats 2 and 3.
    #[serde(rename = "2v2")]
    TwoVsTwo,
    /// A value from a later release, which this one does not know. It has no seats.
    #[serde(skip_deserializing, rename = "unknown")]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for Seating {
    const UNKNOWN: Self = Self::Unknown;
}

impl Seating {
    /// Every seating that this release knows.
    pub const ALL: &[Self] = &[Self::One, Self::Two, Self::Three, Self::Four, Self::TwoVsTwo];

    /// Counts the sides, each of which is one player or a team.
    pub fn side_count(self) -> u8 {
        match self {
            Self::One => 1,
            Self::Two | Self::TwoVsTwo => 2,
            Self::Three => 3,
            Self::Four => 4,
            Self::Unknown => 0,
        }
    }

    /// Counts the players on each side, which is 2 in 2v2 and otherwise 1.
    pub fn seats_per_side(self) -> u8 {
        if self == Self::TwoVsTwo { 2 } else { 1 }
    }

    /// Gives the numbers of all the seats.
    pub fn seats(self) -> std::ops::Range<Seat> {
        0..self.side_count() * self.seats_per_side()
    }

    /// Gives the side, counted from 0, that a seat plays for.
    pub fn side_of(self, seat: Seat) -> u8 {
        seat / self.seats_per_side()
    }

    /// Gives a seat's place within its side: 1 for the second player of a team, and otherwise 0.
    pub fn place_of(self, seat: Seat) -> u8 {
        seat % self.seats_per_side()
    }

    /// Gives the seats that play for a side, in order.
    pub fn seats_of(self, side: u8) -> impl Iterator<Item = Seat> {
        self.seats().filter(move |seat| self.side_of(*seat) == side)
    }
}

impl fmt::Display for Seating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
