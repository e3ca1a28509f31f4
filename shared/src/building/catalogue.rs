//! The materials, and the size of every kind of piece.

use std::f64::consts::SQRT_2;

use serde::Serialize;

/// What a piece is made of, which decides how much support it can hold and how fast it loses it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Material {
    /// What the material is called: `wood`, `hardwood`, `stone` or `iron`.
    pub name: &'static str,
    /// The most support that a piece can have, which it gets on the ground or on a rock.
    pub max_support: f64,
    /// A piece falls when its support is this much or less.
    pub min_support: f64,
    /// The share of a neighbour's support that is lost for each metre straight up, from 0 to 1.
    pub vertical_loss_per_m: f64,
    /// The share of a neighbour's support that is lost for each metre sideways, from 0 to 1.
    pub horizontal_loss_per_m: f64,
}

/// `vertical_m` and `horizontal_m` are the distances over which all support would be lost.
const fn material(name: &'static str, max: f64, min: f64, vertical_m: f64, horizontal_m: f64) -> Material {
    Material {
        name,
        max_support: max,
        min_support: min,
        vertical_loss_per_m: 1.0 / vertical_m,
        horizontal_loss_per_m: 1.0 / horizontal_m,
    }
}

const WOOD: Material = material("wood", 100.0, 10.0, 8.0, 5.0);
const HARDWOOD: Material = material("hardwood", 140.0, 10.0, 10.0, 6.0);
const STONE: Material = material("stone", 1000.0, 100.0, 8.0, 1.0);
const IRON: Material = material("iron", 1500.0, 20.0, 13.0, 13.0);

/// Each kind's name, material, size in metres along x, y and z, and slope in degrees.
pub(super) const CATALOGUE: [(&str, Material, [f64; 3], f64); 17] = [
    ("wood-pole-1", WOOD, [0.0, 1.0, 0.0], 0.0),
    ("wood-pole-2", WOOD, [0.0, 2.0, 0.0], 0.0),
    ("wood-beam-1", WOOD, [1.0, 0.0, 0.0], 0.0),
    ("wood-beam-2", WOOD, [2.0, 0.0, 0.0], 0.0),
    ("wood-beam-45", WOOD, [2.0 * SQRT_2, 0.0, 0.0], 45.0),
    ("wood-floor", WOOD, [2.0, 0.0, 2.0], 0.0),
    ("wood-wall", WOOD, [2.0, 2.0, 0.0], 0.0),
    ("thatch-roof-45", WOOD, [2.0 * SQRT_2, 0.0, 2.0], 45.0),
    ("hardwood-pole-2", HARDWOOD, [0.0, 2.0, 0.0], 0.0),
    ("hardwood-pole-4", HARDWOOD, [0.0, 4.0, 0.0], 0.0),
    ("hardwood-beam-2", HARDWOOD, [2.0, 0.0, 0.0], 0.0),
    ("hardwood-beam-4", HARDWOOD, [4.0, 0.0, 0.0], 0.0),
    ("stone-block", STONE, [1.0, 1.0, 1.0], 0.0),
    ("stone-pillar", STONE, [1.0, 2.0, 1.0], 0.0),
    ("stone-floor", STONE, [2.0, 1.0, 2.0], 0.0),
    ("iron-pole-2", IRON, [0.0, 2.0, 0.0], 0.0),
    ("iron-beam-2", IRON, [2.0, 0.0, 0.0], 0.0),
];
