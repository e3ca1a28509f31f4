//! Commands for members and organisers.

mod account;
mod figures;
pub(crate) mod flags;
mod ladder;
mod organise;
mod password;
mod signing;
pub(crate) mod table;

pub(crate) use account::Account;
pub(crate) use figures::{History, Profile, Ranking};
pub(crate) use ladder::Ladder;
pub(crate) use organise::Organise;
pub(crate) use signing::{SignIn, SignOut, SignUp};
