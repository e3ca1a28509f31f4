//! The versions of the physics.

use std::ops::ControlFlow;

use super::engine::{self, Laws, Paths};
use super::log::{Contact, digest_of};
use super::{Run, cloths};
use crate::Digest;
use crate::carom::{Ball, Layout, Shot, Touch};

/// One version of the physics. Once released, it gives the same bits for ever.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// The physics of the hall cloth. It goes from event to event in closed form, with no time step.
    V1,
    /// The physics of the match cloth, with the cushions and the friction of a filmed match table.
    V2,
}

impl Model {
    /// Every model that this release can play, oldest first.
    pub const ALL: &[Self] = &[Self::V1, Self::V2];

    /// Gives the number by which a shot's event names this model.
    pub const fn version(self) -> u32 {
        match self {
            Self::V1 => 1,
            Self::V2 => 2,
        }
    }

    /// Finds the model with this number, or `None` if it comes from a later release.
    pub fn of_version(version: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|model| model.version() == version)
    }

    /// Plays a shot until every ball has stopped. If `cue_ball` is not on the table, nothing moves.
    pub fn play(self, layout: &Layout, cue_ball: Ball, shot: Shot) -> Run {
        Run::new(Paths::record(layout, cue_ball, shot, self.laws()), shot)
    }

    /// The same shot as [`Model::play`], bit for bit, for searches: it keeps nothing and allocates nothing.
    ///
    /// Calls `on_touch` for each logged contact of the cue ball, in order. Gives the resting layout, or
    /// `None` if `on_touch` broke off.
    pub fn trace(
        self,
        layout: &Layout,
        cue_ball: Ball,
        shot: Shot,
        mut on_touch: impl FnMut(Touch) -> ControlFlow<()>,
    ) -> Option<Layout> {
        engine::trace(layout, cue_ball, shot, self.laws(), &mut on_touch)
    }

    /// The same shot as [`Model::play`] without its paths, for batches: it reuses `contacts` for the shot's own,
    /// and gives the resting layout and the digest.
    #[doc(hidden)]
    pub fn play_briefly(
        self,
        layout: &Layout,
        cue_ball: Ball,
        shot: Shot,
        contacts: &mut Vec<Contact>,
    ) -> (Layout, Digest) {
        let rest = engine::log_contacts(layout, cue_ball, shot, self.laws(), contacts);
        (rest, digest_of(contacts, &rest))
    }

    fn laws(self) -> &'static Laws {
        match self {
            Self::V1 => &cloths::HALL,
            Self::V2 => &cloths::MATCH,
        }
    }
}
