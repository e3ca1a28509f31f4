//! How the player holds the cue, and which moment of the match is shown.

use std::time::Instant;

use carom_shared::carom::physics::{Contact, Run};
use carom_shared::carom::{Ball, Match, Played, Shot, Stroke, Verdict};
use ratatui::crossterm::event::KeyCode;

use super::coach::Coach;
use super::diamonds::Numbering;
use crate::terminal::keys::Key;
use crate::terminal::page::cycled;

const FIRST_POWER_PERMILLE: i64 = 450;
const FAST_SPEED: f64 = 3.0;

pub(crate) struct View {
    game: Match,
    /// The player's own cue.
    pub(crate) cue: Shot,
    /// How the shooter holds the cue, if that is someone else and is known.
    pub(crate) others_cue: Option<Shot>,
    pub(crate) coach: Coach,
    /// The number of the turn on which the player has just shot, and that shot before any cue error.
    aimed: Option<(u32, Shot)>,
    pub(super) last: Option<Shown>,
    pub(super) moment: Moment,
    pub(super) shows_preview: bool,
    pub(super) numbering: Numbering,
    pub(super) is_cue_view: bool,
    pub(super) is_fast: bool,
}

pub(super) struct Shown {
    pub(super) before: Match,
    pub(super) cue_ball: Ball,
    pub(super) shot: Shot,
    /// The shot before any cue error, if it was aimed here. Otherwise it is `shot`.
    aimed: Shot,
    pub(super) run: Run,
    pub(super) verdict: Verdict,
    /// The index of the contact that completed a score.
    pub(super) scoring_contact: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    /// The match as it stands.
    Now,
    /// The last shot's first showing, whose result nothing may give away.
    Rolling { t_s: f64, as_of: Instant },
    /// A row of the last shot's contact list.
    Contact(usize),
}

impl View {
    pub(crate) fn new(game: Match) -> Self {
        Self {
            cue: first_idea(&game, FIRST_POWER_PERMILLE),
            game,
            others_cue: None,
            coach: Coach::default(),
            aimed: None,
            last: None,
            moment: Moment::Now,
            shows_preview: true,
            numbering: Numbering::Off,
            is_cue_view: false,
            is_fast: false,
        }
    }

    pub(crate) fn game(&self) -> &Match {
        &self.game
    }

    /// The match as the player may know it so far.
    pub(super) fn shown_game(&self) -> &Match {
        self.last.as_ref().filter(|_| self.is_rolling()).map_or(&self.game, |last| &last.before)
    }

    /// Takes the match's next state. A new turn, or a ball moved to another spot, keeps only the power.
    pub(crate) fn follow(&mut self, game: Match) {
        let number = |game: &Match| game.position.turn.map(|turn| turn.number);
        if number(&game) != number(&self.game) || game.position.layout != self.game.position.layout {
            (self.cue, self.others_cue) = (first_idea(&game, self.cue.power_permille()), None);
            self.coach.hints = None;
        }
        self.game = game;
    }

    /// Jumps to a state that the last shot did not lead to.
    pub(crate) fn reset(&mut self, game: Match) {
        (self.last, self.moment, self.others_cue) = (None, Moment::Now, None);
        (self.coach.hints, self.coach.correction) = (None, None);
        self.cue = first_idea(&game, self.cue.power_permille());
        self.game = game;
    }

    /// Goes back to before the last shot, with the cue as it was held and the coach's word on it.
    pub(crate) fn retry(&mut self) {
        if let Some(last) = self.last.take() {
            let correction = self.coach.correction.take();
            self.reset(last.before);
            (self.cue, self.coach.correction) = (last.aimed, correction);
        }
    }

    /// Starts to show a shot. Call it before following the match past that shot.
    pub(crate) fn show(&mut self, played: &Played) {
        let Played { cue_ball, shot, verdict, .. } = *played;
        let aimed =
            self.aimed.take().filter(|(turn, _)| *turn == played.turn).map_or(shot, |(_, aimed)| aimed);
        self.coach.watch(&self.game, played, aimed);
        let run = self.game.rules.cloth.model().play(&self.game.position.layout, cue_ball, shot);
        let scoring_contact =
            self.game.terms().filter(|_| verdict.scored).and_then(|terms| terms.scoring_contact(&run));
        self.last =
            Some(Shown { before: self.game.clone(), cue_ball, shot, aimed, run, verdict, scoring_contact });
        self.moment = Moment::Rolling { t_s: 0.0, as_of: Instant::now() };
    }

    pub(crate) fn is_rolling(&self) -> bool {
        matches!(self.moment, Moment::Rolling { .. })
    }

