//! Everything that a Carom server and its clients must agree on. No I/O and no clock, and the same
//! bits on every target.
//!
//! This plays the opening shot of a four-ball match and judges it, just as a server would:
//!
//! ```
//! use carom_shared::carom::{Ball, Rules, Shot, Stroke, Terms};
//!
//! let rules = Rules::default();
//! let layout = rules.game.opening_layout(rules.table);
//! let terms = Terms::new(&rules, Ball::White, 30, true);
//!
//! // 5.481 degrees, 45 % power, and the tip half way to the top.
//! let shot = Shot::new(5481, 450, 0, 50, Stroke::Normal)?;
//! let run = terms.play(&layout, shot);
//! assert!(terms.judge(&run).scored);
//! # Ok::<(), carom_shared::carom::ShotError>(())
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | Simulate, judge or search for billiards shots | [`carom`] |
//! | Play a whole match with no server | [`local`] |
//! | Talk to a server, or follow a room | [`protocol`] and [`room`], or the `carom-client` crate |
//! | Read what a server says of its members | [`club`] |
//! | Check a finished match | [`record`] |
//! | Add a game | [`game`], with [`building`] and [`arena`] as examples |

pub mod arena;
mod base;
pub mod building;
pub mod carom;
mod check;
pub mod club;
mod dice;
mod digest;
pub mod game;
pub mod games;
pub mod local;
pub mod protocol;
pub mod record;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub mod requests;
pub mod room;
pub mod schema;
#[doc(hidden)]
pub mod sheet;

#[doc(hidden)]
pub use base::steers_display;
pub use dice::Dice;
pub use digest::{Digest, Digester};
