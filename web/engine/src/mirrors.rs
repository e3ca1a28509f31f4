//! The page's copies of rooms; `web/src/online/mirror.ts` is the other end.

use std::collections::BTreeMap;

use carom_shared::game::{Check, Game};
use carom_shared::record::{Header, Replay};
use carom_shared::room::RoomState;

use crate::calls::{Answer, Failure, Module, read, read_state, write};

/// The rooms of one game, each under a number that the page chose. Every game's module has these calls.
#[derive(Debug)]
pub struct Mirrors<G: Game>(BTreeMap<u32, Box<RoomState<G>>>);

impl<G: Game> Default for Mirrors<G> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<G: Game> Module for Mirrors<G> {
    fn call(&mut self, words: &[&str]) -> Answer {
        match *words {
            ["physics"] => write(&G::PHYSICS),
            ["record-start", header, started] => {
                Header::read(header)?;
                let mut replay = Replay::<G>::default();
                replay.step(&read(started)?)?;
                write(&replay.state())
            }
            ["open", id, snapshot] => {
                self.0.insert(read(id)?, Box::new(read_state(snapshot)?));
                write(&())
            }
            // The event stands as announced. The answer says how it differs from its replay, if it does.
            ["apply", id, event] => {
                let (state, event) = (self.room(id)?, read(event)?);
                let check = state.check(&event);
                state.apply(&event);
                write(&if let Check::Differs(mismatch) = check { Some(mismatch.to_string()) } else { None })
            }
            ["state", id] => write(self.room(id)?),
            ["free", id] => write(&self.0.remove(&read(id)?).is_some()),
            _ => Err(format!("there is no call {:?} with those arguments", words.first()).into()),
        }
    }
}

impl<G: Game> Mirrors<G> {
    fn room(&mut self, id: &str) -> Result<&mut RoomState<G>, Failure> {
        Ok(self.0.get_mut(&read(id)?).ok_or("that room has been freed")?)
    }
}
