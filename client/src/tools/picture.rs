//! A shot from above, in millimetres. No text in it comes from the input.

use std::fmt::{self, Display, Formatter};

use carom_shared::carom::physics::{Contact, Run};
use carom_shared::carom::{Ball, Cloth, Layout, Shot, Terms, Touch, WrittenShot};
use serde::Serialize;

const RAIL_MM: f64 = 110.0;
const CUSHION_MM: f64 = 40.0;
const TEXT_LINE_MM: f64 = 64.0;
const LABEL_RADIUS_MM: f64 = 25.0;
const LIST_COLUMNS: usize = 4;
const MM_PER_PIXEL: f64 = 2.5;
/// Between contacts a path is straight or curved, and this follows even a massé's curve to within 0.4 mm.
const STEP_S: f64 = 0.04;
/// Diamonds are sighted this far behind the cushion's nose.
const DIAMOND_MM: f64 = 85.0;
const INLAY: &str = "#eadfc8";
const INK: &str = "#14181d";

#[derive(Debug)]
pub struct Picture {
    layout: Layout,
    terms: Terms,
    shot: Shot,
    run: Run,
    pub numbers_diamonds: bool,
}

impl Picture {
    pub fn new(layout: Layout, terms: Terms, shot: Shot) -> Self {
        Self { layout, terms, shot, run: terms.play(&layout, shot), numbers_diamonds: false }
    }

