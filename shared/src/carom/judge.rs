//! Judging a shot from what the cue ball touched.

use std::ops::ControlFlow;

use super::frozen::frozen_to;
use super::physics::{Model, Run};
use super::{
    Ball, CushionCount, Discipline, Foul, Frozen, Layout, Reason, Rules, RulesError, Shot, Touch, Verdict,
};
use crate::Dice;

/// A failure reports a gap no wider than this.
const NEAR_MISS_MM: f64 = 5.0;
/// Players with a target up to this may touch the other cue ball.
const BEGINNER_TARGET: u32 = 30;
const THREE_CUSHIONS: u8 = 3;

/// What one shot must do to score: the room's rules as they bear on this shooter, now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// The game that is played, which decides the object balls.
    pub game: Discipline,
    /// The ball that the shooter strikes.
    pub cue_ball: Ball,
    /// Whether this is the opening shot, which must touch the far red before any other ball.
    pub opening: bool,
    /// How many cushions the cue ball must touch before the first object ball.
    pub cushions_first: u8,
    /// How many cushions the cue ball must touch before the second object ball.
    pub cushions: u8,
    /// Whether touching the other cue ball is a foul.
    pub opponent_foul: bool,
    /// The physics that plays the shot.
    pub model: Model,
    /// Whether the cue may be raised.
    pub masse: bool,
    /// Whether an opening shot must also reach the far red before any cushion.
    pub federation_opening: bool,
    /// Whether playing into a ball or a cushion that the cue ball touches is a foul.
    pub frozen_balls: bool,
}

impl Terms {
    /// Works out the terms of one shot under these rules. `target` is the shooter's own, not the team's, and
    /// decides whether touching the other cue ball is a foul.
    pub fn new(rules: &Rules, cue_ball: Ball, target: u32, opening: bool) -> Self {
        let game = rules.game;
        let (cushions_first, cushions, opponent_foul) = match game {
            Discipline::FourBall => {
                (rules.garak, rules.required_cushions, rules.opponent_foul && target > BEGINNER_TARGET)
            }
            Discipline::ThreeCushion => (0, THREE_CUSHIONS, false),
        };
        Self {
            game,
            cue_ball,
            opening,
            cushions_first,
            cushions,
            opponent_foul,
            model: rules.cloth.model(),
            masse: rules.masse,
            federation_opening: rules.federation_opening,
            frozen_balls: rules.frozen_balls,
        }
    }

    /// Fails if the shot may not be played at all, which is when its cue is raised without `masse`.
    pub fn check(self, shot: Shot) -> Result<(), RulesError> {
        if self.masse || shot.elevation_deg() == 0 { Ok(()) } else { Err(RulesError::NoMasse) }
    }

    /// Gives the balls, and then the cushions, that the cue ball touches and may not be played into. There
    /// are none without `frozen_balls`.
    pub fn frozen(self, layout: &Layout) -> impl Iterator<Item = Frozen> {
        self.frozen_balls.then(|| frozen_to(layout, self.cue_ball)).into_iter().flatten()
    }

    pub(super) fn finishing(self) -> Self {
        Self { cushions: THREE_CUSHIONS, ..self }
    }

    /// Plays the shooter's cue ball, with the room's physics, until every ball has stopped.
    pub fn play(self, layout: &Layout, shot: Shot) -> Run {
        self.model.play(layout, self.cue_ball, shot)
    }

    /// Finds the index in [`Run::contacts`] of the contact that completed the score, or `None` if the shot
    /// failed.
    pub fn scoring_contact(self, run: &Run) -> Option<usize> {
        let (mut judge, mut scored_at) = (Judge::of_shot(self, &run.start(), run.shot()), None);
        for (index, contact) in run.contacts().iter().enumerate() {
            if contact.ball == self.cue_ball {
                judge.touch(contact.with);
                // A later foul takes the score away again.
                scored_at = judge.verdict().scored.then(|| scored_at.unwrap_or(index));
            }
        }
        scored_at
    }

    /// Judges a shot that has been played, and measures the gap of any near miss.
    pub fn judge(self, run: &Run) -> Verdict {
        let mut judge = Judge::of_shot(self, &run.start(), run.shot());
        run.contacts()
            .iter()
            .filter(|contact| contact.ball == self.cue_ball)
            .for_each(|contact| judge.touch(contact.with));
        let gaps_mm =
            judge.untouched().filter_map(|ball| run.pass_within_mm(self.cue_ball, ball, NEAR_MISS_MM));
        let near_miss_mm = gaps_mm.min_by(f64::total_cmp);
        Verdict { near_miss_mm, ..judge.verdict() }
    }

