//! How `max` plays under cue error: the likeliest score that leaves the easiest next one, or else a safety.

use std::ops::ControlFlow;

use super::candidates::Candidates;
use super::search::{Goal, PATIENCE_SHOTS, Search};
use super::way::Way;
use crate::Dice;
use crate::carom::{Ball, Judge, Layout, Reason, Shot, Stroke, Terms};

/// The shots that the search may play as a rule, and when the machine is wanted for other work.
pub(in crate::carom) const FULL_SHOTS: u32 = 30_000;
pub(in crate::carom) const BRIEF_SHOTS: u32 = 4000;

/// How much likelier a brief search is to miss, for each unit of [`difficulty`]. An opponent is taken to be as
/// good. Its own risk falls with the square root of the shots that it searches.
const RISK: f64 = 0.06;
/// What a foul or hitting nothing costs beyond any other miss.
const FAULT_COST: f64 = 0.1;
/// It looks for a safety when its best try costs more than this, which is about its chance of a miss.
const UNLIKELY_COST: f64 = 0.6;
const SAFETY_SHOTS: u32 = 4000;
const SAFETY_SLIPS: u32 = 16;

/// Chooses a shot with a search of this many shots. The leave does not matter to a score that `finishes`.
pub(in crate::carom) fn strongest(
    layout: &Layout,
    terms: Terms,
    finishes: bool,
    shots: u32,
    dice: &mut Dice,
) -> Shot {
    let own_risk = if finishes { 0.0 } else { RISK * (f64::from(BRIEF_SHOTS) / f64::from(shots)).sqrt() };
    let goal = Winning { layout: *layout, terms, own_risk };
    let best = Search::new(layout, terms, goal, [shots, PATIENCE_SHOTS], Dice::new(dice.bits())).finish();
    let tap = (Shot::nearest(0, 0, 0, 0, Stroke::Normal), f64::INFINITY);
    let (shot, cost) = best.map_or(tap, |line| (line.shot, line.cost));
    if cost > UNLIKELY_COST { goal.safety(cost, dice).unwrap_or(shot) } else { shot }
}

/// The cost of a shot is the chance of losing the table by it or by the next, less that of getting it back.
#[derive(Clone, Copy)]
struct Winning {
    layout: Layout,
    terms: Terms,
    own_risk: f64,
}

impl Goal for Winning {
    fn admit(&self, _shot: Shot, _way: &Way) -> Option<(u8, f64)> {
        Some((0, 0.0))
    }

    fn cost(&self, played: Shot, spread: f64) -> f64 {
        self.outcome(played, spread).0
    }
}

impl Winning {
    fn outcome(&self, played: Shot, spread: f64) -> (f64, Option<Reason>) {
        let (terms, mut judge) = (self.terms, Judge::of_shot(self.terms, &self.layout, played));
        let rest = terms.model.trace(&self.layout, terms.cue_ball, played, |touch| {
            judge.touch(touch);
            ControlFlow::Continue(())
        });
        let (rest, reason) = (rest.as_ref().unwrap_or(&self.layout), judge.verdict().reason);
        let cost = match reason {
            // Wider errors make more failures, and the leave must keep its weight beside them.
            None => self.own_risk * spread * spread * difficulty(rest, terms, terms.cue_ball),
            Some(Reason::Foul | Reason::NothingHit) => 1.0 + FAULT_COST,
            Some(_) => 1.0 - RISK * difficulty(rest, terms, terms.cue_ball.other_cue_ball()),
        };
        (cost, reason)
    }