    /// SVG's y runs down, and the table's up.
    fn on_page(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x, self.layout.table().size_mm()[1] - y]
    }

    fn table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [length, width] = self.layout.table().size_mm();
        for (border, fill) in [(RAIL_MM, "#4a2f1d"), (CUSHION_MM, "#17558c"), (0.0, "#1f6cb0")] {
            let (corner, length, width) = (0.0 - border, length + 2.0 * border, width + 2.0 * border);
            writeln!(
                f,
                r#"<rect x="{corner}" y="{corner}" width="{length}" height="{width}" fill="{fill}"/>"#
            )?;
        }
        let along = |last: u8| (0..=last).map(move |number| (10 * number, f64::from(number) * length / 8.0));
        let long =
            along(8).flat_map(|(number, x)| [-DIAMOND_MM, width + DIAMOND_MM].map(|y| (number, [x, y])));
        let short =
            along(4).flat_map(|(number, y)| [-DIAMOND_MM, length + DIAMOND_MM].map(|x| (number, [x, y])));
        for (number, at) in long.chain(short) {
            let [x, y] = self.on_page(at);
            writeln!(
                f,
                r#"<path class="diamond" d="M{x:.1} {y:.1}m0-15l15 15-15 15-15-15z" fill="{INLAY}"/>"#
            )?;
            if self.numbers_diamonds {
                let [x, y] = if (0.0..=length).contains(&x) { [x + 42.0, y] } else { [x, y - 40.0] };
                writeln!(
                    f,
                    r#"<text x="{x:.1}" y="{y:.1}" dy=".35em" font-size="32" text-anchor="middle" fill="{INLAY}">{number}</text>"#
                )?;
            }
        }
        Ok(())
    }

    fn path(&self, f: &mut Formatter<'_>, ball: Ball) -> fmt::Result {
        let steps = (0..=(self.run.duration_s() / STEP_S).ceil() as u32).map(|step| f64::from(step) * STEP_S);
        let mut times_s: Vec<f64> = steps.chain(self.run.contacts().iter().map(|it| it.t_s)).collect();
        times_s.sort_by(f64::total_cmp);
        let places =
            times_s.iter().filter_map(|t_s| Some(self.on_page(self.run.state_at(ball, *t_s)?.at_mm)));
        let mut points: Vec<String> = places.map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        points.dedup();
        let (points, colour) = (points.join(" "), colour(ball));
        let width = if ball == self.terms.cue_ball { 7 } else { 4 };
        writeln!(f, r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#)
    }

    /// Solid where they start, and dashed where they stop.
    fn balls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let radius = self.layout.table().ball_radius_mm();
        for (ball, at) in self.run.rest().balls_mm().iter() {
            let look =
                format!(r#"fill="none" stroke="{}" stroke-width="5" stroke-dasharray="12 8""#, colour(ball));
            circle(f, self.on_page(at), radius, &look)?;
        }
        self.layout.balls_mm().iter().try_for_each(|(ball, at)| {
            circle(f, self.on_page(at), radius, &format!(r#"fill="{}" stroke="{INK}""#, colour(ball)))
        })
    }

    fn contacts(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [length, width] = self.layout.table().size_mm();
        let mut taken: Vec<[f64; 2]> =
            self.layout.balls_mm().iter().map(|(_, at)| self.on_page(at)).collect();
        for (index, contact) in self.run.contacts().iter().enumerate() {
            let at @ [x, y] = self.on_page(contact.at_mm);
            let spot @ [spot_x, spot_y] = self.free_spot(at, &taken);
            taken.push(spot);
            writeln!(
                f,
                r#"<path d="M{x:.1} {y:.1}L{spot_x:.1} {spot_y:.1}" stroke="{INK}" stroke-width="3"/>"#
            )?;
            label(f, spot, index, contact)?;
            let left = (index % LIST_COLUMNS) as f64 * length / LIST_COLUMNS as f64;
            let down = width + RAIL_MM + (index / LIST_COLUMNS + 2) as f64 * TEXT_LINE_MM;
            label(f, [left, down], index, contact)?;
            let Contact { ball, with, t_s, .. } = contact;
            let kind = if matches!(with, Touch::Cushion(_)) { " cushion" } else { "" };
            text(f, [left + 40.0, down], 32, &format!("{ball}: {}{kind}, {t_s:.2} s", Word(with)))?;
        }
        Ok(())
    }

    /// The place itself, or the nearest on a spiral round it where a label hides no other and no ball.
    fn free_spot(&self, at @ [x, y]: [f64; 2], taken: &[[f64; 2]]) -> [f64; 2] {
        let [length, width] = self.layout.table().size_mm();
        let mut spiral = (0..200).map(f64::from).map(|step| {
            let (reach, (sin, cos)) = (LABEL_RADIUS_MM * step.sqrt(), (2.4 * step).sin_cos());
            [
                (x + reach * cos).clamp(-CUSHION_MM, length + CUSHION_MM),
                (y + reach * sin).clamp(-CUSHION_MM, width + CUSHION_MM),
            ]
        });
        let is_free =
            |[x, y]: &[f64; 2]| taken.iter().all(|[u, v]| (x - u).hypot(y - v) > 2.3 * LABEL_RADIUS_MM);
        spiral.find(is_free).unwrap_or(at)
    }

    fn caption(&self) -> String {
        let WrittenShot { aim_deg, power_pct, side, top, stroke, elevation_deg, .. } = self.shot.into();
        let (ball, stroke, verdict) = (self.terms.cue_ball, Word(&stroke), self.terms.judge(&self.run));
        let raised =
            if elevation_deg > 0.0 { format!(", cue raised {elevation_deg}°") } else { String::new() };
        let cloth = if self.terms.model == Cloth::Match.model() { ", match cloth" } else { "" };
        format!(
            "{ball} at {aim_deg}°, power {power_pct}%, side {side}, top {top}, {stroke} stroke{raised}{cloth} → {verdict}"
        )
    }
}

impl Display for Picture {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [length, width] = self.layout.table().size_mm();
        let text_lines = self.run.contacts().len().div_ceil(LIST_COLUMNS) + 2;
        let (across, down) =
            (length + 2.0 * RAIL_MM, width + 2.0 * RAIL_MM + text_lines as f64 * TEXT_LINE_MM);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-{RAIL_MM} -{RAIL_MM} {across} {down}" width="{:.0}" height="{:.0}" font-family="sans-serif" stroke-linejoin="round">"#,
            across / MM_PER_PIXEL,
            down / MM_PER_PIXEL
        )?;
        writeln!(f, "<title>{}</title>", self.caption())?;
        writeln!(
            f,
            r##"<rect x="-{RAIL_MM}" y="-{RAIL_MM}" width="{across}" height="{down}" fill="#f4f1ea"/>"##
        )?;
        self.table(f)?;
        self.layout.balls_mm().iter().try_for_each(|(ball, _)| self.path(f, ball))?;
        self.balls(f)?;
        self.contacts(f)?;
        // A letter is on average half as wide as it is tall.
        let size = (2.0 * length / self.caption().chars().count() as f64).min(40.0) as u8;
        text(f, [-LABEL_RADIUS_MM, width + RAIL_MM + 0.8 * TEXT_LINE_MM], size, &self.caption())?;
        write!(f, "</svg>")
    }
}

/// An enum's value, spelled as in the protocol.
struct Word<'a, T>(&'a T);

impl<T: Serialize> Display for Word<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.serialize(f)
    }
}

fn colour(ball: Ball) -> &'static str {
    match ball {
        Ball::White => "#ffffff",
        Ball::Yellow => "#ffd23f",
        Ball::Red1 => "#ff6152",
        Ball::Red2 => "#ff9eb0",
    }
}

fn circle(f: &mut Formatter<'_>, [x, y]: [f64; 2], radius: f64, look: &str) -> fmt::Result {
    writeln!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" {look}/>"#)
}

fn label(f: &mut Formatter<'_>, at @ [x, y]: [f64; 2], index: usize, contact: &Contact) -> fmt::Result {
    let (colour, number) = (colour(contact.ball), index + 1);
    circle(f, at, LABEL_RADIUS_MM, &format!(r#"fill="{INK}""#))?;
    writeln!(
        f,
        r#"<text x="{x:.1}" y="{y:.1}" dy=".35em" font-size="28" text-anchor="middle" fill="{colour}">{number}</text>"#
    )
}

fn text(f: &mut Formatter<'_>, [x, y]: [f64; 2], size: u8, words: &str) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" dy=".35em" font-size="{size}" fill="{INK}">{words}</text>"#)
}
