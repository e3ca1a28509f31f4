//! A match's commands, events and signals.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Turn;
use crate::Digest;
use crate::carom::{Ball, Places, Shot, Verdict};
use crate::game::Forfeit;
use crate::room::Seat;

/// Each names the turn that it is meant for, so that a late one cannot land on another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MatchCommand {
    Shoot {
        turn: u32,
        shot: Shot,
    },
    Pass {
        turn: u32,
    },
    /// Practice only: undoes the last shot.
    TakeBack {
        turn: u32,
    },
}

/// `next` is always the turn that stands after the event, or none if the match is over.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MatchEvent {
    Shot(Box<Played>),
    #[non_exhaustive]
    Passed {
        turn: u32,
        seat: Seat,
        timed_out: bool,
        next: Option<Turn>,
    },
    /// The seat's side is out of the match.
    #[non_exhaustive]
    Out {
        seat: Seat,
        cause: Forfeit,
        next: Option<Turn>,
    },
    #[non_exhaustive]
    TakenBack {
        scores: Vec<u32>,
        rest_mm: Places,
        next: Option<Turn>,
    },
    /// Everyone has seen the last shot, so the turn opens early.
    #[non_exhaustive]
    Opened {
        next: Option<Turn>,
    },
    /// From a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// A shot with its outcome beside its input, so that a thin client needs no physics, a full one can
/// check the server, and a later physics cannot rewrite it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Played {
    pub turn: u32,
    pub seat: Seat,
    pub cue_ball: Ball,
    /// As played, after any cue error.
    pub shot: Shot,
    /// The physics version that played it.
    pub physics: u32,
    pub verdict: Verdict,
    /// Each side's points afterwards.
    pub scores: Vec<u32>,
    pub rest_mm: Places,
    pub duration_ms: u32,
    pub digest: Digest,
    pub next: Option<Turn>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Signal {
    /// How the shooter holds the cue now.
    Aim { shot: Shot },
    /// From a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
