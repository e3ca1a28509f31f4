//! The store that several nodes share.

mod address;
mod append;
mod connections;
mod contact;
mod database;
mod directory;
mod import;
mod matches;
mod owners;
mod questions;
mod reading;
mod rooms;
mod roster;
mod rows;
mod session;
mod settings;
mod tables;

pub(crate) use address::Advertised;
pub(super) use connections::PostgresStore;
pub(crate) use import::import;
