//! Seeded random numbers that are the same on every target and in every release.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// A seeded random number generator (PCG-XSH-RR 64/32). It is predictable, so never use it for secrets.
#[derive(Debug, Clone)]
pub struct Dice(Pcg32);

/// The stream that PCG's reference implementation uses by default.
const STREAM: u64 = 0x0a02_bdbf_7bb3_c0a7;

impl Dice {
    /// Makes a generator. The same seed always gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, STREAM))
    }

    /// Draws 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Draws a whole number uniformly from `0..count`, or gives 0 if `count` is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u32
    }

    /// Draws a number uniformly from `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Draws a number uniformly from `[low, high)`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Draws from a bell curve with mean 0 and standard deviation 1. It adds up three uniform draws, so the
    /// result is never beyond 3 either way.
    pub fn bell(&mut self) -> f64 {
        2.0 * (self.unit() + self.unit() + self.unit()) - 3.0
    }
}
