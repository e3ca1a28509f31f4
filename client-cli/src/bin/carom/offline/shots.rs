//! The shots of a billiards record, each checked as it is read.

use anyhow::{Context, ensure};
use carom_shared::carom::{Match, MatchEvent, Played};
use carom_shared::game::Game;
use carom_shared::record::{Header, Replay};
use carom_shared::room::{Change, Play};

use crate::input::{Lines, at_line};
use crate::output::counted;
use crate::record::next_line;

pub(crate) struct RecordedShots {
    lines: Lines,
    replay: Replay<Match>,
    count: u64,
    taken_back: Vec<u64>,
}

impl RecordedShots {
    /// `lines` are those after the header.
    pub(crate) fn open(header: &str, lines: Lines) -> anyhow::Result<Self> {
        let kind = Header::read(header).map_err(|error| at_line(&lines, error))?.kind;
        ensure!(kind == Match::KIND, "the record is of {kind:?}, which has no shots to show");
        Ok(Self { lines, replay: Replay::default(), count: 0, taken_back: Vec::new() })
    }

    /// `lines` are the whole record's.
    pub(crate) fn read(mut lines: Lines) -> anyhow::Result<Self> {
        Self::open(&next_line(&mut lines)?.context("the record is empty")?, lines)
    }

    /// With the match before it.
    pub(crate) fn next_shot(&mut self) -> anyhow::Result<Option<(Match, Played)>> {
        while let Some(line) = next_line(&mut self.lines)? {
            let event = Replay::read(&line).map_err(|error| at_line(&self.lines, error))?;
            let before = self.replay.state().and_then(|state| state.game()).cloned();
            self.replay.step(&event).map_err(|error| at_line(&self.lines, error))?;
            match (before, event.change) {
                (Some(before), Change::Game(MatchEvent::Shot(played))) => {
                    self.count += 1;
                    return Ok(Some((before, *played)));
                }
                (_, Change::Game(MatchEvent::TakenBack { .. })) => self.taken_back.push(self.count),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Reads on to the shot of this number, counted from 1.
    pub(crate) fn shot(&mut self, number: u64) -> anyhow::Result<(Match, Played)> {
        loop {
            let shot = self.next_shot()?.with_context(|| no_such_shot(number, self.count))?;
            if self.count >= number {
                return Ok(shot);
            }
        }
    }

    /// The numbers of the shots so far that were taken back, in order.
    pub(super) fn taken_back(&self) -> &[u64] {
        &self.taken_back
    }

    /// The finished match, once every shot has been read.
    pub(crate) fn finish(self) -> anyhow::Result<Play<Match>> {
        self.replay
            .finish()
            .map_err(|error| at_line(&self.lines, error))?
            .play
            .context("the record holds no match")
    }
}

pub(super) fn no_such_shot(number: u64, count: u64) -> String {
    format!("there is no shot {number}: the file has {}", counted(count, "shot"))
}
