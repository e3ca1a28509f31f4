//! `carom replay`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use carom_shared::carom::physics::Model;
use carom_shared::carom::{Match, Played};
use carom_shared::room::Play;
use clap::Args;
use ratatui::crossterm::event::KeyCode;
use ratatui::text::Line;

use super::LanguageFlag;
use super::console::Console;
use super::practice::{Session, Start};
use super::table::{self, Surround, View};
use super::words::{t, tr};
use crate::flags::ServerFlags;
use crate::input::Lines;
use crate::offline::RecordedShots;
use crate::record;

/// Between two shots that play by themselves, to read the verdict.
const PAUSE: Duration = Duration::from_millis(1500);

/// Show a finished match in the terminal, shot by shot
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  carom replay match.jsonl
  carom replay https://carom.example/m/5f0c1d2e3a4b5c6d7e8f9a0b1c2d3e4f")]
pub(crate) struct Replay {
    /// A record's file, a match's replay link, or its id on the server
    record: PathBuf,
    #[command(flatten)]
    language: LanguageFlag,
    #[command(flatten)]
    server: ServerFlags,
}

impl Replay {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        self.language.apply();
        let film = Film::read(record::open(&self.record, &self.server).await?)?;
        super::on_console(async |console| film.show(console).await).await
    }
}

struct Film {
    /// Each with the match before it.
    shots: Vec<(Match, Played)>,
    end: Play<Match>,
}

impl Film {
    fn read(lines: Lines) -> anyhow::Result<Self> {
        let mut record = RecordedShots::read(lines)?;
        let shots = std::iter::from_fn(|| record.next_shot().transpose()).collect::<Result<_, _>>()?;
        Ok(Self { shots, end: record.finish()? })
    }

    fn before(&self, index: usize) -> Match {
        self.shots.get(index).map_or(&self.end.game, |(before, _)| before).clone()
    }

    async fn show(&self, console: &mut Console) -> anyhow::Result<()> {
        let (mut view, count) = (View::new(self.before(0)), self.shots.len());
        let (mut next, mut plays_all, mut still_since) = (0, false, Instant::now());
        loop {
            view.advance();
            view.others_cue = self.shots.get(next).map(|(_, played)| played.shot);
            if view.is_rolling() {
                still_since = Instant::now();
            }
            console.draw(|frame| {
                table::draw(frame, &view, self.surround(next - usize::from(view.is_rolling()), plays_all))
            })?;
            let key = console.key(view.is_rolling()).await?;
            let seek = match key.map(|key| key.code) {
                Some(KeyCode::Char('q')) => return Ok(()),
                Some(KeyCode::Left) => Some(next.saturating_sub(1)),
                Some(KeyCode::Right) => Some(count.min(next + usize::from(!view.is_rolling()))),
                Some(KeyCode::Char('t')) => {
                    // The shot that the corner names.
                    let index = (next - usize::from(view.is_rolling())).min(count.saturating_sub(1));
                    if let Some((before, played)) = self.shots.get(index) {
                        Session::new(Start::recorded(index as u64 + 1, before, played)?)?
                            .run(console)
                            .await?;
                    }
                    Some(index)
                }
                Some(KeyCode::Home) => Some(0),
                Some(KeyCode::End) => Some(count),
                _ => None,
            };
            if let Some(index) = seek {
                (next, plays_all) = (index, false);
                view.reset(self.before(next));
            }
            if let Some(key) = key {
                plays_all ^= key.code == KeyCode::Char('a');
                view.press(key, false);
            }
            let is_asked = key.is_some_and(|key| key.code == KeyCode::Char(' '));
            let is_due = is_asked || plays_all && still_since.elapsed() >= PAUSE;
            if let Some((_, played)) = self.shots.get(next).filter(|_| is_due) {
                view.show(played);
                next += 1;
                view.follow(self.before(next));
            }
        }
    }

    fn surround(&self, index: usize, plays_all: bool) -> Surround<'_> {
        let (number, count) = (self.shots.len().min(index + 1), self.shots.len());
        let physics = self
            .shots
            .get(index)
            .map(|(_, played)| played.physics)
            .filter(|version| Model::of_version(*version).is_none());
        let note = physics.map(|version| {
            tr!(
                "Not checked: physics {version} played this shot, so its paths may differ.",
                "확인하지 못함: 물리 엔진 {version}의 샷이라 경로가 다를 수 있습니다."
            )
        });
        Surround {
            lineup: &self.end.lineup,
            own_seat: None,
            now_ms: None,
            corner: tr!("Replay · Shot {number}/{count}", "다시 보기 · 샷 {number}/{count}"),
            keys: if plays_all {
                t("A Pause  ←→ Previous, next  Q Quit", "A 멈춤  ←→ 이전, 다음  Q 끝내기")
            } else {
                t(
                    "Space Play  A Play all  ←→ Previous, next  T Try it  Q Quit  ? Help",
                    "Space 재생  A 이어 보기  ←→ 이전, 다음  T 쳐 보기  Q 끝내기  ? 도움말",
                )
            },
            notes: note.map(Line::from).into_iter().collect(),
        }
    }
}
