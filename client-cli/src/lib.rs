//! The client library under the name of the `carom` command's package. New programs should depend on
//! [`carom_client`], which has the same items and builds without the terminal's libraries.

pub use carom_client::{
    AddressError, Ai, Bot, Client, Error, LinkError, RoomLink, Runner, Server, Update, new_token, printable,
    shared,
};
