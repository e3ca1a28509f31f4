//! The coach's findings, in words for people.

use carom_shared::carom::coach::{Route, RouteName, Thickness};
use carom_shared::carom::{Stroke, WrittenShot};

/// With the Korean name too, by which many players know it.
pub(super) fn name(name: RouteName) -> String {
    format!("{} ({})", name.english(), name.korean())
}

/// A chance from 0 to 1.
pub(super) fn percent(chance: f64) -> String {
    format!("{:.0} %", 100.0 * chance)
}

/// How to hold the cue. The aim tells one red from the other.
pub(super) fn how(route: &Route) -> String {
    let WrittenShot { aim_deg, power_pct, stroke, .. } = route.shot.into();
    let thickness = route.thickness.map_or("cushion first".to_owned(), Thickness::english);
    let stroke = match stroke {
        Stroke::Punch => "; punch stroke",
        Stroke::Push => "; push stroke",
        _ => "",
    };
    format!("{thickness} ({aim_deg:.1}°); tip: {}; power {power_pct:.0} %{stroke}", route.tip.english())
}
