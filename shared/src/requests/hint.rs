//! The coach's routes.

use serde::Serialize;

use super::json::push_json;
use super::request::{Request, RequestError};
use crate::carom::coach::{self, Route, RouteName, Thickness, Tip};
use crate::carom::{Layout, Terms, WrittenShot};

/// Answers as `carom hint` does.
pub fn hint(line: &[u8], text: &mut Vec<u8>) -> Result<(), RequestError> {
    #[derive(Serialize)]
    struct Answer {
        routes: Vec<WrittenRoute>,
    }
    let Request { layout, terms, .. } = Request::read(line)?;
    push_json(text, &Answer { routes: routes(&layout, terms).iter().map(WrittenRoute::from).collect() });
    Ok(())
}

/// Gives the routes that `carom hint` does, best first.
pub fn routes(layout: &Layout, terms: Terms) -> Vec<Route> {
    coach::hint(layout, terms, coach::hint_seed(layout))
}

/// A route whose shot is written as `carom simulate` reads it.
#[derive(Debug, Serialize)]
pub struct WrittenRoute {
    name: RouteName,
    shot: WrittenShot,
    chance: f64,
    thickness: Option<Thickness>,
    tip: Tip,
}

impl From<&Route> for WrittenRoute {
    fn from(&Route { name, shot, chance, thickness, tip, .. }: &Route) -> Self {
        Self { name, shot: shot.into(), chance, thickness, tip }
    }
}
