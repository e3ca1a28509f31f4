//! What players call a shot.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::thickness::thickness;
use crate::carom::physics::Run;
use crate::carom::{Ball, Cushion, Discipline, Layout, Shot, Terms, Touch};

/// A shot that meets all four cushions, and this many in all before it turns back, is twice around.
const ROTATION_CUSHIONS: usize = 5;
/// Follow and draw need the tip at least this far from the centre's height.
const SPIN_PCT: i64 = 20;
/// A follow goes through at least this many eighths, to a ball within 45 degrees of straight on.
const FOLLOW_EIGHTHS: u8 = 5;
const FOLLOW_COSINE: f64 = 0.7;
/// A draw goes to a ball at least 72 degrees from straight on.
const DRAW_COSINE: f64 = 0.3;
/// A miss is searched for its nearest pass at this interval.
const PASS_STEP_S: f64 = 0.02;

/// The name of a way to score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RouteName {
    /// 뒤돌리기: off the ball to a long cushion, and round the table against the way that the ball turned it.
    OutsideAngle,
    /// 옆돌리기: off the ball to a long cushion, and round the table the way that the ball turned it.
    SideAngle,
    /// 앞돌리기: off the ball to a short cushion, and round the table the way that the ball turned it.
    InsideAngle,
    /// 비껴치기: off the ball to a short cushion, and round the table against the way that the ball turned it.
    BiasAngle,
    /// 대회전: off the ball and round the table one way for five cushions or more.
    GrandRotation,
    /// 빈쿠션, in three-cushion: a cushion before any ball.
    Bank,
    /// 더블: off the ball to a cushion, and across to the opposite one.
    CrossTable,
    /// 밀어치기, in four-ball: through a thick hit with follow, straight to the other red.
    Follow,
    /// 끌어치기, in four-ball: back or square off one red with draw, straight to the other.
    Draw,
    /// 빈쿠션, in four-ball: a cushion before any ball.
    CushionFirst,
    /// 바로치기, in four-ball: from red to red, with neither follow nor draw.
    Direct,
    /// 쿠션치기, in four-ball: one or two cushions between the reds.
    OffTheCushion,
    /// Any other way, such as one that touches a ball twice or comes back to its first cushion.
    Other,
}

