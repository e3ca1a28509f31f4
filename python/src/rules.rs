//! A room's options, from keyword arguments.

use carom_shared::carom::{Preset, Rules};
use carom_shared::room::Seating;
use pyo3::prelude::*;
use serde_json::{Map, Value, json};

use crate::errors::{argument, bad_value};

/// As with the command's flags, an option of the `preset` gives way where the others rule it out.
pub(crate) fn rules(options: &Value, seating: Seating) -> PyResult<Rules> {
    let preset: Option<Preset> = argument(options, "preset")?;
    let mut options: Map<String, Value> = options.as_object().cloned().unwrap_or_default();
    options.remove("preset");
    // Decoding passes over a name that it does not know, and so over a slip of the pen.
    let schema = schemars::schema_for!(Rules).to_value();
    if let Some(name) = options.keys().find(|name| schema["properties"].get(name).is_none()) {
        return Err(bad_value(format!("{name:?} is not an argument or a room's option")));
    }
    let adjusted = |rules: Rules| {
        let mut all = json!(rules);
        options.iter().for_each(|(name, value)| all[name] = value.clone());
        serde_json::from_value::<Rules>(all).map_err(bad_value)
    };
    let rules = adjusted(adjusted(preset.unwrap_or_default().rules(seating))?.fitted(seating))?;
    rules.check_for(seating).map(|()| rules).map_err(bad_value)
}
