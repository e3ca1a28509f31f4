//! A short fingerprint by which two machines compare what they worked out.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

/// A hash (XXH64 over little-endian bytes) by which two machines compare results. It travels as 16 hex
/// digits, because JavaScript rounds large integers. It detects differences, but not forgery.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Digest(u64);

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_hex = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u64::from_str_radix(&text, 16).ok().filter(|_| is_hex).map(Self).ok_or("a digest is 16 hex digits")
    }
}

/// Builds a [`Digest`] from numbers.
#[derive(Clone, Default)]
pub struct Digester(Xxh64);

impl Digester {
    /// Adds a whole number to what is hashed.
    pub fn integer(&mut self, value: u64) {
        self.0.update(&value.to_le_bytes());
    }

    /// Adds a float's exact bits, except that -0 counts as 0.
    pub fn float(&mut self, value: f64) {
        // Adding zero turns -0 into 0, which JSON in a browser would do anyway.
        self.integer((value + 0.0).to_bits());
    }

    /// Adds another digest, so that one digest can cover many.
    pub fn digest(&mut self, digest: Digest) {
        self.integer(digest.0);
    }

    /// Gives the digest of everything that has been added so far.
    pub fn finish(&self) -> Digest {
        Digest(self.0.digest())
    }
}

impl fmt::Debug for Digester {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Digester({})", self.finish())
    }
}
