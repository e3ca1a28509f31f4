//! Going over a match: each shot's chance beside the best one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::correction::{Correction, why_missed};
use super::naming::RouteName;
use super::route::{Lesson, Route, chance};
use crate::Dice;
use crate::carom::ai::{PATIENCE_SHOTS, Search};
use crate::carom::{Ball, Layout, Match, MatchEvent, Played, Rules, Shot, Terms};
use crate::record::{Header, RecordError, Replay};
use crate::room::{Change, Seat};

/// The shots spent on finding each position's best route.
const SEARCH_SHOTS: u32 = 12_000;
/// A smaller cost than this may be noise in the two chances.
const LEAST_COST: f64 = 0.05;
const COSTLIEST: usize = 3;

/// A shot that was played, with all that is needed to try its position again.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Attempt {
    /// The number of the turn.
    pub turn: u32,
    /// The seat of the shooter.
    pub seat: Seat,
    /// The options of the match.
    pub rules: Rules,
    /// The shooter's own target, in points.
    pub target: u32,
    /// The ball that was struck.
    pub cue_ball: Ball,
    /// Whether it was an opening shot.
    pub opening: bool,
    /// Whether it was a finishing shot, which needs three cushions.
    pub finishing: bool,
    /// Where the balls lay before it.
    pub layout: Layout,
    /// The shot as it was played, after any cue error.
    pub shot: Shot,
    /// Whether it scored.
    pub scored: bool,
}

impl Attempt {
    /// Takes a shot's event and the match as it stood before. Gives `None` if that match was over.
    pub fn of(before: &Match, played: &Played) -> Option<Self> {
        let turn = before.position.turn?;
        Some(Self {
            turn: turn.number,
            seat: turn.seat,
            rules: before.rules,
            target: *before.targets.get(usize::from(turn.seat))?,
            cue_ball: turn.cue_ball,
            opening: turn.opening,
            finishing: turn.finishing,
            layout: before.position.layout,
            shot: played.shot,
            scored: played.verdict.scored,
        })
    }

    /// Gives what the shot had to do to score.
    pub fn terms(&self) -> Terms {
        let terms = Terms::new(&self.rules, self.cue_ball, self.target, self.opening);
        if self.finishing { terms.finishing() } else { terms }
    }
}

/// Checks a whole record, and gives its shots in order, without those that were taken back.
pub fn attempts(record: &str) -> Result<Vec<Attempt>, RecordError> {
    let mut lines = record.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    Header::read(lines.next().unwrap_or_default())?;
    let (mut replay, mut attempts) = (Replay::<Match>::default(), Vec::new());
    for line in lines {
        let event = Replay::<Match>::read(line)?;
        match (&event.change, replay.state().and_then(|room| room.game())) {
            (Change::Game(MatchEvent::Shot(played)), Some(game)) => {
                attempts.extend(Attempt::of(game, played))
            }
            (Change::Game(MatchEvent::TakenBack { .. }), _) => drop(attempts.pop()),
            _ => {}
        }
        replay.step(&event)?;
    }
    replay.finish().map(|_| attempts)
}

/// A shot beside the best that could have been played.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Reviewed {
    /// The shot and its position.
    pub attempt: Attempt,
    /// What the shot is called.
    pub name: RouteName,
    /// How often that shot scores under the standard cue error, from 0 to 1.
    pub chance: f64,
    /// The likeliest route found, which is the shot itself if that scored and was at least as likely.
    pub best: Option<Route>,
    /// How much chance the shot gave up against the best route, from 0 to 1.
    pub cost: f64,
    /// The smallest change that would have scored, if it missed.
    pub correction: Option<Correction>,
}

/// Reviews one shot, within 16,000 simulated shots, and up to 40,000 more for as long as none has scored.
pub fn review(attempt: &Attempt) -> Reviewed {
    let (Attempt { layout, shot, .. }, terms) = (*attempt, attempt.terms());
    let (seed, lesson) = (attempt.turn.into(), Lesson::<1> { layout, terms, only: None });
    let route = |shot| Route::new(&layout, terms, shot, chance(&layout, terms, shot, seed));
    let found = Search::new(&layout, terms, lesson, [SEARCH_SHOTS, PATIENCE_SHOTS], Dice::new(seed)).finish();
    let played = route(shot);
    let routes = found.map(|line| route(line.shot)).into_iter().chain(attempt.scored.then_some(played));
    let best = routes.max_by(|a, b| a.chance.total_cmp(&b.chance));
    Reviewed {
        attempt: *attempt,
        name: played.name,
        chance: played.chance,
        best,
        cost: best.map_or(0.0, |best| libm::fdim(best.chance, played.chance)),
        correction: why_missed(&layout, terms, shot),
    }
}

/// Gives the indices of up to three shots that gave up the most chance, the costliest first. They are those of
/// one seat, or of all.
pub fn costliest(shots: &[Reviewed], seat: Option<Seat>) -> Vec<usize> {
    let counts =
        |shot: &Reviewed| shot.cost > LEAST_COST && seat.is_none_or(|seat| seat == shot.attempt.seat);
    let mut indices: Vec<usize> = (0..shots.len()).filter(|index| counts(&shots[*index])).collect();
    indices.sort_by(|a, b| shots[*b].cost.total_cmp(&shots[*a].cost));
    indices.truncate(COSTLIEST);
    indices
}
