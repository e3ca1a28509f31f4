//! A kind of piece, checked against the catalogue.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::{CATALOGUE, Material};
use super::error::SiteError;

/// A kind of piece, which fixes its material and its shape. It is written as its name, such as `wood-pole-2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Kind(usize);

impl Kind {
    /// Lists every kind that can be built, in the order of the catalogue.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CATALOGUE.len()).map(Self)
    }

    /// Gives the name by which messages and blueprints refer to this kind. `parse` turns it back.
    pub fn name(self) -> &'static str {
        CATALOGUE[self.0].0
    }

    /// Gives what this kind is made of, and so how much support it holds and loses.
    pub fn material(self) -> Material {
        CATALOGUE[self.0].1
    }

    /// Gives the size in metres along x, y and z, before the slope and the yaw turn it. A wooden pole or wall
    /// has no thickness, so those sides are 0.
    pub fn size_m(self) -> [f64; 3] {
        CATALOGUE[self.0].2
    }

    /// Gives the angle in degrees at which the piece's length rises toward +x. It is 0 for most kinds.
    pub fn slope_deg(self) -> f64 {
        CATALOGUE[self.0].3
    }
}

impl FromStr for Kind {
    type Err = SiteError;

    fn from_str(name: &str) -> Result<Self, SiteError> {
        let kind = Self::all().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()));
        kind.ok_or_else(|| SiteError::UnknownKind(name.chars().take(40).collect()))
    }
}

impl TryFrom<String> for Kind {
    type Error = SiteError;

    fn try_from(name: String) -> Result<Self, SiteError> {
        name.parse()
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.name().to_owned()
    }
}