    /// Lets the balls roll on to the present.
    pub(crate) fn advance(&mut self) {
        if let (Moment::Rolling { t_s, as_of }, Some(last)) = (self.moment, &self.last) {
            let now = Instant::now();
            let t_s = t_s + (now - as_of).as_secs_f64() * if self.is_fast { FAST_SPEED } else { 1.0 };
            self.moment =
                if t_s < last.run.duration_s() { Moment::Rolling { t_s, as_of: now } } else { Moment::Now };
        }
    }

    /// The last shot's contacts, as far as they have been shown.
    pub(super) fn contacts(&self) -> &[Contact] {
        let contacts = self.last.as_ref().map_or(&[][..], |last| last.run.contacts());
        match self.moment {
            Moment::Rolling { t_s, .. } => {
                &contacts[..contacts.partition_point(|contact| contact.t_s <= t_s)]
            }
            _ => contacts,
        }
    }

    /// Acts on the table's keys, and gives the shot if the player has just played one.
    pub(crate) fn press(&mut self, key: Key, is_own_turn: bool) -> Option<Shot> {
        match key.code {
            KeyCode::Char('p') => self.shows_preview ^= true,
            KeyCode::Char('#') => self.numbering = cycled(&Numbering::ALL, self.numbering, 1),
            KeyCode::Char('v') => self.is_cue_view ^= true,
            KeyCode::Char('f') => self.is_fast ^= true,
            KeyCode::Esc if self.moment == Moment::Now => self.coach.hints = None,
            KeyCode::Esc => self.moment = Moment::Now,
            KeyCode::Tab | KeyCode::BackTab => self.step_through_contacts(key.code == KeyCode::Tab),
            _ if !is_own_turn || self.is_rolling() => {}
            KeyCode::Char('h') => {
                self.cue = self.coach.next_hint(&self.game, self.cue).unwrap_or(self.cue);
                self.moment = Moment::Now;
            }
            // Nobody shoots at a table that they cannot see.
            KeyCode::Char(' ') if self.moment == Moment::Now => {
                self.aimed = self.game.position.turn.map(|turn| (turn.number, self.cue));
                return Some(self.cue);
            }
            _ => {
                let is_legal = |cue: &Shot| self.game.terms().is_some_and(|terms| terms.check(*cue).is_ok());
                self.cue = Some(adjusted(self.cue, key)).filter(is_legal).unwrap_or(self.cue);
                self.moment = Moment::Now;
            }
        }
        None
    }

    fn step_through_contacts(&mut self, is_forward: bool) {
        let count = self.last.as_ref().map_or(0, |last| last.run.contacts().len());
        let index = match (self.moment, is_forward) {
            (Moment::Contact(index), true) => Some(index + 1),
            (Moment::Contact(index), false) => index.checked_sub(1),
            (_, true) => Some(0),
            (_, false) => count.checked_sub(1),
        };
        self.moment = index.filter(|index| *index < count).map_or(Moment::Now, Moment::Contact);
    }
}

fn adjusted(cue: Shot, key: Key) -> Shot {
    let (mut aim_mdeg, mut power_permille) = (cue.aim_mdeg(), cue.power_permille());
    let (mut side_pct, mut top_pct, mut stroke) = (cue.side_pct(), cue.top_pct(), cue.stroke());
    let mut elevation_deg = cue.elevation_deg();
    let arrow_mdeg = if key.is_shifted { 50 } else { 500 };
    match key.code {
        KeyCode::Left => aim_mdeg += arrow_mdeg,
        KeyCode::Right => aim_mdeg -= arrow_mdeg,
        KeyCode::Char('<') => aim_mdeg += 5000,
        KeyCode::Char('>') => aim_mdeg -= 5000,
        KeyCode::Char(',') => aim_mdeg += 100,
        KeyCode::Char('.') => aim_mdeg -= 100,
        KeyCode::Char('[') => aim_mdeg += 50,
        KeyCode::Char(']') => aim_mdeg -= 50,
        KeyCode::Up => power_permille += 50,
        KeyCode::Down => power_permille -= 50,
        KeyCode::Char('w') => top_pct += 10,
        KeyCode::Char('s') => top_pct -= 10,
        KeyCode::Char('a') => side_pct -= 10,
        KeyCode::Char('d') => side_pct += 10,
        KeyCode::Char('=') => elevation_deg += 5,
        KeyCode::Char('-') => elevation_deg -= 5,
        KeyCode::Char('+') => elevation_deg += 1,
        KeyCode::Char('_') => elevation_deg -= 1,
        KeyCode::Char('c') => (side_pct, top_pct) = (0, 0),
        KeyCode::Char('x') => stroke = cycled(&[Stroke::Normal, Stroke::Punch, Stroke::Push], stroke, 1),
        _ => {}
    }
    Shot::nearest(aim_mdeg, power_permille, side_pct, top_pct, stroke).raised_nearest(elevation_deg)
}

fn first_idea(game: &Match, power_permille: i64) -> Shot {
    Shot::nearest(game.first_aim_mdeg(), power_permille, 0, 0, Stroke::Normal)
}
