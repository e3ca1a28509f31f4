//! Seats and the sides that they form.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Counted from 0. In 2v2, seats 0 and 1 are side 0.
pub type Seat = u8;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Seating {
    #[serde(rename = "1")]
    One,
    #[default]
    #[serde(rename = "2")]
    Two,
    #[serde(rename = "3")]
    Three,
    #[serde(rename = "4")]
    Four,
    #[serde(rename = "2v2")]
    TwoVsTwo,
    /// A value from a later release. It has no seats.
    #[serde(other, rename = "unknown")]
    #[schemars(skip)]
    Unknown,
}

impl Seating {
    pub const ALL: &[Self] = &[Self::One, Self::Two, Self::Three, Self::Four, Self::TwoVsTwo];

    pub fn side_count(self) -> u8 {
        match self {
            Self::One => 1,
            Self::Two | Self::TwoVsTwo => 2,
            Self::Three => 3,
            Self::Four => 4,
            Self::Unknown => 0,
        }
    }

    pub fn seats_per_side(self) -> u8 {
        if self == Self::TwoVsTwo { 2 } else { 1 }
    }

    pub fn seats(self) -> std::ops::Range<Seat> {
        0..self.side_count() * self.seats_per_side()
    }

    pub fn side_of(self, seat: Seat) -> u8 {
        seat / self.seats_per_side()
    }

    /// Which of its side's players a seat is.
    pub fn place_of(self, seat: Seat) -> u8 {
        seat % self.seats_per_side()
    }

    pub fn seats_of(self, side: u8) -> impl Iterator<Item = Seat> {
        self.seats().filter(move |seat| self.side_of(*seat) == side)
    }
}

impl fmt::Display for Seating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
