//! The deep search behind `max` and the coach. It gathers scoring shots that go different ways, and then, round
//! by round, drops the worse of them and improves the rest.

use super::candidates::Candidates;
use super::way::Way;
use crate::Dice;
use crate::carom::cue_error::Slip;
use crate::carom::{Layout, Shot, Terms};

/// A stage of the search, in which every shot meets the same errors, so that few of them tell two shots apart.
struct Round {
    /// The hundredths of the search's shots that it may spend.
    share_pct: u32,
    /// How many lines it works on.
    lines: usize,
    /// How many errors each shot is played under.
    slips: u32,
}

/// The first round gathers, and the others improve. Each has new errors, so that luck does not last.
const ROUNDS: [Round; 4] = [
    Round { share_pct: 32, lines: 32, slips: 10 },
    Round { share_pct: 22, lines: 16, slips: 16 },
    Round { share_pct: 20, lines: 7, slips: 32 },
    Round { share_pct: 18, lines: 4, slips: 64 },
];
/// The rounds widen the errors. Under real ones, a good shot and a better one would both seldom fail.
const SPREAD: f64 = 1.4;
/// What the rounds leave goes to ranking the last lines under real errors, up to this many for each.
const MOST_FINAL_SLIPS: u32 = 400;
/// A shot is dropped once it is this many failures behind the pace of the one that it must beat.
const LAG_IN_FAILURES: f64 = 1.7;
/// How far a variation strays, as [`Candidates::vary`] counts it. Most long strides miss, but a miss costs one
/// shot, and they are what finds the wide part of a route.
const REACHES: [f64; 4] = [0.6, 1.7, 4.0, 8.0];

/// The patience of a search that must find a score if there is one.
pub(in crate::carom) const PATIENCE_SHOTS: u32 = 40_000;

/// What a search is for.
pub(in crate::carom) trait Goal {
    /// The best line of this many kinds outlasts every round.
    const KINDS: usize = 1;

    /// Sorts a scoring shot into a kind and gives what it costs in itself, or gives `None` if it is not wanted.
    fn admit(&self, shot: Shot, way: &Way) -> Option<(u8, f64)>;

    /// Plays one shot and gives its cost, of which a failure is about 1. Its error was `spread` times the usual.
    fn cost(&self, played: Shot, spread: f64) -> f64;
}

/// The best shot so far along one way.
#[derive(Debug, Clone, Copy)]
pub(in crate::carom) struct Line {
    pub shot: Shot,
    pub kind: u8,
    pub cost: f64,
    way: Way,
    own_cost: f64,
}

/// A search that goes on a little at a time, and whose result does not depend on where it pauses.
#[derive(Debug, Clone)]
pub(in crate::carom) struct Search<G> {
    layout: Layout,
    terms: Terms,
    goal: G,
    candidates: Option<Candidates>,
    dice: Dice,
    shots: u32,
    patience: u32,
    spent: u32,
    round: usize,
    round_ends_at: u32,
    slips: Vec<Slip>,
    spread: f64,
    /// Best first, except in the middle of a round that improves them.
    lines: Vec<Line>,
    /// How many times a line has been taken up in this round.
    turns: usize,
}

impl<G: Goal> Search<G> {
    /// Plans a search of at most `shots`. For as long as nothing scores, it gathers for up to `patience` more.
    pub(in crate::carom) fn new(
        layout: &Layout,
        terms: Terms,
        goal: G,
        [shots, patience]: [u32; 2],
        dice: Dice,
    ) -> Self {
        let mut search = Self {
            layout: *layout,
            terms,
            goal,
            candidates: Candidates::new(layout, terms),
            dice,
            shots,
            patience,
            spent: 0,
            round: 0,
            round_ends_at: 0,
            slips: Vec::new(),
            spread: SPREAD,
            lines: Vec::new(),
            turns: 0,
        };
        search.begin_round();
        search
    }

    pub(in crate::carom) fn spent(&self) -> u32 {
        self.spent
    }

    /// Gives the lines as they stand. Once the search is over, the best is first.
    pub(in crate::carom) fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Runs the search to its end, and gives the best line.
    pub(in crate::carom) fn finish(&mut self) -> Option<Line> {
        while self.advance() {}
        self.lines.first().copied()
    }

    /// Tries one more shot, under at most [`MOST_FINAL_SLIPS`] errors. Gives false if the search was over.
    pub(in crate::carom) fn advance(&mut self) -> bool {
        let has_time = self.spent + (self.slips.len() as u32) < self.round_ends_at;
        if self.round > ROUNDS.len() {
            return false;
        } else if self.round == 0 && has_time {
            self.gather();
        } else if self.lines.is_empty() && self.round == 0 && self.patience > 0 {
            self.patience -= 1;
            self.round_ends_at += 1;
        } else if self.round > 0 && self.turns < self.lines.len() {
            let line = self.lines[self.turns];
            self.lines[self.turns].cost = self.rehearse(&line, f64::INFINITY);
            self.turns += 1;
        } else if has_time && self.round < ROUNDS.len() && !self.lines.is_empty() {
            self.improve(self.turns % self.lines.len());
            self.turns += 1;
        } else {
            self.round += 1;
            self.begin_round();
        }
        true
    }

