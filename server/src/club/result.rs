//! What each player did in one match, worked out from its events.

use bytes::Bytes;
use carom_shared::carom::{Match, MatchEvent, Rules, Stage};
use carom_shared::club::{MemberId, Shots};
use carom_shared::game::Game;
use carom_shared::protocol::MatchSummary;
use carom_shared::room::{Change, Event, PlayerKind, RoomEvent, Seat, Seating};
use serde::{Deserialize, Serialize};

use super::booked::BookedResult;
use super::standing::Conditions;
use crate::clock::now_unix_ms;
use crate::packing::unpack;
use crate::store::{StoreError, Uncounted, to_json};

/// All that the club keeps of a match in which a member played. It outlives the match's record, and it is a
/// stored format, so it only gains optional fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct MembersResult {
    pub(super) summary: MatchSummary,
    pub(super) is_public: bool,
    /// For each seat in billiards. Other games have none.
    pub(super) shots: Vec<Shots>,
    /// False if the match was forfeited, had a shot taken back, or was played alone or with the AI.
    pub(super) may_lower_handicaps: bool,
    /// Which of the members are bot accounts. It is filled in as the match is counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) bot_accounts: Vec<MemberId>,
    /// Present if the match was a tournament's or the ladder's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) booked: Option<BookedResult>,
}

impl MembersResult {
    /// Whether a match needs its events read for [`Self::of`].
    pub(crate) fn needs_events(summary: &MatchSummary) -> bool {
        summary.kind == Match::KIND
    }

    /// `events` are the match's, as stored, from its start.
    pub(crate) fn of(summary: MatchSummary, is_public: bool, events: &[Bytes]) -> Result<Self, StoreError> {
        let mut tally = Tally::default();
        if Self::needs_events(&summary) {
            tally.seats = vec![Visit::default(); summary.players.len()];
            for bytes in events {
                tally.note(
                    summary.seating,
                    &unpack(bytes)
                        .map_err(|error| StoreError(format!("a stored event cannot be read: {error}")))?,
                );
            }
        }
        let is_contest = summary.seating.side_count() > 1
            && summary.players.iter().all(|seat| seat.kind != PlayerKind::Ai);
        let may_lower_handicaps = is_contest && !tally.was_irregular && summary.exits.is_empty();
        Ok(Self {
            summary,
            is_public,
            shots: tally.finish(),
            may_lower_handicaps,
            bot_accounts: Vec::new(),
            booked: None,
        })
    }

    pub(crate) fn booked_as(self, booked: Option<BookedResult>) -> Self {
        Self { booked, ..self }
    }

    /// For the transaction that ends the match.
    pub(crate) fn stored(&self) -> Uncounted {
        Uncounted { ended_unix_ms: now_unix_ms(), result: to_json(self) }
    }

    /// None for a game other than billiards.
    pub(super) fn conditions(&self) -> Option<Conditions> {
        self.rules().map(|rules| Conditions::of(&rules))
    }

    /// If so, its shots say nothing of anyone's strength.
    pub(super) fn had_hints(&self) -> bool {
        self.rules().is_some_and(|rules| rules.hints)
    }

    fn rules(&self) -> Option<Rules> {
        Rules::deserialize(&self.summary.rules).ok().filter(|_| Self::needs_events(&self.summary))
    }

    /// The game as a profile names it.
    pub(super) fn game(&self) -> String {
        self.conditions().map_or_else(|| self.summary.kind.clone(), |conditions| conditions.game.to_string())
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (Seat, MemberId)> {
        self.summary.players.iter().filter_map(|seat| Some((seat.seat, seat.member?)))
    }

    pub(super) fn shots_of(&self, seat: Seat) -> Shots {
        self.shots.get(usize::from(seat)).copied().unwrap_or_default()
    }

    /// Where a seat's side came, from 0. Sides that drew share the first place.
    pub(super) fn place_of(&self, seat: Seat) -> usize {
        let (outcome, side) = (&self.summary.outcome, self.summary.seating.side_of(seat));
        let ranked = outcome.ranking.iter().position(|ranked| *ranked == side);
        if outcome.drawn.contains(&side) { 0 } else { ranked.unwrap_or(0) }
    }
}

#[derive(Default)]
struct Tally {
    seats: Vec<Visit>,
    stage: Stage,
    /// The seats before the last shot, if that scored. A miss counts even if it is taken back.
    before_score: Option<Vec<Visit>>,
    was_irregular: bool,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    shots: Shots,
    /// The player's own scoring shots in their side's present inning.
    run: u32,
    /// Whether the last shot of that inning so far is the player's own score.
    has_last_score: bool,
}

impl Tally {
    fn note(&mut self, seating: Seating, event: &Event<Match>) {
        let Change::Game(played) = &event.change else {
            self.was_irregular |= matches!(event.change, Change::Room(RoomEvent::StandIn { .. }));
            return;
        };
        let next = match played {
            // A shoot-out counts for no figure, as on the scoreboard.
            MatchEvent::Shot(played) if self.stage == Stage::ShootOut => {
                self.before_score = None;
                played.next
            }
            MatchEvent::Passed { next, .. } if self.stage == Stage::ShootOut => *next,
            MatchEvent::Shot(played) => {
                let scored = played.verdict.scored;
                self.before_score = scored.then(|| self.seats.clone());
                // The AI's shots for an absent player have no sender.
                self.note_turn(seating, played.seat, scored, |Visit { shots, run, has_last_score }| {
                    if event.by.is_some() {
                        (*run, *has_last_score) = (*run + u32::from(scored), scored);
                        shots.scoring_shots += u32::from(scored);
                        shots.misses += u32::from(!scored);
                        shots.innings += u32::from(!scored);
                        shots.high_run = shots.high_run.max(*run);
                    }
                });
                played.next
            }
            MatchEvent::Passed { seat, next, .. } => {
                self.note_turn(seating, *seat, false, |visit| visit.shots.innings += 1);
                *next
            }
            MatchEvent::TakenBack { next, .. } => {
                self.was_irregular = true;
                self.before_score.take().into_iter().for_each(|before| self.seats = before);
                *next
            }
            MatchEvent::Out { next, .. } => {
                self.was_irregular = true;
                *next
            }
            _ => return,
        };
        self.stage = next.map_or(self.stage, |turn| turn.stage);
    }

    fn note_turn(&mut self, seating: Seating, seat: Seat, scored: bool, count: impl FnOnce(&mut Visit)) {
        let is_of_side = |other: Seat| seating.side_of(other) == seating.side_of(seat);
        for (_, visit) in (0..).zip(&mut self.seats).filter(|(other, _)| is_of_side(*other)) {
            visit.has_last_score = false;
            visit.run *= u32::from(scored);
        }
        self.seats.get_mut(usize::from(seat)).map(count);
    }

    /// An inning that never came to a miss belongs to whoever scored last in it.
    fn finish(self) -> Vec<Shots> {
        let close = |Visit { mut shots, has_last_score, .. }| {
            shots.innings += u32::from(has_last_score);
            shots
        };
        self.seats.into_iter().map(close).collect()
    }
}
