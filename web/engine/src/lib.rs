//! What every game's WebAssembly module has. Values cross to the page as JSON text.

pub mod facts;

use carom_shared::game::{Check, Game};
use carom_shared::room::{Event, RoomState};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsError;

/// Parses JSON from the page. A failure reaches the page as an exception.
pub fn read<T: DeserializeOwned>(json: &str) -> Result<T, JsError> {
    Ok(serde_json::from_str(json)?)
}

/// Does the same as [`read`] for a room or a match. Flattening sends it through serde's buffer, as every
/// event goes, so the two share their decoders. That makes the module smaller, and quicker to build.
pub fn read_state<T: DeserializeOwned>(json: &str) -> Result<T, JsError> {
    #[derive(Deserialize)]
    struct Buffered<T> {
        #[serde(flatten)]
        value: T,
    }
    read(json).map(|Buffered { value }| value)
}

/// Turns a value into JSON for the page.
pub fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data with text keys")
}

/// Applies the event as announced, and says how it differs from its replay, if it does.
pub fn follow<G: Game>(state: &mut RoomState<G>, event: &Event<G>) -> Option<String> {
    let check = state.check(event);
    state.apply(event);
    if let Check::Differs(mismatch) = check { Some(mismatch.to_string()) } else { None }
}

/// Exports a `Mirror` of the rooms of one game. It is a macro because the bindings cannot be generic.
#[macro_export]
macro_rules! export_mirror {
    ($game:ty) => {
        /// The page's copy of a room.
        #[wasm_bindgen]
        #[derive(Debug)]
        pub struct Mirror(carom_shared::room::RoomState<$game>);

        #[wasm_bindgen]
        impl Mirror {
            /// Starts from a welcome's snapshot, given as JSON.
            #[wasm_bindgen(constructor)]
            pub fn new(snapshot: &str) -> Result<Mirror, JsError> {
                $crate::read_state(snapshot).map(Self)
            }

            /// Starts from a record's first two lines, with the room as it is when the match has just begun.
            #[wasm_bindgen(js_name = ofRecord)]
            pub fn of_record(header: &str, started: &str) -> Result<Mirror, JsError> {
                carom_shared::record::Header::read(header)?;
                let mut replay = carom_shared::record::Replay::default();
                replay.step(&$crate::read(started)?)?;
                replay.state().cloned().map(Self).ok_or_else(|| JsError::new("the record has no start"))
            }

            /// Gives this module's physics version, for the page to compare with the room's.
            pub fn physics() -> u32 {
                <$game as carom_shared::game::Game>::PHYSICS
            }

            /// Applies the room's next event, and says how it differs from its replay, if it does.
            pub fn apply(&mut self, event: &str) -> Result<Option<String>, JsError> {
                Ok($crate::follow(&mut self.0, &$crate::read(event)?))
            }

            /// Gives the whole room as it stands now, as JSON.
            pub fn state(&self) -> String {
                $crate::write(&self.0)
            }
        }
    };
}
