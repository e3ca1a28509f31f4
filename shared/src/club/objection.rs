//! Whether a room is within a resident bot's terms. The server asks before it calls the bot, and the bot goes on
//! asking, since the host may change the room.

use super::residents::Residence;
use crate::carom::Match;
use crate::room::{Player, RoomState};

/// The term that a room breaks. It is no part of this crate's API, and may change in any release.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Objection {
    /// The match would be rated.
    Rated,
    /// The challenger is no member.
    Guest,
    /// The bot does not play the room's game.
    Game,
    /// The challenger's target is over this many points.
    TargetOver(u32),
    /// The shot clock is under this many seconds.
    ClockUnder(u32),
}

impl Objection {
    /// The first, if there are several.
    pub fn to(room: &RoomState<Match>, challenger: &Player<Match>, terms: &Residence) -> Option<Self> {
        let rules = &room.rules;
        let most_points = terms.most_scores.saturating_mul(rules.game.points_per_score());
        if room.rated {
            Some(Self::Rated)
        } else if terms.members_only && challenger.member.is_none() {
            Some(Self::Guest)
        } else if !terms.games.contains(&rules.game.to_string()) {
            Some(Self::Game)
        } else if challenger.setup.target > most_points {
            Some(Self::TargetOver(most_points))
        } else if rules.clock_s.is_some_and(|clock_s| u32::from(clock_s) < terms.least_clock_s) {
            Some(Self::ClockUnder(terms.least_clock_s))
        } else {
            None
        }
    }
}
