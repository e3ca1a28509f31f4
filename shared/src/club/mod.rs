//! What a server says over HTTP of its members, tournaments and resident bots. The manual lists the routes.

mod accounts;
mod figures;
mod objection;
mod residents;
mod tournament;
mod tournament_terms;

pub use accounts::{Account, Act, Challenge, ClubInfo, Device, Link, LinkPurpose, MemberSummary, SignedIn};
pub use figures::{Figures, Handicap, MatchChange, Profile, Ranked, Rival, Shots, TrendPoint};
#[doc(hidden)]
pub use objection::Objection;
pub use residents::{Ladder, LadderMatch, Residence, Resident, Rung};
pub use tournament::{
    Acted, BracketPlace, Call, Ground, Group, Note, Pairing, PairingStatus, Standing, Tournament,
    TournamentId, TournamentPhase, TournamentSummary,
};
pub use tournament_terms::{ScoreLine, Seeding, TournamentAct, TournamentFormat, TournamentTerms};

pub use crate::base::{Key, MemberId};

/// The fewest and the most characters of a member's password.
pub const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 8..=128;
