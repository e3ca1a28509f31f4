//! What lies on the cloth at one moment, in the table's millimetres.

use carom_shared::carom::physics::Run;
use carom_shared::carom::{Ball, Shot, Table, Touch};
use ratatui::style::Color;

use super::diamonds::Numbering;
use super::view::{Moment, View};

const AFTER_CONTACT_S: f64 = 0.7;
const PATH_STEP_S: f64 = 0.02;
const CUE_LENGTH_MM: f64 = 520.0;
pub(super) const WHITE: Color = Color::Indexed(231);
const PALE_YELLOW: Color = Color::Indexed(229);
const PINK: Color = Color::Indexed(218);
const GOLD: Color = Color::Indexed(220);
const TRAIL: Color = Color::Indexed(153);
const ROUTE: Color = Color::Indexed(120);
const MAPLE: Color = Color::Indexed(215);

pub(super) type Point = [f64; 2];

pub(super) struct Scene {
    pub(super) table: Table,
    pub(super) balls: Vec<(Ball, Point)>,
    /// A later one lies on top.
    pub(super) paths: Vec<(Vec<Point>, Color)>,
    pub(super) numbering: Numbering,
    /// The one that is aimed or shown, which the numbering follows.
    pub(super) shot: Option<Shot>,
    pub(super) ring: Option<Point>,
    pub(super) highlight: Option<Touch>,
    /// In the cue view: the place in the middle, and the direction that is up.
    pub(super) eye: Option<(Point, Point)>,
}

impl Scene {
    pub(super) fn of(view: &View, cue: Option<Shot>) -> Self {
        let layout = view.game().position.layout;
        let balls = layout.balls_mm().iter().collect();
        let mut scene = Self {
            table: layout.table(),
            balls,
            paths: Vec::new(),
            numbering: view.numbering,
            shot: view.last.as_ref().filter(|_| view.moment != Moment::Now).map(|last| last.shot).or(cue),
            ring: None,
            highlight: None,
            eye: None,
        };
        match (view.moment, &view.last, cue) {
            (Moment::Rolling { t_s, .. }, Some(last), _) => {
                scene.balls = balls_at(&last.run, t_s);
                // A ball jumps from cell to cell, and a short tail shows its true line.
                let tail = |ball| (path(&last.run, ball, (t_s - 0.3).max(0.0), t_s), TRAIL);
                scene.paths = Ball::ALL.map(tail).into();
            }
            (Moment::Contact(index), Some(last), _) => {
                let contact = last.run.contacts()[index];
                scene.balls = balls_at(&last.run, contact.t_s);
                scene.paths.push((path(&last.run, last.cue_ball, 0.0, contact.t_s), TRAIL));
                scene.highlight = Some(contact.with);
                scene.ring =
                    scene.balls.iter().find(|(ball, _)| Touch::Ball(*ball) == contact.with).map(|b| b.1);
            }
            (_, _, Some(shot)) => scene.address(view, shot),
            _ => {}
        }
        scene
    }

    fn address(&mut self, view: &View, shot: Shot) {
        let (game, layout) = (view.game(), &view.game().position.layout);
        let Some(cue_ball) = game.position.turn.map(|turn| turn.cue_ball) else { return };
        let Some([x, y]) = layout.balls_mm().get(cue_ball) else { return };
        let (sin, cos) = (shot.aim_mdeg() as f64 / 1000.0).to_radians().sin_cos();
        let gap_mm = 2.0 * self.table.ball_radius_mm() + 0.1 * shot.power_permille() as f64;
        // From above, a raised cue looks shorter.
        let length_mm = CUE_LENGTH_MM * (shot.elevation_deg() as f64).to_radians().cos();
        for across_mm in [-10.0, 0.0, 10.0] {
            let behind = |mm: f64| [x - mm * cos - across_mm * sin, y - mm * sin + across_mm * cos];
            self.paths.push((vec![behind(gap_mm), behind(gap_mm + length_mm)], MAPLE));
        }
        if let Some((route, terms)) = view.coach.route().zip(game.terms()) {
            let run = terms.play(layout, route.shot);
            let scored_s = terms.scoring_contact(&run).map_or(run.duration_s(), |it| run.contacts()[it].t_s);
            self.paths.push((path(&run, cue_ball, 0.0, scored_s), ROUTE));
        }
        if view.shows_preview && !game.rules.no_aim_line {
            self.preview(&game.rules.cloth.model().play(layout, cue_ball, shot), cue_ball);
        }
        self.eye = view.is_cue_view.then_some((self.ring.unwrap_or([x, y]), [cos, sin]));
    }

    fn preview(&mut self, run: &Run, cue_ball: Ball) {
        let first = run.contacts().iter().find(|c| c.ball == cue_ball && matches!(c.with, Touch::Ball(_)));
        self.paths.push((path(run, cue_ball, 0.0, first.map_or(run.duration_s(), |first| first.t_s)), WHITE));
        let Some(first) = first else { return };
        self.ring = Some(first.at_mm);
        self.paths.extend(Ball::ALL.map(|ball| {
            let colour = match ball {
                _ if ball == cue_ball => PALE_YELLOW,
                Ball::Red1 | Ball::Red2 => PINK,
                _ => GOLD,
            };
            (path(run, ball, first.t_s, first.t_s + AFTER_CONTACT_S), colour)
        }));
    }
}

fn balls_at(run: &Run, t_s: f64) -> Vec<(Ball, Point)> {
    Ball::ALL.into_iter().filter_map(|ball| Some((ball, run.state_at(ball, t_s)?.at_mm))).collect()
}

/// Through every contact, so that no corner is cut. A ball that stands still gives one point.
fn path(run: &Run, ball: Ball, from_s: f64, to_s: f64) -> Vec<Point> {
    let steps_s = (0..).map(|step| from_s + f64::from(step) * PATH_STEP_S).take_while(|t_s| *t_s < to_s);
    let contacts_s =
        run.contacts().iter().map(|contact| contact.t_s).filter(|t_s| (from_s..to_s).contains(t_s));
    let mut times_s: Vec<f64> = steps_s.chain(contacts_s).chain([to_s]).collect();
    times_s.sort_by(f64::total_cmp);
    let mut points: Vec<Point> =
        times_s.iter().filter_map(|t_s| Some(run.state_at(ball, *t_s)?.at_mm)).collect();
    points.dedup();
    points
}
