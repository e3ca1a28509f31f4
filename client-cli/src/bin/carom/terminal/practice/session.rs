//! A match with no server, from its first key to its last.

use std::time::{Duration, Instant};

use anyhow::Context;
use carom_shared::Dice;
use carom_shared::carom::{Match, MatchCommand, MatchEvent};
use carom_shared::game::{Actor, Game, Moment};
use carom_shared::local;
use carom_shared::room::Seat;
use ratatui::crossterm::event::KeyCode;
use ratatui::text::Line;
use tokio::task::JoinHandle;

use super::start::Start;
use crate::terminal::console::Console;
use crate::terminal::keys::Key;
use crate::terminal::table::{self, Surround, View};
use crate::terminal::words::{self, t};

const OWN_SEAT: Seat = 0;
const AI_SEAT: Seat = 1;
/// Long enough to read the last verdict and see the AI's line.
const AI_AIMING: Duration = Duration::from_millis(1200);

pub(crate) struct Session {
    start: Start,
    view: View,
    dice: Dice,
    began: Instant,
    ai: Ai,
    news: Option<String>,
}

enum Ai {
    Idle,
    Thinking(JoinHandle<Option<MatchCommand>>),
    Aiming(MatchCommand, Instant),
}

impl Session {
    pub(crate) fn new(start: Start) -> anyhow::Result<Self> {
        let mut view = View::new(start.game(0));
        (view.cue, view.coach.seat) = (start.cue().unwrap_or(view.cue), Some(OWN_SEAT));
        let dice = Dice::new(getrandom::u64().ok().context("cannot draw a seed")?);
        Ok(Self { start, view, dice, began: Instant::now(), ai: Ai::Idle, news: None })
    }

    pub(in crate::terminal) async fn run(mut self, console: &mut Console) -> anyhow::Result<()> {
        loop {
            self.view.advance();
            if !self.view.is_rolling() {
                self.keep_time();
                self.let_ai_play().await?;
            }
            console.draw(|frame| table::draw(frame, &self.view, self.surround()))?;
            match console.key(self.view.is_rolling()).await? {
                Some(Key { code: KeyCode::Char('q'), .. }) => return Ok(()),
                Some(key) => self.press(key),
                None => {}
            }
        }
    }

    fn surround(&self) -> Surround<'_> {
        let keys = match self.start.level {
            _ if self.view.game().is_over() => {
                t("N New game  Q Quit  ? Help", "N 새 게임  Q 끝내기  ? 도움말")
            }
            None => t(
                "←→ <> ,. Aim  ↑↓ Power  WASD Tip  Space Shoot  H Hint  R Retry  Q Quit  ? Help",
                "←→ <> ,. 조준  ↑↓ 힘  WASD 당점  Space 치기  H 힌트  R 다시  Q 끝내기  ? 도움말",
            ),
            Some(_) => t(
                "←→ <> ,. Aim  ↑↓ Power  WASD Tip  Space Shoot  H Hint  Q Quit  ? Help",
                "←→ <> ,. 조준  ↑↓ 힘  WASD 당점  Space 치기  H 힌트  Q 끝내기  ? 도움말",
            ),
        };
        Surround {
            lineup: &self.start.lineup,
            own_seat: Some(OWN_SEAT),
            now_ms: Some(self.now_ms()),
            corner: self.start.title(),
            keys,
            notes: self.news.as_deref().map(Line::from).into_iter().collect(),
        }
    }

    fn press(&mut self, key: Key) {
        let own_turn =
            self.view.game().position.turn.filter(|turn| turn.seat == OWN_SEAT).map(|turn| turn.number);
        match (key.code, own_turn) {
            (KeyCode::Char('n'), _) => {
                self.view.reset(self.start.game(self.now_ms()));
                self.view.cue = self.start.cue().unwrap_or(self.view.cue);
                (self.ai, self.news) = (Ai::Idle, None);
            }
            (KeyCode::Char('r'), _) if self.start.level.is_none() => {
                self.view.retry();
                // The restored turn gets its whole time again.
                let mut game = self.view.game().clone();
                game.notice(self.now_ms(), carom_shared::game::Notice::Reloaded);
                self.view.follow(game);
            }
            (KeyCode::Char('o'), Some(turn)) if !self.view.is_rolling() => {
                self.obey(OWN_SEAT, MatchCommand::Pass { turn })
            }
            (code, _) => {
                if let Some(command) = table::offered(&self.view, OWN_SEAT, code) {
                    return self.obey(OWN_SEAT, command);
                }
                if let Some((shot, turn)) = self.view.press(key, own_turn.is_some()).zip(own_turn) {
                    self.obey(OWN_SEAT, MatchCommand::Shoot { turn, shot });
                }
            }
        }
    }

    /// Opens the turn after a skipped shot, and ends one whose time is up.
    fn keep_time(&mut self) {
        let mut game = self.view.game().clone();
        let events = local::keep_time(&mut game, self.moment());
        self.show(&events, game);
    }

    async fn let_ai_play(&mut self) -> anyhow::Result<()> {
        let level = self.start.level.filter(|_| self.view.game().awaits_from_ms(AI_SEAT).is_some());
        match (&mut self.ai, level) {
            (_, None) => self.ai = Ai::Idle,
            (Ai::Idle, Some(level)) => {
                let (game, mut dice) = (self.view.game().clone(), Dice::new(self.dice.bits()));
                self.ai =
                    Ai::Thinking(tokio::task::spawn_blocking(move || game.think(AI_SEAT, level, &mut dice)));
            }
            (Ai::Thinking(thought), _) if thought.is_finished() => {
                let command = thought.await?.context("the AI has no shot to play")?;
                if let MatchCommand::Shoot { shot, .. } = command {
                    self.view.others_cue = Some(shot);
                }
                self.ai = Ai::Aiming(command, Instant::now());
            }
            (&mut Ai::Aiming(command, since), _) if since.elapsed() >= AI_AIMING => {
                self.ai = Ai::Idle;
                self.obey(AI_SEAT, command);
            }
            _ => {}
        }
        Ok(())
    }

    fn obey(&mut self, seat: Seat, command: MatchCommand) {
        let mut game = self.view.game().clone();
        match local::play(&mut game, self.moment(), Actor { seat, is_person: seat == OWN_SEAT }, &command) {
            Ok(events) => self.show(&events, game),
            Err(refusal) => self.news = Some(refusal.message),
        }
    }

    fn show(&mut self, events: &[MatchEvent], after: Match) {
        for event in events {
            match event {
                MatchEvent::Shot(played) => self.view.show(played),
                MatchEvent::TakenBack { .. } => self.view.reset(after.clone()),
                _ => {}
            }
            self.news = words::news(&self.start.lineup, event);
        }
        self.view.follow(after);
    }

    fn moment(&mut self) -> Moment {
        let random_bits = u128::from(self.dice.bits()) << 64 | u128::from(self.dice.bits());
        Moment { now_ms: self.now_ms(), random_bits }
    }

    fn now_ms(&self) -> u64 {
        self.began.elapsed().as_millis() as u64
    }
}