    fn begin_round(&mut self) {
        let last = &ROUNDS[ROUNDS.len() - 1];
        let round = ROUNDS.get(self.round).unwrap_or(last);
        std::mem::take(&mut self.lines).into_iter().for_each(|line| self.rank(line));
        // A small search could not afford even to rehearse so many.
        let allowed = self.shots * round.share_pct / 100;
        self.cull(round.lines.min((allowed / round.slips / 2) as usize));
        let mut slips = round.slips;
        if self.round >= ROUNDS.len() {
            let left_pct = 100 - ROUNDS.iter().map(|round| round.share_pct).sum::<u32>();
            slips = MOST_FINAL_SLIPS.min(self.shots * left_pct / 100 / self.lines.len().max(1) as u32);
            self.spread = 1.0;
        }
        self.slips.clear();
        for _ in 0..slips / 2 {
            let slip = Slip::draw(self.spread, &mut self.dice);
            self.slips.extend([slip, slip.opposite()]);
        }
        (self.round_ends_at, self.turns) = (self.spent + allowed, 0);
    }

    fn rank(&mut self, line: Line) {
        let place = self.lines.iter().take_while(|other| other.cost <= line.cost).count();
        self.lines.insert(place, line);
    }

    /// Drops the worst of the ranked lines until `count` are left, but spares the best of the first few kinds.
    fn cull(&mut self, count: usize) {
        let (mut kinds, mut spared) = (0u32, 0u64);
        for (index, line) in self.lines.iter().enumerate() {
            if kinds & 1 << line.kind == 0 && (kinds.count_ones() as usize) < G::KINDS {
                kinds |= 1 << line.kind;
                spared |= 1 << index;
            }
        }
        for index in (0..self.lines.len()).rev() {
            if self.lines.len() > count && spared & 1 << index == 0 {
                self.lines.remove(index);
            }
        }
    }

    fn gather(&mut self) {
        let shot = self.candidates.as_mut().and_then(|candidates| candidates.draw(&mut self.dice));
        let Some(mut line) = self.line_of(shot) else { return };
        let rival = self.lines.iter().position(|it| it.kind == line.kind && it.way.starts_like(&line.way));
        let is_full = self.lines.len() == ROUNDS[0].lines;
        let to_beat = rival.or(is_full.then_some(ROUNDS[0].lines - 1));
        let bound = to_beat.map_or(f64::INFINITY, |index| self.lines[index].cost);
        line.cost = self.rehearse(&line, bound);
        if line.cost < bound {
            if let Some(index) = rival {
                self.lines.remove(index);
            }
            self.rank(line);
            self.cull(ROUNDS[0].lines);
        }
        if let Some(candidates) = self.candidates.as_mut().filter(|_| line.shot.elevation_deg() == 0) {
            candidates.keep_level();
        }
    }

    fn improve(&mut self, index: usize) {
        let (old, reach) = (self.lines[index], REACHES[self.dice.below(REACHES.len() as u32) as usize]);
        let shot = self.candidates.as_ref().and_then(|all| all.vary(old.shot, reach, &mut self.dice));
        let Some(mut line) = self.line_of(shot).filter(|line| line.kind == old.kind) else { return };
        line.cost = self.rehearse(&line, old.cost);
        if line.cost < old.cost {
            self.lines[index] = line;
        }
    }

    /// A draw that gave no shot is counted too, so that every search ends.
    fn line_of(&mut self, shot: Option<Shot>) -> Option<Line> {
        self.spent += 1;
        let (shot, way) = (shot?, Way::of(&self.layout, self.terms, shot?)?);
        let (kind, own_cost) = self.goal.admit(shot, &way)?;
        Some(Line { shot, kind, cost: f64::INFINITY, way, own_cost })
    }

    /// Gives a line's mean cost under this round's errors, or infinity once it is unlikely to beat `bound`.
    fn rehearse(&mut self, line: &Line, bound: f64) -> f64 {
        let own_cost = line.own_cost * self.spread;
        let (allowed, count) = (bound - own_cost, self.slips.len() as f64);
        let (mut sum, mut pace) = (0.0, LAG_IN_FAILURES);
        for slip in &self.slips {
            if sum > pace || sum >= allowed * count {
                return f64::INFINITY;
            }
            self.spent += 1;
            sum += self.goal.cost(line.shot.slipped(*slip), self.spread);
            pace += allowed;
        }
        own_cost + sum / count
    }
}
