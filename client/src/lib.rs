//! A client for the Carom server. It keeps a copy of the room, checks every event against its own
//! replay, and returns to its seat when the connection drops. [`Club`] has the server's members and
//! tournaments, and [`Robot`] finds a bot its matches.
//!
//! ```no_run
//! use carom_client::shared::carom::Match;
//! use carom_client::shared::protocol::Guest;
//! use carom_client::shared::room::Level;
//! use carom_client::{Ai, Client, Runner, Server};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let server: Server = "http://127.0.0.1:8080".parse()?;
//! let mut guest = Guest::new("Robot".parse()?);
//! guest.bot = true;
//! let client = Client::<Match>::join(&server, "7GQ2M4XD".parse()?, guest).await?;
//! let mut runner = Runner::new(client, Ai::new(Level::Hard, 1));
//! while let Some(update) = runner.next().await? {
//!     println!("{update:?}");
//! }
//! # Ok(())
//! # }
//! ```

mod backoff;
mod bot;
mod client;
mod club;
mod error;
mod link;
mod random;
mod robot;
mod server;
mod text;
#[doc(hidden)]
pub mod tools;

pub use bot::{Ai, Bot, Runner};
pub use carom_shared as shared;
pub use client::{Client, Update};
pub use club::{Club, Mark, Ranking, RankingBy};
pub use error::Error;
pub use link::{AccountLink, LinkError, PairLink, RecordLink, RoomLink, TournamentLink};
pub use random::new_token;
pub use robot::{Crew, Robot, Stopper};
pub use server::{AddressError, Server};
pub use text::printable;
