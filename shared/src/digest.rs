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

impl Digest {
    /// Gives the hash as a number.
    pub fn bits(self) -> u64 {
        self.0
    }
}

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
pub struct Digester {
    hash: Xxh64,
    /// Words wait here, because hashing them one at a time takes several times as long.
    waiting: [[u8; 8]; 32],
    waiting_count: usize,
}

impl Digester {
    /// Adds a whole number to what is hashed.
    pub fn integer(&mut self, value: u64) {
        if self.waiting_count == self.waiting.len() {
            self.hash.update(self.waiting.as_flattened());
            self.waiting_count = 0;
        }
        self.waiting[self.waiting_count] = value.to_le_bytes();
        self.waiting_count += 1;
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
        let mut hash = self.hash.clone();
        hash.update(self.waiting[..self.waiting_count].as_flattened());
        Digest(hash.digest())
    }
}

impl fmt::Debug for Digester {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Digester({})", self.finish())
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh64::xxh64;

    use super::*;

    #[test]
    fn a_digest_is_the_hash_of_its_words_however_many_wait() {
        let (mut digester, mut bytes) = (Digester::default(), Vec::new());
        for word in (0..100u64).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
            assert_eq!(digester.finish().bits(), xxh64(&bytes, 0));
            digester.integer(word);
            bytes.extend(word.to_le_bytes());
        }
    }
}
