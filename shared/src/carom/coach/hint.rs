//! Two or three different ways to score from a position.

use super::route::{CHANCE_SLIPS, Lesson, Route, chance_on};
use crate::Dice;
use crate::carom::ai::{PATIENCE_SHOTS, Search};
use crate::carom::{Layout, Shot, Terms};

const MOST_ROUTES: usize = 3;
/// Before the end, a chance is measured on this many errors.
const EARLY_SLIPS: u32 = 128;

/// Finds up to three routes with different names, the likeliest first. There are none if it finds no score.
pub fn hint(layout: &Layout, terms: Terms, seed: u64) -> Vec<Route> {
    let mut search = HintSearch::new(layout, terms, seed);
    search.step(u32::MAX);
    search.routes()
}

/// Gives the seed with which every client asks for hints, so that a position always gets the same ones. One seed
/// for all positions would put the same sampling error in every chance.
pub fn hint_seed(layout: &Layout) -> u64 {
    let bits = layout.balls_mm().iter().flat_map(|(_, at_mm)| at_mm.map(f64::to_bits));
    bits.fold(0, |seed, bits| Dice::new(seed ^ bits).bits())
}

/// The search of [`hint`], a step at a time. It ends with the same routes however it is cut into steps.
#[derive(Debug, Clone)]
pub struct HintSearch {
    layout: Layout,
    terms: Terms,
    seed: u64,
    search: Search<Lesson<MOST_ROUTES>>,
    /// The routes whose chances have been measured in full, once the search is over.
    measured: Vec<Route>,
    is_finished: bool,
}

impl HintSearch {
    /// A whole search plays at most this many shots, and up to 40,000 more for as long as none has scored.
    pub const SHOTS: u32 = 30_000;

    /// Starts a search, without playing a shot.
    pub fn new(layout: &Layout, terms: Terms, seed: u64) -> Self {
        let lesson = Lesson { layout: *layout, terms, only: None };
        let shots = [Self::SHOTS - MOST_ROUTES as u32 * (CHANCE_SLIPS + 1), PATIENCE_SHOTS];
        let search = Search::new(layout, terms, lesson, shots, Dice::new(seed));
        Self { layout: *layout, terms, seed, search, measured: Vec::new(), is_finished: false }
    }

    /// Plays this many more shots, and under 500 beyond them. Says whether the search has finished.
    pub fn step(&mut self, shots: u32) -> bool {
        let until = self.spent().saturating_add(shots);
        while !self.is_finished && self.spent() < until {
            if !self.search.advance() {
                match self.best_shots().get(self.measured.len()) {
                    Some(shot) => self.measured.push(self.route(*shot, CHANCE_SLIPS)),
                    None => self.is_finished = true,
                }
            }
        }
        self.is_finished
    }

    /// Gives the best routes so far, the likeliest first. Until the search has finished, each call plays up to
    /// 400 shots to measure their chances.
    pub fn routes(&self) -> Vec<Route> {
        let early = || self.best_shots().into_iter().map(|shot| self.route(shot, EARLY_SLIPS)).collect();
        let mut routes: Vec<Route> = if self.is_finished { self.measured.clone() } else { early() };
        routes.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        routes
    }

    /// Counts the shots that the steps have played.
    pub fn spent(&self) -> u32 {
        self.search.spent() + self.measured.len() as u32 * (CHANCE_SLIPS + 1)
    }

    /// The best shot of each of the best few names.
    fn best_shots(&self) -> Vec<Shot> {
        let mut lines = self.search.lines().to_vec();
        lines.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let firsts =
            lines.iter().enumerate().filter(|(at, line)| lines[..*at].iter().all(|it| it.kind != line.kind));
        firsts.map(|(_, line)| line.shot).take(MOST_ROUTES).collect()
    }

    fn route(&self, shot: Shot, slips: u32) -> Route {
        Route::new(
            &self.layout,
            self.terms,
            shot,
            chance_on(&self.layout, self.terms, shot, slips, self.seed),
        )
    }
}
