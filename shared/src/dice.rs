//! Seeded chance that is the same on every target and in every release.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// A PCG-XSH-RR 64/32 generator. Not for secrets.
#[derive(Debug, Clone)]
pub struct Dice(Pcg32);

/// The stream that PCG's reference implementation uses by default.
const STREAM: u64 = 0x0a02_bdbf_7bb3_c0a7;

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, STREAM))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..count`; 0 if `count` is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u32
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in `[low, high)`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// A bell curve with mean 0 and deviation 1, never beyond 3: the sum of three uniform draws.
    pub fn bell(&mut self) -> f64 {
        2.0 * (self.unit() + self.unit() + self.unit()) - 3.0
    }
}