impl RouteName {
    /// Gives the routes of a game that have drills.
    pub fn taught_in(game: Discipline) -> &'static [Self] {
        match game {
            Discipline::FourBall => &[Self::Follow, Self::Draw, Self::CushionFirst],
            Discipline::ThreeCushion => &[
                Self::OutsideAngle,
                Self::SideAngle,
                Self::InsideAngle,
                Self::BiasAngle,
                Self::GrandRotation,
                Self::Bank,
                Self::CrossTable,
            ],
        }
    }

    /// Names a played shot by what its cue ball did until it reached the second ball, or came nearest to it.
    pub fn of(terms: Terms, run: &Run) -> Self {
        let contacts = || run.contacts().iter().filter(|contact| contact.ball == terms.cue_ball);
        let objects = terms.game.object_balls(terms.cue_ball);
        let reached_s =
            objects.map(|ball| contacts().find(|it| it.with == Touch::Ball(ball)).map(|it| it.t_s));
        let until_s = match reached_s {
            [Some(a_s), Some(b_s)] => libm::fmax(a_s, b_s),
            [Some(from_s), None] => nearest_pass_s(terms, run, objects[1], from_s),
            [None, Some(from_s)] => nearest_pass_s(terms, run, objects[0], from_s),
            [None, None] => run.duration_s(),
        };
        let touches: Vec<_> = contacts().take_while(|it| it.t_s <= until_s).map(|it| it.with).collect();
        Self::of_touches(&run.start(), terms, run.shot(), &touches)
    }

    pub(super) fn of_touches(layout: &Layout, terms: Terms, shot: Shot, touches: &[Touch]) -> Self {
        let is_four_ball = terms.game == Discipline::FourBall;
        let (first, rest) = match touches {
            [] => return Self::Other,
            [Touch::Cushion(_), ..] => return if is_four_ball { Self::CushionFirst } else { Self::Bank },
            [Touch::Ball(first), rest @ ..] => (*first, rest),
        };
        let second = match terms.game.object_balls(terms.cue_ball) {
            [ball, second] | [second, ball] if ball == first => second,
            _ => return Self::Other,
        };
        let between = rest.strip_suffix(&[Touch::Ball(second)]).unwrap_or(rest);
        let cushions =
            between.iter().map(|touch| if let Touch::Cushion(it) = touch { Some(*it) } else { None });
        let hit = thickness(layout, terms.cue_ball, shot.aim_mdeg()).filter(|hit| hit.ball == first);
        let (Some(cushions), Some(hit)) = (cushions.collect::<Option<Vec<_>>>(), hit) else {
            return Self::Other;
        };
        match cushions.len() {
            0 if is_four_ball => match turn_cosine(layout, [terms.cue_ball, first, second]) {
                Some(..DRAW_COSINE) if shot.top_pct() <= -SPIN_PCT => Self::Draw,
                Some(FOLLOW_COSINE..) if shot.top_pct() >= SPIN_PCT && hit.eighths >= FOLLOW_EIGHTHS => {
                    Self::Follow
                }
                _ => Self::Direct,
            },
            1 | 2 if is_four_ball => Self::OffTheCushion,
            _ => Self::round_the_table(&cushions, hit.offset < 0.0),
        }
    }

    /// `turns_left` says which way the first ball turned the cue ball.
    fn round_the_table(cushions: &[Cushion], turns_left: bool) -> Self {
        let steps: Vec<u8> =
            cushions.windows(2).map(|pair| (place_round(pair[1]) + 4 - place_round(pair[0])) % 4).collect();
        // A step of 1 goes counter-clockwise and 3 clockwise. A step of 2 crosses the table.
        let (round, later) = match steps[..] {
            [2, ..] => return Self::CrossTable,
            [round @ (1 | 3), ref later @ ..] => (round, later),
            _ => return Self::Other,
        };
        if later.first().is_some_and(|step| *step != round && *step != 2) {
            return Self::Other;
        }
        if is_long_way(cushions) {
            // Going round may skip one cushion. To skip another, or to turn back, is a zigzag.
            let skip = steps.iter().position(|step| *step == 2);
            let onward =
                steps.iter().enumerate().take_while(|(at, step)| **step == round || Some(*at) == skip);
            return if is_long_way(&cushions[..=onward.count()]) { Self::GrandRotation } else { Self::Other };
        }
        match (matches!(cushions[0], Cushion::Left | Cushion::Right), turns_left == (round == 1)) {
            (true, false) => Self::OutsideAngle,
            (true, true) => Self::SideAngle,
            (false, true) => Self::InsideAngle,
            (false, false) => Self::BiasAngle,
        }
    }
}

impl fmt::Display for RouteName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

fn is_long_way(cushions: &[Cushion]) -> bool {
    cushions.len() >= ROTATION_CUSHIONS && Cushion::ALL.iter().all(|cushion| cushions.contains(cushion))
}

/// Numbers the cushions counter-clockwise.
fn place_round(cushion: Cushion) -> u8 {
    match cushion {
        Cushion::Right => 0,
        Cushion::Far => 1,
        Cushion::Left => 2,
        Cushion::Near => 3,
    }
}

/// The cosine of the turn in the line that joins three balls.
fn turn_cosine(layout: &Layout, balls: [Ball; 3]) -> Option<f64> {
    let [from, by, to] = balls.map(|ball| layout.balls_mm().get(ball));
    let [before, after] = [(from?, by?), (by?, to?)].map(|(a, b)| libm::atan2(b[1] - a[1], b[0] - a[0]));
    Some(libm::cos(after - before))
}

/// When the cue ball came nearest to a ball that it never reached, once it had made the cushions for a score.
fn nearest_pass_s(terms: Terms, run: &Run, ball: Ball, first_hit_s: f64) -> f64 {
    let cushions =
        run.contacts().iter().filter(|it| it.ball == terms.cue_ball && matches!(it.with, Touch::Cushion(_)));
    let from_s =
        cushions.take(terms.cushions.into()).fold(first_hit_s, |from_s, it| libm::fmax(from_s, it.t_s));
    let times_s = (0..).map(|step| from_s + PASS_STEP_S * f64::from(step));
    let passes = times_s.take_while(|t_s| *t_s <= run.duration_s()).filter_map(|t_s| {
        let ([x, y], [to_x, to_y]) =
            (run.state_at(terms.cue_ball, t_s)?.at_mm, run.state_at(ball, t_s)?.at_mm);
        Some((t_s, (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y)))
    });
    passes.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(from_s, |(t_s, _)| t_s)
}
