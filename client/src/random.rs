//! Chance that must differ from one run to the next.

use carom_shared::room::Token;

/// A fresh secret for one seat in one room.
pub fn new_token() -> Token {
    Token::from_bits(u128::from(bits()) << 64 | u128::from(bits()))
}

pub(crate) fn bits() -> u64 {
    getrandom::u64().expect("the operating system has a source of random bits")
}