    /// Says whether a shot would score. It stops simulating as soon as that is certain, so searches use it.
    pub fn scores(self, layout: &Layout, shot: Shot) -> bool {
        let mut judge = Judge::of_shot(self, layout, shot);
        self.model.trace(layout, self.cue_ball, shot, |touch| {
            judge.touch(touch);
            if judge.is_certain() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        judge.verdict().scored
    }

    /// Gives the share of this many cue errors with which a shot scores.
    pub(super) fn scoring_share(self, layout: &Layout, shot: Shot, slips: u32, dice: &mut Dice) -> f64 {
        (0..slips).filter(|_| self.scores(layout, shot.with_cue_error(dice))).count() as f64
            / f64::from(slips)
    }
}

/// Judges a shot as it unfolds, from the cue ball's touches one at a time.
#[derive(Debug, Clone, Copy)]
pub struct Judge {
    terms: Terms,
    foul: Option<Foul>,
    played_into: Option<Touch>,
    any_ball_touched: bool,
    cushions: u8,
    /// For each object ball, the cushions ahead of its first touch.
    cushions_before: [Option<u8>; 2],
    touched_again: bool,
}

impl Judge {
    /// Starts judging a shot whose cue ball has touched nothing yet. It cannot know of a frozen ball, so
    /// under `frozen_balls` use [`Judge::of_shot`].
    pub fn new(terms: Terms) -> Self {
        Self {
            terms,
            foul: None,
            played_into: None,
            any_ball_touched: false,
            cushions: 0,
            cushions_before: [None; 2],
            touched_again: false,
        }
    }

    /// Starts judging this shot from this layout. It is a foul already if it plays into something frozen.
    pub fn of_shot(terms: Terms, layout: &Layout, shot: Shot) -> Self {
        let played_into = terms.frozen(layout).find(|frozen| frozen.forbids(shot.aim_mdeg()));
        Self { played_into: played_into.map(|frozen| frozen.with), ..Self::new(terms) }
    }

    /// Notes the next ball or cushion that the cue ball touched.
    pub fn touch(&mut self, touch: Touch) {
        let Touch::Ball(ball) = touch else {
            if self.terms.opening && self.terms.federation_opening && !self.any_ball_touched {
                self.foul = Some(Foul::Opening);
            }
            self.cushions = self.cushions.saturating_add(1);
            return;
        };
        let Terms { game, cue_ball, opening, opponent_foul, .. } = self.terms;
        if opening && !self.any_ball_touched && ball != game.opening_ball() {
            self.foul = Some(Foul::Opening);
        } else if opponent_foul && ball == cue_ball.other_cue_ball() {
            self.foul.get_or_insert(Foul::OpponentBall);
        }
        self.any_ball_touched = true;
        if let Some(index) = game.object_balls(cue_ball).iter().position(|object| *object == ball) {
            self.touched_again |= self.cushions_before[index].is_some();
            self.cushions_before[index].get_or_insert(self.cushions);
        }
    }

    /// Says whether the result is settled: no later touch can turn a score into a failure, or the reverse.
    pub fn is_certain(&self) -> bool {
        self.foul.is_some()
            || self.played_into.is_some()
            || match self.cushions_before {
                [None, None] => false,
                [Some(first), None] | [None, Some(first)] => first < self.terms.cushions_first,
                [Some(_), Some(_)] => !self.terms.opponent_foul || !self.verdict().scored,
            }
    }

    /// Gives the verdict as it would be if the shot ended here, without the near-miss gap.
    pub fn verdict(&self) -> Verdict {
        let too_few = |reason: Reason, made: u8, needed: u8| {
            (made < needed)
                .then_some(Verdict { cushions: Some(CushionCount { made, needed }), ..Verdict::miss(reason) })
        };
        match self.cushions_before {
            _ if self.played_into.is_some() => {
                Verdict { played_into: self.played_into, ..Verdict::miss(Reason::Foul) }
            }
            _ if self.foul.is_some() => Verdict { foul: self.foul, ..Verdict::miss(Reason::Foul) },
            [None, None] => Verdict::miss(Reason::NothingHit),
            [Some(a), Some(b)] => too_few(Reason::TooFewCushionsFirst, a.min(b), self.terms.cushions_first)
                .or(too_few(Reason::TooFewCushions, a.max(b), self.terms.cushions))
                .unwrap_or(Verdict::SCORE),
            _ if self.touched_again => Verdict::miss(Reason::SameBallTwice),
            _ => Verdict::miss(Reason::OneBall),
        }
    }

    /// Gives the object balls that the cue ball has not touched yet.
    pub fn untouched(&self) -> impl Iterator<Item = Ball> + use<> {
        let objects = self.terms.game.object_balls(self.terms.cue_ball).into_iter();
        objects.zip(self.cushions_before).filter(|(_, before)| before.is_none()).map(|(ball, _)| ball)
    }
}
