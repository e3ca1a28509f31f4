//! What a tournament's log holds. It is a stored format, and so is all that `apply` and `draw` work out from it.

use carom_shared::club::{MemberId, Note, ScoreLine, TournamentTerms};
use carom_shared::room::{Name, RecordId, RoomCode};
use serde::{Deserialize, Serialize};

/// Entrants and pairings are named by their places in the tournament's lists.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Event {
    Made {
        terms: Box<TournamentTerms>,
        at_unix_s: u64,
    },
    /// `by` is the member who entered themselves, if one did.
    Entered {
        players: Vec<Player>,
        lot: u32,
        by: Option<MemberId>,
    },
    /// Before the start it takes the entrant off the list.
    Withdrew {
        entrant: usize,
    },
    Returned {
        entrant: usize,
    },
    /// The entrants in the order of their seeds, each with its players as they then stood.
    Started {
        seeds: Vec<(usize, Vec<Player>)>,
    },
    Paused {
        paused: bool,
    },
    Cancelled,
    /// The call takes the next number.
    Called {
        pairing: usize,
    },
    Opened {
        call: u64,
        room: RoomCode,
    },
    SentToTable {
        pairing: usize,
    },
    Settled {
        pairing: usize,
        result: Settlement,
    },
    /// The match is to be played again.
    Voided {
        pairing: usize,
    },
    /// A call that was withdrawn has no room any more.
    Cleared {
        call: u64,
    },
    Noted {
        note: Note,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Player {
    pub(crate) member: MemberId,
    pub(crate) name: Name,
    pub(crate) is_bot_account: bool,
    /// Scoring shots for each miss.
    pub(crate) strength: f64,
    /// In points. It is 0 until the start.
    pub(crate) target: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settlement {
    pub(super) by: SettledBy,
    /// The side. There is none in a draw, or in a walkover that both lose.
    pub(super) winner: Option<u8>,
    pub(super) is_walkover: bool,
    /// Without them the match counts for no average.
    pub(super) sides: Option<[ScoreLine; 2]>,
    pub(super) record: Option<RecordId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum SettledBy {
    Play,
    NoShow,
    Withdrawal,
    Organiser,
}

impl Settlement {
    pub(super) fn walkover(by: SettledBy, winner: Option<u8>) -> Self {
        Self { by, winner, is_walkover: true, sides: None, record: None }
    }

    /// What the result gives one side in the table.
    pub(super) fn points_of(&self, side: u8) -> u32 {
        match self.winner {
            Some(winner) => 2 * u32::from(winner == side),
            None => u32::from(!self.is_walkover),
        }
    }
}
