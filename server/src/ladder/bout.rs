//! What the ladder stores of a match and of a bot, and how a result moves ratings. It is pure.

use carom_shared::club::{LadderMatch, MemberId, ScoreLine};
use carom_shared::room::{Booking, Level, Name, RecordId, RoomCode};
use serde::{Deserialize, Serialize};

use super::terms::{MARKS, TARGET, rules};
use crate::booking::{Bill, Sitter};
use crate::club::{BookedResult, Rated, Rating, after_match};

pub(super) const NEWCOMERS_RATING: f64 = 1500.0;

/// One match of the ladder. It is a stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Bout {
    pub(super) called_unix_ms: u64,
    pub(super) climbers: [Climber; 2],
    pub(super) room: Option<RoomCode>,
    pub(super) end: Option<End>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Climber {
    Bot { id: MemberId, name: Name },
    Mark(Level),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct End {
    pub(super) record: RecordId,
    winner: Option<u8>,
    sides: [ScoreLine; 2],
    gains: [i32; 2],
}

/// A bot's totals on the ladder. It is a stored format.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Climb {
    pub(super) rating: Option<Rating>,
    pub(super) won: u32,
    pub(super) drawn: u32,
    pub(super) lost: u32,
    pub(super) scoring_shots: u64,
    pub(super) innings: u64,
}

impl Climber {
    pub(super) fn bot(&self) -> Option<MemberId> {
        if let Self::Bot { id, .. } = self { Some(*id) } else { None }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Bot { name, .. } => name.to_string(),
            Self::Mark(level) => level.ai_name().to_string(),
        }
    }
}

pub(super) fn booking(number: u64) -> Booking {
    Booking::new(None, number, true)
}

impl Bout {
    pub(super) fn bots(&self) -> impl Iterator<Item = MemberId> {
        self.climbers.iter().filter_map(Climber::bot)
    }

    pub(super) fn bill(&self, number: u64) -> Bill {
        let seats = self.climbers.clone().map(|climber| match climber {
            Climber::Bot { id, name } => (Sitter::Member { id, name, is_bot_account: true }, TARGET),
            Climber::Mark(level) => (Sitter::Ai(level), TARGET),
        });
        Bill { booking: booking(number), rules: rules(), rated: false, seats: seats.into() }
    }

    /// Ends the bout, and adds it to each side's climb. A mark's is thrown away.
    pub(super) fn finish(&mut self, result: &BookedResult, climbs: &mut [Climb; 2], now_unix_s: u64) {
        let rated = [0, 1].map(|side: u8| {
            let at = usize::from(side);
            let mark = MARKS.iter().find(|(level, _)| self.climbers[at] == Climber::Mark(*level));
            let before = mark.map(|(_, rating)| Rating::fixed(*rating, now_unix_s)).or(climbs[at].rating);
            Rated { before, side, place: result.winner.map_or(0, |winner| usize::from(winner != side)) }
        });
        let mut gains = [0; 2];
        for (at, rating) in after_match(&rated, now_unix_s).into_iter().enumerate() {
            let climb = &mut climbs[at];
            if self.climbers[at].bot().is_some() {
                let before = climb.rating.replace(rating).map_or(NEWCOMERS_RATING, |before| before.rating);
                gains[at] = (rating.rating.round() - before.round()) as i32;
            }
            *match result.winner {
                None => &mut climb.drawn,
                Some(winner) if usize::from(winner) == at => &mut climb.won,
                Some(_) => &mut climb.lost,
            } += 1;
            climb.scoring_shots += u64::from(result.sides[at].scoring_shots);
            climb.innings += u64::from(result.sides[at].innings);
        }
        self.end = Some(End { record: result.record, winner: result.winner, sides: result.sides, gains });
    }

    pub(super) fn view(&self, number: u64) -> LadderMatch {
        let players = self.climbers.each_ref().map(Climber::name);
        filled!(LadderMatch {
            number,
            called_unix_s: self.called_unix_ms / 1_000,
            room: self.room.filter(|_| self.end.is_none()),
            record: self.end.map(|end| end.record),
            winner: self.end.and_then(|end| players.get(usize::from(end.winner?)).cloned()),
            sides: self.end.map(|end| end.sides),
            gains: self.end.map(|end| end.gains).unwrap_or_default(),
            players,
        })
    }
}