    /// The shot that leaves the opponent the hardest position, if it costs less than `to_beat`. It means to foul
    /// only if it finds nothing else.
    fn safety(&self, mut to_beat: f64, dice: &mut Dice) -> Option<Shot> {
        let mut candidates = Candidates::new(&self.layout, self.terms)?;
        let (slips, mut spent, mut best) = (Dice::new(dice.bits()), 0, None);
        while spent + SAFETY_SLIPS < SAFETY_SHOTS {
            spent += 1;
            let Some(shot) = candidates.draw(dice) else { continue };
            let (exact, reason) = self.outcome(shot, 1.0);
            let shame = f64::from(reason == Some(Reason::Foul));
            if exact + shame < to_beat {
                let slips = &mut slips.clone();
                let costs = (0..SAFETY_SLIPS).map(|_| self.cost(shot.with_cue_error(slips), 1.0));
                let cost = shame + (exact + costs.sum::<f64>()) / f64::from(SAFETY_SLIPS + 1);
                spent += SAFETY_SLIPS;
                if cost < to_beat {
                    (best, to_beat) = (Some(shot), cost);
                }
            }
        }
        best
    }
}

/// How hard a position is for this cue ball, from 0 to about 5. An error of aim grows with the way to the first
/// ball, and what it does to the cue ball's path grows with the way on to the second.
fn difficulty(layout: &Layout, terms: Terms, cue_ball: Ball) -> f64 {
    /// Even with the object balls together, the cue ball has about this far to go between them.
    const DETOUR_M: f64 = 0.6;
    let apart_m = |a: Ball, b: Ball| {
        let [[x, y], [to_x, to_y]] = [a, b].map(|ball| layout.balls_mm().get(ball).unwrap_or_default());
        ((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y)).sqrt() / 1000.0
    };
    let [first, second] = terms.game.object_balls(cue_ball);
    libm::fmin(apart_m(cue_ball, first), apart_m(cue_ball, second)) * (apart_m(first, second) + DETOUR_M)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::carom::ai::miss::near_thing;
    use crate::carom::ai::solve;
    use crate::carom::{Discipline, Rules, Table};

    /// How often an opponent with a quick search misses from where these shots leave the balls.
    fn opponents_misses(layout: &Layout, terms: Terms, shots: &[Shot]) -> usize {
        let (reply, dice) = (Terms::new(&Rules::of(terms.game), Ball::Yellow, 3, false), &mut Dice::new(0));
        let mut misses = 0;
        for shot in shots.iter().cycle().take(40) {
            let leave = terms.play(layout, shot.with_cue_error(dice)).rest();
            let answer = solve(&leave, reply, dice).unwrap();
            misses += (0..20).filter(|_| !reply.scores(&leave, answer.with_cue_error(dice))).count();
        }
        misses
    }

    #[test]
    fn where_nothing_scores_it_leaves_the_opponent_a_hard_shot() {
        let layout = Discipline::ThreeCushion.opening_layout(Table::Medium);
        let mut terms = Terms::new(&Rules::of(Discipline::ThreeCushion), Ball::White, 3, false);
        terms.cushions = 200;
        let dice = &mut Dice::new(0);
        let safeties = [(); 2].map(|()| strongest(&layout, terms, false, BRIEF_SHOTS, dice));
        terms.cushions = 3;
        let misses = [(); 10].map(|()| near_thing(&layout, terms, true, dice));
        for safety in safeties {
            let reason = terms.judge(&terms.play(&layout, safety)).reason;
            assert!(!matches!(reason, Some(Reason::Foul | Reason::NothingHit)), "{safety:?}");
        }
        let [safe, plain] = [&safeties[..], &misses].map(|shots| opponents_misses(&layout, terms, shots));
        assert!(2 * safe > 3 * plain, "{safe} misses after a safety, and {plain} after another miss");
    }

    #[test]
    fn its_search_keeps_to_its_count() {
        for (game, cushions) in
            [(Discipline::FourBall, 0), (Discipline::ThreeCushion, 3), (Discipline::FourBall, 200)]
        {
            let layout = game.opening_layout(Table::Medium);
            let terms = Terms { cushions, ..Terms::new(&Rules::of(game), Ball::White, 100, true) };
            let goal = Winning { layout, terms, own_risk: RISK };
            let mut search = Search::new(&layout, terms, goal, [BRIEF_SHOTS, 1000], Dice::new(0));
            let allowed =
                if search.finish().is_some() { 3500..=BRIEF_SHOTS } else { 1000..=BRIEF_SHOTS + 1000 };
            assert!(allowed.contains(&search.spent()), "{game}: {}", search.spent());
        }
    }
}
